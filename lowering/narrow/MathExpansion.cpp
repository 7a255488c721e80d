// Each polynomial is a minimax fit of the result's relative error, highest power first.
#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"
#include "target/Rv32.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include "llvm/ADT/TypeSwitch.h"

#include <bit>
#include <numbers>

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

using enum CmpFPredicate;

using rv32::wordBits;

constexpr unsigned fractionBits = 23, exponentBias = 127;
constexpr int64_t fractionMask = (1 << fractionBits) - 1, signBit = INT32_MIN;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr float ln2 = std::numbers::ln2_v<float>, ln2Rest = std::numbers::ln2 - ln2;
constexpr float log2e = std::numbers::log2e_v<float>, pi = std::numbers::pi_v<float>;
/// Adding this rounds a small float to an integer, which the low bits of the sum then hold.
constexpr float shifter = 0x1.8p23F;

/// An f32 operand: a value or a constant.
struct Real {
  template <std::convertible_to<Value> T>
  Real(T value) : value(value) {}
  Real(float number) : number(number) {}
  Value value;
  float number = 0;
};

class Expansion : Build {
public:
  using Build::Build;

  Value expand(Operation *op) {
    Value x = op->getOperand(0);
    return llvm::TypeSwitch<Operation *, Value>(op)
        .Case([&](math::ExpOp) { return exp(x); })
        .Case([&](math::Exp2Op) { return exp2(x); })
        .Case([&](math::ExpM1Op) { return expm1(x); })
        .Case([&](math::TanhOp) { return tanh(x); })
        .Case([&](math::LogOp) { return logSpecials(x, log(x, ln2, 1)); })
        .Case([&](math::Log2Op) { return logSpecials(x, log(x, 1, log2e)); })
        .Case([&](math::Log10Op) {
          using std::numbers::log10e;
          return logSpecials(x, log(x, std::numbers::ln2 * log10e, log10e));
        })
        .Case([&](math::Log1pOp) { return log1p(x); })
        .Case([&](math::ErfOp) { return erf(x); })
        .Case([&](math::SinOp) { return sine(x, false); })
        .Case([&](math::CosOp) { return sine(x, true); })
        .Case([&](math::AtanOp) { return atan(x); })
        .Case([&](math::Atan2Op angle) { return atan2(x, angle.getRhs()); })
        .Case([&](math::RsqrtOp) { return apply<DivFOp>(1.0F, make<math::SqrtOp>(x)); })
        .Case([&](math::FPowIOp power) { return smallPower(x, power.getRhs()); })
        .Case([&](math::PowFOp power) {
          Value product = smallPower(x, power.getRhs());
          return product ? product : pow(x, power.getRhs());
        })
        .Default(Value());
  }

private:
  Value real(Real operand) {
    return operand.value ? operand.value : make<ConstantOp>(getF32FloatAttr(operand.number));
  }
  template <typename Op>
  Value apply(Real lhs, Real rhs) {
    Value first = real(lhs);
    return make<Op>(first, real(rhs));
  }
  Value add(Real lhs, Real rhs) { return apply<AddFOp>(lhs, rhs); }
  Value sub(Real lhs, Real rhs) { return apply<SubFOp>(lhs, rhs); }
  Value mul(Real lhs, Real rhs) { return apply<MulFOp>(lhs, rhs); }
  Value fma(Value lhs, Real rhs, Real addend) {
    Value second = real(rhs);
    return make<math::FmaOp>(lhs, second, real(addend));
  }
  Value test(Value lhs, CmpFPredicate predicate, Real rhs) {
    return make<CmpFOp>(predicate, lhs, real(rhs));
  }
  Value pick(Value condition, Real yes, Value no) { return select(condition, real(yes), no); }
  /// These two pass a NaN on.
  Value atLeast(Value x, float bound) {
    return make<AtLeastOp>(getF32Type(), x, getF32FloatAttr(bound));
  }
  Value atMost(Value x, float bound) { return pick(test(x, OGT, bound), bound, x); }
  Value bitsOf(Value x) { return make<BitcastOp>(getI32Type(), x); }
  Value fromBits(Value bits) { return make<BitcastOp>(getF32Type(), bits); }
  Value toFloat(Value integer) { return make<SIToFPOp>(getF32Type(), integer); }
  Value word(int64_t number) { return integer(wordBits, number); }
  /// 2^(n - 127), for the `n` in the low bits of `biased`.
  Value powerOfTwo(Value biased) { return fromBits(with<ShLIOp>(biased, fractionBits)); }

