// The integer arithmetic of one element of up to Width bits. The exact result is made first, then
// scaled, rounded and saturated. Combinational, except for a division, whose quotient_o follows
// the timing of sluice_divider.
module sluice_vector_element import sluice_pkg::*, sluice_vector_pkg::*; #(
  parameter int Width = 32
) (
  input  logic             clk_i,
  input  logic             valid_i,
  input  integer_control_t control_i,
  input  width_t           width_i,
  input  logic [Width-1:0] a_i,
  input  logic [Width-1:0] b_i,
  input  logic [Width-1:0] c_i,
  input  logic             carry_i,
  output logic [Width-1:0] result_o,
  output logic             flag_o,  // A comparison's or carry's result, or that it saturated.
  output logic [Width-1:0] quotient_o
);
  typedef logic signed [2*Width-1:0] exact_t;

  function automatic exact_t exact(logic [Width-1:0] value, logic is_signed);
    word_t extended = extend(word_t'(value), Width == 8 ? 3'd3 : width_i, is_signed);
    return exact_t'(signed'({is_signed && extended[Width-1], extended[Width-1:0]}));
  endfunction

  function automatic logic round_up(exact_t value, logic [5:0] shift, logic [1:0] vxrm);
    exact_t unit = exact_t'(1) << shift;
    logic odd = (value & unit) != '0;
    logic half = (value & (unit >> 1)) != '0;
    logic rest = (value & ((unit - 1) >> 1)) != '0;
    case (vxrm)
      2'd0:    return half;
      2'd1:    return half && (rest || odd);
      2'd2:    return 1'b0;
      default: return !odd && (half || rest);
    endcase
  endfunction

  exact_t a, b;

  always_comb begin
    exact_t value, most, least;
    logic [5:0] bits, shift;
    {a, b, value, most, least, bits, shift} = '0;
    result_o = '0;
    flag_o   = 1'b0;
    if (valid_i) begin
      bits = 6'd1 << width_i;
      a = exact(a_i, control_i.a_signed);
      b = exact(b_i ^ {Width{control_i.invert_b}}, control_i.b_signed);
      case (control_i.op)
        IntegerAdd, IntegerCarry: begin
          value = control_i.subtract ? a - b - exact_t'(carry_i) : a + b + exact_t'(carry_i);
          flag_o = control_i.op == IntegerCarry && value >> bits != '0;
        end
        IntegerAnd: value = a & b;
        IntegerOr: value = a | b;
        IntegerXor: value = a ^ b;
        IntegerMin, IntegerMax: value = (a < b) == (control_i.op == IntegerMin) ? a : b;
        IntegerEqual: flag_o = (a == b) != control_i.invert;
        IntegerLess: flag_o = (a < b) != control_i.invert;
        IntegerShiftLeft: value = a << (b[5:0] & (bits - 1'b1));
        IntegerMultiply, IntegerMultiplyAdd: begin
          value = a * b;
          if (control_i.op == IntegerMultiplyAdd)
            value = exact_t'(c_i) + (control_i.subtract ? -value : value);
        end
        default: value = carry_i ? b : a;
      endcase
      if (control_i.scale != ScaleNone) begin
        case (control_i.scale)
          ScaleOne:     shift = 6'd1;
          ScaleOperand: shift = b[5:0] & (bits - 1'b1);
          ScaleWidth:   shift = bits;
          default:      shift = bits - 1'b1;
        endcase
        value = (value >>> shift)
              + signed'({{(2 * Width - 1) {1'b0}},
                         control_i.round && round_up(value, shift, control_i.vxrm)});
      end
      if (control_i.saturate) begin
        most = (exact_t'(1) << ((bits >> control_i.narrow) - 6'(control_i.a_signed))) - 1;
        least = control_i.a_signed ? ~most : '0;
        flag_o = value > most || value < least;
        if (flag_o) value = value < 0 ? least : most;
      end
      result_o = value[Width-1:0] ^ {Width{control_i.invert}};
    end
  end

  sluice_divider #(.Width(Width)) u_divider (
    .clk_i,
    .start_i(valid_i && (control_i.op == IntegerDivide || control_i.op == IntegerRemainder)),
    .signed_i(control_i.a_signed), .remainder_i(control_i.op == IntegerRemainder),
    .dividend_i(a[Width-1:0]), .divisor_i(b[Width-1:0]), .result_o(quotient_o)
  );
endmodule
