// The addresses that unfinished vector accesses may touch. overlaps_o tells, combinationally,
// whether a scalar access must wait for one of them.
module sluice_vector_footprints import sluice_config_pkg::*, sluice_pkg::*, sluice_vector_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       push_i,
  input  footprint_t footprint_i,
  input  logic       pop_i,
  output logic       empty_o,
  input  access_t    access_i,
  output logic       overlaps_o
);
  // The queue, the instruction being sequenced and the one whose last beat is at the banks.
  localparam int Slots = VectorQueueDepth + 2;
  typedef logic [$clog2(Slots)-1:0] slot_t;

  word_t low_q[Slots], high_q[Slots];
  logic [Slots-1:0] valid_q, store_q;
  slot_t head_q, tail_q;

  assign empty_o = valid_q == '0;

  always_comb begin
    word_t last;
    last = '0;
    overlaps_o = 1'b0;
    if (access_i.valid && !empty_o && region_of(access_i.address) != InDma) begin
      last = {access_i.address[31:2], access_i.bytes[3] ? 2'd3 : access_i.bytes[2] ? 2'd2
                                                               : {1'b0, access_i.bytes[1]}};
      for (int i = 0; i < Slots; i++)
        if (valid_q[i] && (access_i.write || store_q[i]))
          overlaps_o |= last >= low_q[i] && access_i.address <= high_q[i];
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      low_q[tail_q] <= footprint_i.low;
      high_q[tail_q] <= footprint_i.high;
      store_q[tail_q] <= footprint_i.store;
      valid_q[tail_q] <= 1'b1;
      tail_q <= tail_q == slot_t'(Slots - 1) ? '0 : tail_q + 1'b1;
    end
    if (pop_i) begin
      valid_q[head_q] <= 1'b0;
      head_q <= head_q == slot_t'(Slots - 1) ? '0 : head_q + 1'b1;
    end
    if (!rst_ni) {valid_q, head_q, tail_q} <= '0;
  end

  logic unused_data;
  assign unused_data = {access_i.data, access_i.bytes[0]} != '0;
endmodule