  /// By Horner's rule. A leading 1 saves a multiplication.
  Value polynomial(Value x, ArrayRef<float> coefficients) {
    Value sum = add(coefficients[0] == 1 ? x : mul(x, coefficients[0]), coefficients[1]);
    for (float coefficient : coefficients.drop_front(2))
      sum = fma(sum, x, coefficient);
    return sum;
  }

  /// As the square of e^(x/2), whose exponent is always in range, so that the one last product
  /// overflows or underflows as it should. With `x = 2n ln 2 + r`, that root is `2^n * e^(r/2)`.
  Value exp(Value x) {
    // At its largest `n` adds nothing to the exponent, so an infinity or a NaN comes through.
    constexpr float mostN = 65;
    x = atLeast(x, -105);
    Value shifted = apply<MinNumFOp>(add(mul(x, log2e / 2), shifter - mostN), shifter);
    Value n = sub(shifted, shifter - mostN);
    // This is `stretch * r`, as `period - 1 / stretch` is 2 ln 2. The stretch is the one that gives
    // the polynomial for `2^mostN * e^(r/2)` a leading 1.
    constexpr float period = 1.3895838F, stretch = 304.0008F;
    Value r = fma(fma(n, -period, x), stretch, n);
    Value root = polynomial(
        r, {1, 3716.0564F, 11250133.0F, 2.7357766e10F, 4.9901107e13F, 6.067992e16F, 0x1p65F});
    root = fromBits(make<MulAddOp>(bitsOf(shifted), word(1 << fractionBits), bitsOf(root), false));
    return mul(root, root);
  }

  /// In two factors, each in range, so that whole powers are exact. `near` takes the distance from
  /// the closest whole number.
  Value exp2(Value x, function_ref<Value(Value)> near) {
    x = atMost(atLeast(x, -151), 129);
    Value shifted = add(x, shifter + 2 * exponentBias);
    Value fraction = near(sub(x, sub(shifted, shifter + 2 * exponentBias)));
    Value both = bitsOf(shifted), first = with<ShRUIOp>(both, 1);
    fraction = mul(fraction, powerOfTwo(first));
    return mul(fraction, powerOfTwo(make<SubIOp>(both, first)));
  }

  Value exp2(Value x) {
    return exp2(x, [&](Value r) {
      return polynomial(r, {0.0013269405F, 0.009671294F, 0.055507112F, 0.24022247F, 0.693147F, 1});
    });
  }

  /// `(e^x - 1) * unit`, for a unit of 1 or 1/2.
  Value scaledExpm1(Value x, float unit) {
    float offset = shifter + exponentBias + std::log2(unit);
    Value shifted = add(mul(x, log2e), offset), n = sub(shifted, offset);
    Value r = fma(n, -ln2Rest, fma(n, -ln2, x));
    Value tail =
        polynomial(r, {0.0013870666F, 0.008366263F, 0.041667435F, 0.16666546F, 0.49999997F});
    Value small = fma(mul(r, r), tail, r), scale = powerOfTwo(bitsOf(shifted));
    return fma(small, scale, sub(scale, unit));
  }

  Value expm1(Value x) {
    Value half = scaledExpm1(atMost(atLeast(x, -20), 89), 0.5F);
    Value whole = add(half, half);
    return pick(test(make<math::AbsFOp>(x), OLT, 0x1p-25F), x, whole);
  }

  Value tanh(Value x) {
    Value size = atMost(make<math::AbsFOp>(x), 10);
    Value e = scaledExpm1(add(size, size), 1);
    return apply<math::CopySignOp>(apply<DivFOp>(e, add(e, 2.0F)), x);
  }

