// The core's float pipe. An operation issued in cycle t is written at the end of t + 3.
// A division or square root takes DivideSteps cycles more, and holds up the next issue as long.
module sluice_scalar_float import sluice_pkg::*, sluice_float_pkg::*; (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             issue_i,
  input  float_control_t   control_i,
  input  word_t            operand_i[3],
  input  scalar_register_t destination_i,
  output logic             ready_o,
  output logic             idle_o,
  output scalar_write_t    write_o,
  output flags_t           flags_o
);
  float_control_t control_q;
  word_t a_q, b_q, c_q;
  logic [2:0] valid_q, wait_q;
  logic held_q;  // The second stage is dividing.
  scalar_register_t destination_q[3];
  float_result_t result;

  assign ready_o = wait_q == '0;
  assign idle_o  = valid_q == '0;

  always_ff @(posedge clk_i) begin
    if (issue_i) begin
      control_q <= control_i;
      a_q <= operand_i[0];
      b_q <= operand_i[1];
      c_q <= operand_i[2];
      destination_q[0] <= destination_i;
    end
    if (valid_q[0]) destination_q[1] <= destination_q[0];
    if (valid_q[1]) destination_q[2] <= destination_q[1];
    if (!rst_ni) begin
      {valid_q, wait_q, held_q} <= '0;
    end else begin
      valid_q <= {valid_q[1] && !held_q, valid_q[0] || held_q, issue_i};
      held_q  <= !ready_o;
      if (issue_i && control_i.op inside {FloatDivide, FloatSqrt}) wait_q <= 3'(DivideSteps);
      else if (!ready_o) wait_q <= wait_q - 1'b1;
    end
  end

  sluice_fpu u_fpu (
    .clk_i, .rst_ni,
    .valid_i(valid_q[0]), .control_i(control_q), .a_i(a_q), .b_i(b_q), .c_i(c_q), .result_o(result)
  );

  assign write_o = '{valid: valid_q[2], number: destination_q[2], value: result.value};
  assign flags_o = result.flags;
endmodule
