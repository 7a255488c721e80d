// The integer and float registers, with a busy bit for each that a result is still to reach.
// Reads are combinational. A write is seen, and its busy bit cleared, in the next cycle.
module sluice_scalar_registers import sluice_pkg::*; (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  scalar_register_t read_i[3],
  output word_t            value_o[3],
  input  scalar_register_t destination_i,
  output logic             ready_o,  // None of the four registers is busy.
  input  logic             claim_i,  // The destination's value comes later.
  input  scalar_write_t    write_i[4]
);
  word_t values_q[64];
  logic [63:0] busy_q;

  always_comb
    for (int i = 0; i < 3; i++) value_o[i] = read_i[i] == '0 ? '0 : values_q[read_i[i]];

  assign ready_o = !(busy_q[read_i[0]] || busy_q[read_i[1]] || busy_q[read_i[2]]
                     || busy_q[destination_i]);

  always_ff @(posedge clk_i) begin
    if (claim_i && destination_i != '0) busy_q[destination_i] <= 1'b1;
    for (int i = 0; i < 4; i++)
      if (write_i[i].valid) begin
        values_q[write_i[i].number] <= write_i[i].value;
        busy_q[write_i[i].number] <= 1'b0;
      end
    if (!rst_ni) busy_q <= '0;
  end
endmodule
