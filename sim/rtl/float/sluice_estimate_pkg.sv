// vfrec7.v and vfrsqrt7.v. Each table entry is the function's value at the middle of its interval,
// rounded to nearest, which gives the tables of the vector specification.
package sluice_estimate_pkg;
  import sluice_float_pkg::*;

  typedef logic [127:0][7:0] table_t;

  function automatic table_t reciprocal_table();
    table_t entries;
    for (int i = 0; i < 128; i++) entries[i] = 8'((131072 / (257 + 2 * i) + 1) / 2);
    return entries;
  endfunction

  // The index is the exponent's low bit and the fraction's top six.
  function automatic table_t rsqrt_table();
    table_t entries;
    for (int i = 0; i < 128; i++) begin
      int square = 33554432 / ((129 + 2 * (i % 64)) * (i < 64 ? 2 : 1));
      int root = 0;
      for (int step = 256; step > 0; step /= 2)
        if ((root + step) * (root + step) <= square) root += step;
      entries[i] = 8'((root + 1) / 2);
    end
    return entries;
  endfunction

  localparam table_t Reciprocals = reciprocal_table();
  localparam table_t Rsqrts = rsqrt_table();

  function automatic float_result_t reciprocal7(float_t a, rounding_t rounding);
    unpacked_t x = unpack(a[30:0]);
    exponent_t exponent = 12'sd253 - x.exponent;
    logic [23:0] significand = {Reciprocals[7'(x.significand>>16)], 16'd0};
    if (is_nan(a[30:0])) return not_a_number(!a[22]);
    if (a[30:0] == Infinity) return {5'd0, a[31], 31'd0};
    if (a[30:0] == '0) return {DivideByZero, a[31], Infinity};
    if (exponent > 12'sd254) return overflowed(rounding, a[31]);
    if (exponent <= 12'sd0) return {5'd0, a[31], 31'(significand) >> (exponent == '0 ? 1 : 2)};
    return {5'd0, a[31], exponent[7:0], significand[22:0]};
  endfunction

  function automatic float_result_t rsqrt7(float_t a);
    unpacked_t x = unpack(a[30:0]);
    if (is_nan(a[30:0])) return not_a_number(!a[22]);
    if (a[30:0] == '0) return {DivideByZero, a[31], Infinity};
    if (a[31]) return not_a_number(1'b1);
    if (a[30:0] == Infinity) return '0;
    return {6'd0, 8'((12'sd380 - x.exponent) >> 1),
            7'(Rsqrts[{x.exponent[0], 6'(x.significand >> 17)}]), 16'd0};
  endfunction
endpackage
