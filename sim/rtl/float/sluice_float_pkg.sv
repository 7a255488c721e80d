// IEEE 754 binary32 arithmetic as RISC-V defines it: results that are NaN are canonical, and
// tininess is judged after rounding. A sum is made in three steps: align, add, round.
package sluice_float_pkg;
  typedef logic [31:0] float_t;  // A float, or the integer side of a conversion.

  typedef enum logic [4:0] {
    FloatFma,
    FloatAdd,
    FloatMultiply,
    FloatDivide,
    FloatSqrt,
    FloatFromInteger,
    FloatToInteger,
    FloatMin,
    FloatMax,
    FloatEqual,
    FloatNotEqual,
    FloatLess,
    FloatLessEqual,
    FloatClass,
    FloatSign,
    FloatSignNegated,
    FloatSignXor,
    FloatReciprocal7,
    FloatRsqrt7
  } float_op_e;

  typedef logic [2:0] rounding_t;
  localparam rounding_t ToNearestEven = 3'd0, TowardZero = 3'd1, Down = 3'd2, Up = 3'd3;
  localparam rounding_t ToNearestAway = 3'd4;

  typedef logic [4:0] flags_t;
  localparam flags_t Invalid = 5'd16, DivideByZero = 5'd8, Overflow = 5'd4, Underflow = 5'd2;
  localparam flags_t Inexact = 5'd1;

  localparam float_t CanonicalNan = 32'h7fc0_0000, One = 32'h3f80_0000;
  localparam logic [30:0] Infinity = 31'h7f80_0000;

  // Cycles that a division or a square root, of floats or integers, takes beyond its first.
  localparam int DivideSteps = 7;

  typedef struct packed {
    float_op_e op;
    logic      negate_product;
    logic      negate_addend;
    logic      is_signed;  // Of a conversion's integer.
    logic      half;       // Convert to a 16-bit integer.
    rounding_t rounding;
  } float_control_t;

  typedef struct packed {
    flags_t flags;
    float_t  value;
  } float_result_t;

  typedef logic signed [11:0] exponent_t;

  // A magnitude with its leading 1 at bit 23, subnormals too. Zero has a very low exponent.
  typedef struct packed {
    exponent_t   exponent;
    logic [23:0] significand;
  } unpacked_t;

  // (larger +- smaller) * 2^(exponent - 127 - 60), or a finished result in `larger`.
  typedef struct packed {
    logic        finished;
    logic        sign;
    logic        subtract;
    exponent_t   exponent;
    logic [63:0] larger;
    logic [63:0] smaller;
  } aligned_t;

  // 24 bits, a guard bit and a sticky bit in `result.value`, or a finished result.
  typedef struct packed {
    logic          finished;
    logic          sign;
    exponent_t     exponent;
    float_result_t result;
  } unrounded_t;

  function automatic logic is_nan(logic [30:0] magnitude);
    return magnitude > Infinity;
  endfunction

  function automatic logic is_signalling(logic [30:0] magnitude);
    return is_nan(magnitude) && !magnitude[22];
  endfunction

  // `value` must not be zero.
  function automatic logic [5:0] leading_zeros(logic [63:0] value);
    logic [5:0] count = '0;
    for (int i = 5; i >= 0; i--)
      if (value >> (64 - (1 << i)) == '0) begin
        count[i] = 1'b1;
        value <<= 1 << i;
      end
    return count;
  endfunction

  function automatic unpacked_t unpack(logic [30:0] magnitude);
    logic [5:0] shift;
    if (magnitude[30:23] != '0) return {4'd0, magnitude[30:23], 1'b1, magnitude[22:0]};
    if (magnitude == '0) return {-12'sd600, 24'd0};
    shift = leading_zeros({magnitude[23:0], 40'd0});
    return {12'd1 - 12'(shift), magnitude[23:0] << shift};
  endfunction

  // Bits shifted out leave a trace in bit 0.
  function automatic logic [63:0] shift_sticky(logic [63:0] value, logic [11:0] distance);
    logic [5:0] shift = distance > 12'd63 ? 6'd63 : distance[5:0];
    return (value >> shift) | 64'((value & ~({64{1'b1}} << shift)) != '0);
  endfunction

  // `low` is the last bit kept, the guard bit and the sticky bit.
  function automatic logic rounds_up(rounding_t rounding, logic sign, logic [2:0] low);
    case (rounding)
      ToNearestEven: return low[1] && (low[2] || low[0]);
      Down:          return sign && low[1:0] != '0;
      Up:            return !sign && low[1:0] != '0;
      ToNearestAway: return low[1];
      default:       return 1'b0;
    endcase
  endfunction

  function automatic float_result_t overflowed(rounding_t rounding, logic sign);
    return {Overflow | Inexact, sign, Infinity - 31'(!rounds_up(rounding, sign, 3'b111))};
  endfunction

  function automatic aligned_t settled(float_result_t result);
    return '{finished: 1'b1, larger: 64'(result), default: '0};
  endfunction

  function automatic float_result_t not_a_number(logic invalid);
    return {invalid ? Invalid : 5'd0, CanonicalNan};
  endfunction

  // a * b + c
  function automatic aligned_t align(float_t a, float_t b, float_t c);
    logic sign = a[31] ^ b[31];
    logic [63:0] product, addend;
    exponent_t exponent;
    unpacked_t x, y, z;
    logic addend_leads;
    if (a[30:0] >= Infinity || b[30:0] >= Infinity || c[30:0] >= Infinity) begin
      logic nan_factor = is_nan(a[30:0]) || is_nan(b[30:0]);
      logic infinite = !nan_factor && (a[30:0] == Infinity || b[30:0] == Infinity);
      logic invalid = is_signalling(a[30:0]) || is_signalling(b[30:0]) || is_signalling(c[30:0])
                   || (infinite && (a[30:0] == '0 || b[30:0] == '0 || c == {!sign, Infinity}));
      return settled(invalid || nan_factor || is_nan(c[30:0]) ? not_a_number(invalid)
                    : {5'd0, infinite ? {sign, Infinity} : c});
    end
    x = unpack(a[30:0]);
    y = unpack(b[30:0]);
    z = unpack(c[30:0]);
    product = {2'd0, 48'(x.significand) * 48'(y.significand), 14'd0};
    addend = {3'd0, z.significand, 37'd0};
    exponent = x.exponent + y.exponent - 12'sd127;
    addend_leads = z.exponent > exponent;
    return '{
      finished: 1'b0,
      sign: addend_leads ? c[31] : sign,
      subtract: sign != c[31],
      exponent: addend_leads ? z.exponent : exponent,
      larger: addend_leads ? addend : product,
      smaller: shift_sticky(addend_leads ? product : addend,
                            addend_leads ? z.exponent - exponent : exponent - z.exponent)
    };
  endfunction

  function automatic unrounded_t add(aligned_t terms, rounding_t rounding);
    logic [63:0] sum;
    logic [5:0] shift;
    logic sign;
    if (terms.finished) return {1'b1, 13'd0, float_result_t'(terms.larger)};
    sum  = terms.subtract ? terms.larger - terms.smaller : terms.larger + terms.smaller;
    sign = terms.sign ^ sum[63];
    if (sum == '0) return {1'b1, 18'd0, terms.subtract ? rounding == Down : sign, 31'd0};
    if (sum[63]) sum = -sum;
    shift = leading_zeros(sum);
    sum <<= shift;
    return {1'b0, sign, terms.exponent + 12'd3 - 12'(shift), 11'd0, sum[63:39], sum[38:0] != '0};
  endfunction

  function automatic float_result_t round(unrounded_t exact, rounding_t rounding);
    logic [25:0] bits = exact.result.value[25:0];
    logic [7:0] field = 8'(exact.exponent - 12'sd1);
    logic tiny = 1'b0;
    logic [30:0] magnitude;
    if (exact.finished) return exact.result;
    if (exact.exponent <= 12'sd0) begin
      tiny = exact.exponent != '0 || bits[25:2] != '1
          || !rounds_up(rounding, exact.sign, bits[2:0]);
      bits = 26'(shift_sticky(64'(bits), 12'sd1 - exact.exponent));
      field = '0;
    end
    // The leading 1 and a carry out of the rounding both add to the exponent field.
    magnitude = {field, 23'd0} + 31'(bits[25:2]) + 31'(rounds_up(rounding, exact.sign, bits[2:0]));
    if (exact.exponent >= 12'sd255 || magnitude == Infinity)
      return overflowed(rounding, exact.sign);
    return {bits[1:0] == '0 ? 5'd0 : tiny ? Underflow | Inexact : Inexact, exact.sign, magnitude};
  endfunction

  function automatic aligned_t from_integer(float_t value, logic is_signed);
    logic negative = is_signed && value[31];
    return '{sign: negative, exponent: 12'sd187, larger: {32'd0, negative ? -value : value},
             default: '0};
  endfunction

  function automatic float_result_t to_integer(float_t a, logic is_signed, logic half,
                                               rounding_t rounding);
    logic negative = a[31] && !is_nan(a[30:0]);
    float_t most = (half ? 32'hffff : 32'hffff_ffff) >> is_signed;
    float_t limit = !negative ? most : is_signed ? most + 1 : '0;
    // Two fraction bits; an exponent of 158 puts the leading 1 at bit 31 of the integer.
    logic [33:0] fixed = 34'(shift_sticky({30'd0, a[30:23] != '0, a[22:0], 10'd0},
                                          12'd158 - 12'(a[30:23])));
    float_t magnitude = fixed[33:2] + float_t'(rounds_up(rounding, negative, fixed[2:0]));
    if (a[30:23] > 8'd158 || magnitude > limit) return {Invalid, negative ? -limit : limit};
    return {fixed[1:0] != '0 ? Inexact : 5'd0, negative ? -magnitude : magnitude};
  endfunction

  // Numeric order, with -0 below +0.
  function automatic logic precedes(float_t a, float_t b);
    return a[31] != b[31] ? a[31] : a[31] ? a > b : a < b;
  endfunction

  function automatic float_result_t min_max(float_t a, float_t b, logic maximum);
    flags_t flags = is_signalling(a[30:0]) || is_signalling(b[30:0]) ? Invalid : '0;
    if (is_nan(a[30:0])) return {flags, is_nan(b[30:0]) ? CanonicalNan : b};
    return {flags, is_nan(b[30:0]) || precedes(a, b) != maximum ? a : b};
  endfunction

  function automatic float_result_t compare(float_op_e op, float_t a, float_t b);
    logic unordered = is_nan(a[30:0]) || is_nan(b[30:0]);
    logic equal = !unordered && (a == b || (a[30:0] | b[30:0]) == '0);
    logic less = !unordered && !equal && precedes(a, b);
    if (op == FloatEqual || op == FloatNotEqual)
      return {is_signalling(a[30:0]) || is_signalling(b[30:0]) ? Invalid : 5'd0, 31'd0,
              equal == (op == FloatEqual)};
    return {unordered ? Invalid : 5'd0, 31'd0, less || (equal && op == FloatLessEqual)};
  endfunction

  function automatic float_t classify(float_t a);
    int size = a[30:0] == '0 ? 0 : a[30:23] == '0 ? 1 : a[30:0] == Infinity ? 3 : 2;
    if (is_nan(a[30:0])) return a[22] ? 32'h200 : 32'h100;
    return 32'd1 << (a[31] ? 3 - size : 4 + size);
  endfunction
endpackage