  /// `e` and `m` for a positive finite `x = 2^e * m`, with `m` within a factor of root 2 of 1.
  std::pair<Value, Value> takeApart(Value x) {
    constexpr int64_t rootHalf = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
    Value isSubnormal = test(x, OLT, std::numeric_limits<float>::min());
    Value bits = with<SubIOp>(bitsOf(pick(isSubnormal, mul(x, 0x1p23F), x)), rootHalf);
    Value e = with<ShRSIOp>(bits, fractionBits);
    e = toFloat(select(isSubnormal, with<SubIOp>(e, fractionBits), e));
    return {e, fromBits(with<AddIOp>(with<AndIOp>(bits, fractionMask), rootHalf))};
  }

  /// `e * perDoubling + ln(m) * perNat`.
  Value log(Value x, float perDoubling, float perNat) {
    auto [e, m] = takeApart(x);
    Value f = sub(m, 1.0F);
    Value tail = polynomial(f, {0.08737418F, -0.14308682F, 0.14917235F, -0.16570203F, 0.1996214F,
                                -0.2500178F, 0.33333948F, -0.4999999F});
    Value nats = fma(mul(f, f), tail, f);
    return perDoubling == 1 ? fma(nats, perNat, e) : fma(e, perDoubling, mul(nats, perNat));
  }

  Value logSpecials(Value x, Value ordinary) {
    Value result = pick(test(x, OLT, infinity), ordinary, x);
    result = pick(test(x, OEQ, 0.0F), -infinity, result);
    return pick(test(x, OLT, 0.0F), notANumber, result);
  }

  /// A number with twice the bits of a float, as a sum.
  struct Precise {
    Value high, low;
  };

  Precise times(Precise x, Real factor) {
    Value scale = real(factor), high = mul(x.high, scale);
    return {high, fma(x.low, scale, fma(x.high, scale, make<NegFOp>(high)))};
  }

  /// By the series `ln m = 2 (s + s^3/3 + s^5/5 + ...)` in `s = (m - 1) / (m + 1)`.
  Precise preciseLog2(Value x) {
    constexpr float third = 1.0F / 3, thirdRest = 1.0 / 3 - third;
    constexpr float scale = 2 * log2e, scaleRest = 2 * std::numbers::log2e - scale;
    auto [e, m] = takeApart(x);
    Value above = sub(m, 1.0F), below = add(m, 1.0F), belowRest = sub(m, sub(below, 1.0F));
    Value reciprocal = apply<DivFOp>(1.0F, below), s = mul(above, reciprocal);
    Value minusS = make<NegFOp>(s);
    Value sRest = mul(fma(minusS, belowRest, fma(minusS, below, above)), reciprocal);
    Value square = fma(s, s, mul(add(s, s), sRest));
    Value tail = polynomial(square, {1.0F / 11, 1.0F / 9, 1.0F / 7, 1.0F / 5, thirdRest});
    tail = fma(square, third, mul(square, tail));
    Value sum = fma(s, tail, s), sumRest = fma(s, tail, sub(s, sum));
    Precise fraction = times({sum, add(sumRest, fma(sRest, tail, sRest))}, scale);
    Value high = add(e, fraction.high), lost = add(sub(e, high), fraction.high);
    return {high, add(lost, fma(sum, scaleRest, fraction.low))};
  }

