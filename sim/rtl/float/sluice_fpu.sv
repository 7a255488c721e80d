// One float unit. An operation presented in cycle t has its result in cycle t + 2, combinationally,
// and one may be presented in every cycle. A division or square root takes DivideSteps cycles more,
// in which nothing may be presented.
module sluice_fpu import sluice_float_pkg::*, sluice_estimate_pkg::*; (
  input  logic           clk_i,
  input  logic           rst_ni,
  input  logic           valid_i,
  input  float_control_t control_i,
  input  float_t         a_i,
  input  float_t         b_i,
  input  float_t         c_i,
  output float_result_t  result_o  // Zero in a cycle with no result.
);
  // Division and square root keep their state in an aligned_t, in fixed point with 27 fraction
  // bits: the quotient at the top of `larger`, the divisor and the remainder in `smaller`.
  function automatic aligned_t start_division(float_t a, float_t b, logic sqrt);
    unpacked_t x = unpack(a[30:0]);
    unpacked_t y = unpack(b[30:0]);
    logic sign = a[31] ^ b[31];
    if (sqrt) begin
      if (is_nan(a[30:0])) return settled(not_a_number(!a[22]));
      if (a[30:0] == '0 || a == {1'b0, Infinity}) return settled({5'd0, a});
      if (a[31]) return settled(not_a_number(1'b1));
      return '{exponent: (x.exponent + 12'sd127) >>> 1,
               smaller: 64'(x.significand) << (x.exponent[0] ? 4 : 5), default: '0};
    end
    if (is_nan(a[30:0]) || is_nan(b[30:0]))
      return settled(not_a_number(is_signalling(a[30:0]) || is_signalling(b[30:0])));
    if (a[30:0] == b[30:0] && (a[30:0] == '0 || a[30:0] == Infinity))
      return settled(not_a_number(1'b1));
    if (a[30:0] == Infinity || b[30:0] == '0)
      return settled({a[30:0] == Infinity ? 5'd0 : DivideByZero, sign, Infinity});
    if (a[30:0] == '0 || b[30:0] == Infinity) return settled({5'd0, sign, 31'd0});
    return '{sign: sign, exponent: x.exponent - y.exponent + 12'sd127,
             smaller: {4'd0, y.significand, 8'd0, x.significand, 4'd0}, default: '0};
  endfunction

  // Four quotient bits. A zero divisor marks a square root. The last step leaves a plain number.
  function automatic aligned_t divide(aligned_t state, logic [2:0] steps);
    float_t quotient = float_t'(state.larger >> 33);
    float_t divisor = state.smaller[63:32];
    float_t remainder = state.smaller[31:0];
    for (int i = 1; i <= 4; i++) begin
      float_t digit = (32'd1 << {steps, 2'd0}) >> i;
      float_t trial = divisor == '0 ? (quotient << 1) | digit : divisor;
      if (remainder >= trial) begin
        remainder -= trial;
        quotient |= digit;
      end
      remainder <<= 1;
    end
    state.larger  = {quotient[30:0], 32'd0, remainder != '0};
    state.smaller = steps == 3'd1 ? '0 : {divisor, remainder};
    return state;
  endfunction

  function automatic float_result_t simple(float_t a, float_t b);
    case (control_i.op)
      FloatToInteger:
        return to_integer(a, control_i.is_signed, control_i.half, control_i.rounding);
      FloatMin, FloatMax: return min_max(a, b, control_i.op == FloatMax);
      FloatClass:         return {5'd0, classify(a)};
      FloatSign:          return {5'd0, b[31], a[30:0]};
      FloatSignNegated:   return {5'd0, !b[31], a[30:0]};
      FloatSignXor:       return {5'd0, a[31] ^ b[31], a[30:0]};
      FloatReciprocal7:   return reciprocal7(a, control_i.rounding);
      FloatRsqrt7:        return rsqrt7(a);
      default:            return compare(control_i.op, a, b);
    endcase
  endfunction

  aligned_t aligned_q;
  unrounded_t unrounded_q;
  rounding_t aligned_rounding_q, unrounded_rounding_q;
  logic aligned_valid_q, unrounded_valid_q;
  logic [2:0] steps_q;

  always_ff @(posedge clk_i) begin
    if (aligned_valid_q && steps_q == '0) begin
      unrounded_q <= add(aligned_q, aligned_rounding_q);
      unrounded_rounding_q <= aligned_rounding_q;
    end
    if (valid_i) begin
      aligned_rounding_q <= control_i.rounding;
      case (control_i.op)
        // A product gets a zero addend of its own sign, which changes nothing in any rounding mode.
        FloatFma, FloatAdd, FloatMultiply:
          aligned_q <= align(
              a_i ^ {control_i.negate_product, 31'd0}, control_i.op == FloatAdd ? One : b_i,
              control_i.op == FloatMultiply ? {a_i[31] ^ b_i[31], 31'd0}
                  : (control_i.op == FloatAdd ? b_i : c_i) ^ {control_i.negate_addend, 31'd0});
        FloatDivide, FloatSqrt: aligned_q <= start_division(a_i, b_i, control_i.op == FloatSqrt);
        FloatFromInteger: aligned_q <= from_integer(a_i, control_i.is_signed);
        default: aligned_q <= settled(simple(a_i, b_i));
      endcase
    end else if (steps_q != '0 && !aligned_q.finished) aligned_q <= divide(aligned_q, steps_q);

    unrounded_valid_q <= rst_ni && aligned_valid_q && steps_q == '0;
    aligned_valid_q <= rst_ni && (valid_i || steps_q != '0);
    if (!rst_ni) steps_q <= '0;
    else if (valid_i && (control_i.op == FloatDivide || control_i.op == FloatSqrt))
      steps_q <= 3'(DivideSteps);
    else if (steps_q != '0) steps_q <= steps_q - 1'b1;
  end

  always_comb begin
    result_o = '0;
    if (unrounded_valid_q) result_o = round(unrounded_q, unrounded_rounding_q);
  end
endmodule
