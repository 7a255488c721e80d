// A row of integer elements: one unit at each byte, as wide as an element starting there can be.
// Combinational. quotient_o is the result of the last division, at quotient_width_i.
module sluice_vector_integer import sluice_pkg::*, sluice_vector_pkg::*; (
  input  logic             clk_i,
  input  logic             valid_i,
  input  integer_control_t control_i,
  input  width_t           width_i,
  input  row_t             a_i,
  input  row_t             b_i,
  input  row_t             c_i,
  input  elements_t        carry_i,
  output row_t             result_o,
  output elements_t        flags_o,
  input  logic             quotient_valid_i,
  input  width_t           quotient_width_i,
  output row_t             quotient_o
);
  word_t results[RowBytes], quotients[RowBytes];
  logic flags[RowBytes];

  for (genvar i = 0; i < RowBytes; i++) begin : g_byte
    localparam int Log = i % 4 == 0 ? 5 : i % 2 == 0 ? 4 : 3;
    localparam int Width = 1 << Log;
    logic [Width-1:0] result, quotient;

    sluice_vector_element #(.Width(Width)) u_element (
      .clk_i,
      .valid_i(valid_i && width_i <= width_t'(Log)), .control_i, .width_i,
      .a_i(a_i[8*i+:Width]), .b_i(b_i[8*i+:Width]), .c_i(c_i[8*i+:Width]),
      .carry_i(width_i == 3'd3 ? carry_i[i] : width_i == 3'd4 ? carry_i[i/2] : carry_i[i/4]),
      .result_o(result), .flag_o(flags[i]), .quotient_o(quotient)
    );
    assign results[i]   = word_t'(result);
    assign quotients[i] = word_t'(quotient);
  end

  function automatic word_t join_lane(width_t width, word_t first, logic [7:0] second,
                                      logic [15:0] third, logic [7:0] fourth);
    return width == 3'd3 ? {fourth, third[7:0], second, first[7:0]}
         : width == 3'd4 ? {third, first[15:0]} : first;
  endfunction

  always_comb begin
    result_o = '0;
    flags_o  = '0;
    if (valid_i) begin
      for (int i = 0; i < Lanes; i++)
        result_o[32*i+:32] = join_lane(width_i, results[4*i], results[4*i+1][7:0],
                                       results[4*i+2][15:0], results[4*i+3][7:0]);
      if (width_i == 3'd3) for (int i = 0; i < RowBytes; i++) flags_o[i] = flags[i];
      else if (width_i == 3'd4) for (int i = 0; i < RowBytes / 2; i++) flags_o[i] = flags[2*i];
      else for (int i = 0; i < Lanes; i++) flags_o[i] = flags[4*i];
    end
  end

  always_comb begin
    quotient_o = '0;
    if (quotient_valid_i)
      for (int i = 0; i < Lanes; i++)
        quotient_o[32*i+:32] = join_lane(quotient_width_i, quotients[4*i], quotients[4*i+1][7:0],
                                         quotients[4*i+2][15:0], quotients[4*i+3][7:0]);
  end
endmodule