  Value pow(Value x, Value y) {
    Value size = make<math::AbsFOp>(x);
    Precise logarithm = preciseLog2(size);
    logarithm.high = logSpecials(size, logarithm.high);
    Precise z = times(logarithm, y);
    Value isInRange = test(make<math::AbsFOp>(z.high), OLT, 256.0F);
    Value rest = select(isInRange, z.low, real(0.0F));
    // Taylor's series, two terms longer than the fit for `exp2`, leaves room for the error in `z`.
    Value result = exp2(z.high, [&](Value r) {
      return polynomial(add(r, rest), {1.5252734e-05F, 0.0001540353F, 0.0013333558F, 0.009618129F,
                                       0.05550411F, 0.2402265F, ln2, 1});
    });

    auto isWhole = [&](Value v) { return test(make<math::RoundEvenOp>(v), OEQ, v); };
    auto both = [&](Value a, Value b) { return make<AndIOp>(a, b); };
    Value hasWholePower = isWhole(y), isEven = isWhole(mul(y, 0.5F));
    result = pick(both(test(size, OEQ, 1.0F), hasWholePower), 1.0F, result);
    result = select(isEven, result, apply<math::CopySignOp>(result, x));
    // A power that is not whole has no sign: it is of a zero or an infinity, or else is not real.
    Value root = pick(both(test(x, OLT, 0.0F), test(size, OLT, infinity)), notANumber,
                      make<math::AbsFOp>(result));
    result = select(hasWholePower, result, root);
    Value isOne = test(x, OEQ, 1.0F);
    return pick(make<OrIOp>(isOne, test(y, OEQ, 0.0F)), 1.0F, result);
  }

  Value log1p(Value x) {
    Value sum = add(x, 1.0F);
    Value lost = apply<DivFOp>(sub(x, sub(sum, 1.0F)), sum);
    return apply<math::CopySignOp>(logSpecials(sum, add(log(sum, ln2, 1), lost)), x);
  }

  Value erf(Value x) {
    Value size = make<math::AbsFOp>(x);
    Value near = polynomial(mul(size, size), {-0.00056312163F, 0.004917484F, -0.026711227F,
                                              0.11280175F, -0.37612325F, 0.12837912F});
    near = fma(near, size, size);
    // From 1 to 4 this is the eighth root of 1 - erf.
    Value root = polynomial(sub(apply<MinNumFOp>(size, 4.0F), 1.0F),
                            {0.00014468515F, -0.0015477845F, 0.0027885244F, 0.01865537F,
                             -0.040449485F, -0.26177913F, 0.7935802F});
    for (int squarings = 0; squarings < 3; ++squarings)
      root = mul(root, root);
    Value far = sub(1.0F, root);
    return apply<math::CopySignOp>(pick(test(size, OGE, 1.0F), far, near), x);
  }

  /// The angle from 0 to pi/2 whose tangent is `z`, or where it `isSteep`, `1 / z`.
  Value acuteAngle(Value z, Value isSteep) {
    Value square = mul(z, z);
    Value tail = polynomial(square, {0.0029203598F, -0.01636652F, 0.043209426F, -0.075519934F,
                                     0.10665893F, -0.14211024F, 0.19993769F, -0.33333153F});
    Value angle = fma(mul(square, z), tail, z), complement = sub(pi / 2, angle);
    return pick(isSteep, complement, angle);
  }

  Value atan(Value x) {
    Value size = make<math::AbsFOp>(x);
    Value z = apply<MinNumFOp>(size, apply<DivFOp>(1.0F, size));
    return apply<math::CopySignOp>(acuteAngle(z, test(size, OGT, 1.0F)), x);
  }

  Value atan2(Value y, Value x) {
    Value rise = make<math::AbsFOp>(y), run = make<math::AbsFOp>(x);
    Value isSteep = test(rise, OGT, run), smaller = select(isSteep, run, rise);
    Value z = apply<DivFOp>(smaller, select(isSteep, rise, run));
    // Two zeros lie along the axis, and two infinities along the diagonal.
    Value isDiagonal = test(rise, OEQ, run);
    z = select(isDiagonal, pick(test(rise, OEQ, 0.0F), 0.0F, real(1.0F)), z);
    Value angle = acuteAngle(z, isSteep), supplement = sub(pi, angle);
    Value pointsLeft = compare(CmpIPredicate::slt, bitsOf(x), word(0));
    return apply<math::CopySignOp>(select(pointsLeft, supplement, angle), y);
  }

