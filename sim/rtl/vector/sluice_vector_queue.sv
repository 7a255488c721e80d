// One pipe's instructions, the first of which is executing. Each knows how many of the other pipe's
// are older than it, which is all that the two pipes need to know to pass each other safely.
module sluice_vector_queue import sluice_config_pkg::*, sluice_vector_pkg::*; #(
  parameter type op_t = logic
) (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         push_i,
  input  op_t          op_i,
  input  usage_t       usage_i,
  input  logic         pop_i,
  output op_t          op_o,
  output queue_count_t count_o,
  output queue_count_t older_o,  // How many of the other pipe's precede op_o.

  input  queue_count_t other_count_i,
  input  logic         other_pop_i,
  input  queue_count_t other_older_i,
  // The rows used by those that precede the other pipe's first, op_o aside.
  output usage_t       waiting_usage_o
);
  localparam int Slots = VectorQueueDepth + 1;
  typedef logic [$clog2(Slots)-1:0] slot_t;

  op_t ops_q[Slots];
  row_set_t reads_q[Slots], writes_q[Slots];
  queue_count_t [Slots-1:0] older_q;
  slot_t head_q, tail_q;

  function automatic slot_t after(slot_t slot);
    return slot == slot_t'(Slots - 1) ? '0 : slot + 1'b1;
  endfunction

  assign op_o = ops_q[head_q];
  assign older_o = count_o == '0 ? '0 : older_q[head_q];

  always_comb begin
    slot_t slot;
    row_set_t reads, writes;
    slot = head_q;
    {reads, writes} = '0;
    for (int age = 1; age < Slots; age++)
      if (age < int'(other_older_i)) begin
        slot = after(slot);
        reads |= reads_q[slot];
        writes |= writes_q[slot];
      end
    waiting_usage_o = '{reads: reads, writes: writes};
  end

  always_ff @(posedge clk_i) begin
    if (other_pop_i)
      for (int i = 0; i < Slots; i++) if (older_q[i] != '0) older_q[i] <= older_q[i] - 1'b1;
    if (push_i) begin
      ops_q[tail_q] <= op_i;
      reads_q[tail_q] <= usage_i.reads;
      writes_q[tail_q] <= usage_i.writes;
      older_q[tail_q] <= other_count_i - queue_count_t'(other_pop_i);
      tail_q <= after(tail_q);
    end
    if (pop_i) head_q <= after(head_q);
    count_o <= count_o + queue_count_t'(push_i) - queue_count_t'(pop_i);
    if (!rst_ni) {head_q, tail_q, count_o} <= '0;
  end
endmodule
