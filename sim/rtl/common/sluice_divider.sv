// Integer division with RISC-V's results for a zero divisor and for overflow.
// result_o is valid from the eighth cycle after start_i until the cycle after the next start_i.
module sluice_divider #(
  parameter int Width = 32
) (
  input  logic             clk_i,
  input  logic             start_i,
  input  logic             signed_i,
  input  logic             remainder_i,
  input  logic [Width-1:0] dividend_i,
  input  logic [Width-1:0] divisor_i,
  output logic [Width-1:0] result_o
);
  typedef logic [Width-1:0] value_t;

  // The quotient enters at the bottom of `partial` as the dividend moves up into the remainder.
  function automatic logic [2*Width-1:0] step(logic [2*Width-1:0] partial, value_t divisor);
    for (int i = 0; i < Width / 8; i++) begin
      logic [Width:0] top = partial[2*Width-1:Width-1];
      logic fits = top >= {1'b0, divisor};
      partial = {top[Width-1:0] - (fits ? divisor : '0), partial[Width-2:0], fits};
    end
    return partial;
  endfunction

  logic [2*Width-1:0] partial_q;
  value_t divisor_q, magnitude;
  logic [2:0] steps_q;
  logic remainder_q, negate_q;

  always_ff @(posedge clk_i) begin
    if (start_i || steps_q != '0) begin
      automatic logic negative_dividend = signed_i && dividend_i[Width-1];
      automatic logic negative_divisor = signed_i && divisor_i[Width-1];
      automatic value_t dividend = negative_dividend ? -dividend_i : dividend_i;
      automatic value_t divisor = !start_i ? divisor_q : negative_divisor ? -divisor_i : divisor_i;
      partial_q <= step(start_i ? {value_t'(0), dividend} : partial_q, divisor);
      divisor_q <= divisor;
      steps_q   <= start_i ? 3'd7 : steps_q - 1'b1;
      if (start_i) begin
        remainder_q <= remainder_i;
        negate_q <= remainder_i ? negative_dividend
                                : negative_dividend != negative_divisor && divisor_i != '0;
      end
    end
  end

  assign magnitude = remainder_q ? partial_q[2*Width-1:Width] : partial_q[Width-1:0];
  assign result_o  = negate_q ? -magnitude : magnitude;
endmodule