  /// The 96 bits of 1/pi that start at 2^-(e - 23), for the float `2^e * m` with `0 <= e < 128`.
  /// The bits before them would add only whole turns.
  SmallVector<Value> reciprocalPiFrom(Value e) {
    SmallVector<Value> words;
    for (int64_t bits : {0x00000051U, 0x7cc1b727U, 0x220a94feU, 0x13abe8faU, 0x9a6ee06dU,
                         0xb14acc9eU, 0x21c820ffU})
      words.push_back(word(bits));
    for (unsigned skipped : {2, 1}) {
      Value distance = with<AndIOp>(e, skipped * wordBits);
      Value skips = compare(CmpIPredicate::ne, distance, word(0));
      for (size_t at = 0; at + skipped < words.size(); ++at)
        words[at] = select(skips, words[at + skipped], words[at]);
      words.pop_back_n(skipped);
    }
    // A product with 2^amount has the word shifted up in its low half, and the spill in its high.
    Value one = word(1), scale = make<ShLIOp>(one, with<AndIOp>(e, wordBits - 1));
    for (size_t at = 0; at + 1 < words.size(); ++at)
      words[at] =
          make<MulAddOp>(words[at], scale, make<MulHighOp>(words[at + 1], scale, true), false);
    words.pop_back();
    return words;
  }

  /// `size / pi` modulo 2, for a size of at least 1: `high / 2^31 + low / 2^63` with `low` signed.
  std::pair<Value, Value> halfTurns(Value size) {
    Value bits = bitsOf(size);
    SmallVector<Value> window =
        reciprocalPiFrom(with<SubIOp>(with<ShRUIOp>(bits, fractionBits), exponentBias));
    Value m = with<OrIOp>(with<AndIOp>(bits, fractionMask), fractionMask + 1);
    Value spill = make<MulHighOp>(m, window[2], true), middle = make<MulIOp>(m, window[1]);
    Value low = make<AddIOp>(middle, spill);
    Value high = make<MulAddOp>(m, window[0], make<MulHighOp>(m, window[1], true), false);
    // The carry out of `low` and its sign together are the top two bits of their sum, rounded.
    Value carries =
        make<RoundShiftOp>(make<AverageOp>(middle, spill, true, false), word(wordBits - 1), true);
    return {make<AddIOp>(high, carries), low};
  }

  Value sine(Value x, bool isCosine) {
    constexpr int64_t quarterTurn = 1 << 30;
    Value size = make<math::AbsFOp>(x), isLarge = test(size, OGE, 1.0F);
    auto [high, low] = halfTurns(size);
    if (isCosine)
      high = with<AddIOp>(high, quarterTurn);
    Value lowPart = mul(toFloat(low), pi * 0x1p-63F);
    Value r = fma(toFloat(with<ShLIOp>(high, 1)), pi * 0x1p-32F, lowPart);
    r = pick(isLarge, r, isCosine ? sub(pi / 2, size) : size);
    Value square = mul(r, r);
    Value tail = polynomial(square, {2.606103e-06F, -0.00019809778F, 0.008333069F, -0.1666666F});
    Value value = fma(mul(square, r), tail, r);

    Value flips = with<AddIOp>(high, quarterTurn), none = word(0);
    flips = select(isLarge, flips, none);
    if (!isCosine)
      flips = make<XOrIOp>(flips, bitsOf(x));
    value = fromBits(make<XOrIOp>(with<AndIOp>(flips, signBit), bitsOf(value)));
    return pick(test(size, OEQ, infinity), notANumber, value);
  }

  Value smallPower(Value x, Value exponent) {
    APFloat number(0.0);
    double power = matchPattern(exponent, m_ConstantFloat(&number))
                       ? number.convertToDouble()
                       : constantOf(exponent).value_or(0);
    if (power != 2 && power != 3 && power != 4)
      return nullptr;
    Value square = mul(x, x);
    return power == 2 ? square : mul(square, power == 3 ? x : square);
  }
};

} // namespace

void expandMath(Operation *root) {
  for (Operation *op : leavesOf(root))
    if (isa<math::MathDialect>(op->getDialect()) && op->getResult(0).getType().isF32())
      if (Value expanded = Expansion(op).expand(op))
        op->getResult(0).replaceAllUsesWith(expanded);
}

} // namespace sluice::narrowing
