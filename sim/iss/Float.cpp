#include "sim/iss/Float.h"

#include <algorithm>
#include <cmath>

namespace sluice::iss {
namespace {

constexpr uint32_t fractionMask = 0x7f'ffff;

/// The magnitude `significand / 2^shift`, rounded. `shift` is 1 to 63.
uint64_t shiftAndRound(uint64_t significand, int shift, bool negative, Rounding mode) {
  uint64_t kept = significand >> shift;
  uint64_t rest = significand - (kept << shift), half = uint64_t{1} << (shift - 1);
  switch (mode) {
  case Rounding::NearestEven:
    return kept + (rest + (kept & 1) > half);
  case Rounding::Down:
    return kept + (rest && negative);
  case Rounding::Up:
    return kept + (rest && !negative);
  case Rounding::NearestAway:
    return kept + (rest >= half);
  case Rounding::TowardZero:
    break;
  }
  return kept;
}

/// A finite, non-zero binary64 as `significand * 2^(exponent - 52)`.
struct Unpacked {
  explicit Unpacked(double x) {
    auto bits = std::bit_cast<uint64_t>(x);
    constexpr uint64_t leadingOne = uint64_t{1} << 52;
    negative = bits >> 63;
    exponent = int(bits >> 52 & 0x7ff) - 1023;
    significand = (bits & (leadingOne - 1)) | leadingOne;
  }

  /// The middle of the interval of [1, 2) that the first `bits` bits of the fraction select.
  double intervalMiddle(int bits) const {
    return std::ldexp(double(significand >> (52 - bits)) + 0.5, -bits);
  }

  bool negative;
  int exponent;
  uint64_t significand;
};

/// The significand, with its leading one at bit 23, nearest to `x` among those of 7 fraction bits.
/// At an interval's middle this gives the specification's tables for both estimates.
uint32_t sevenBitSignificand(double x) { return uint32_t(std::lround(x * 128)) << 16; }

} // namespace

uint32_t FloatUnit::overflow(uint32_t sign) {
  flags |= Overflow | Inexact;
  bool inward =
      rounding == Rounding::TowardZero || rounding == (sign ? Rounding::Up : Rounding::Down);
  return sign | (infinity - inward);
}

uint32_t FloatUnit::generalNarrow(double x, uint32_t a, uint32_t b) {
  if (std::isnan(x)) {
    if (isSignalling(a) || isSignalling(b) || !eitherIsNan(a, b))
      flags |= Invalid;
    return canonicalNan;
  }
  if (x == 0 || std::isinf(x))
    return std::bit_cast<uint32_t>(float(x));

  auto [negative, exponent, significand] = Unpacked(x);
  int shift = std::min(29 + std::max(0, -126 - exponent), 63);
  // Adding the leading one to the exponent field also handles a carry out of the significand.
  uint64_t magnitude = (uint64_t(std::max(0, exponent + 126)) << 23) +
                       shiftAndRound(significand, shift, negative, rounding);
  uint32_t sign = negative ? signBit : 0;
  if (magnitude >= infinity)
    return overflow(sign);
  if (significand << (64 - shift)) {
    // RISC-V detects tininess after rounding, as if the exponent had no bound.
    int carry = int(shiftAndRound(significand, 29, negative, rounding) >> 24);
    flags |= exponent + carry < -126 ? Underflow | Inexact : Inexact;
  }
  return sign | uint32_t(magnitude);
}

uint32_t FloatUnit::generalMultiplyAdd(uint32_t a, uint32_t b, uint32_t c) {
  double product = widen(a) * widen(b), addend = widen(c), sum = product + addend;
  if (std::isnan(product)) {
    flags |= isSignalling(c) ? Invalid : 0;
    return generalNarrow(product, a, b);
  }
  if (sum == 0 && rounding == Rounding::Down)
    return std::signbit(product) || std::signbit(addend) ? signBit : 0;
  if (std::isfinite(sum)) {
    double error = sumError(product, addend, sum);
    auto bits = std::bit_cast<uint64_t>(sum);
    if (error != 0)
      sum = std::bit_cast<double>((bits - ((error < 0) != (sum < 0))) | 1);
  }
  return generalNarrow(sum, c, c);
}

uint32_t FloatUnit::divide(uint32_t a, uint32_t b) {
  if (value(b) == 0 && value(a) != 0 && std::isfinite(value(a)))
    flags |= DivideByZero;
  return narrow(widen(a) / widen(b), a, b);
}

uint32_t FloatUnit::squareRoot(uint32_t a) { return narrow(std::sqrt(widen(a)), a, a); }

uint32_t FloatUnit::reciprocalEstimate(uint32_t a) {
  if (value(a) == 0 || !std::isfinite(value(a)))
    return divide(one, a);
  Unpacked input(widen(a));
  int exponent = 126 - input.exponent;
  if (exponent > 254)
    return overflow(a & signBit);
  uint32_t significand = sevenBitSignificand(2 / input.intervalMiddle(7));
  if (exponent < 1)
    return (a & signBit) | significand >> (1 - exponent);
  return (a & signBit) | exponent << 23 | (significand & fractionMask);
}

uint32_t FloatUnit::reciprocalRootEstimate(uint32_t a) {
  if (!(value(a) > 0) || a == infinity)
    return divide(one, squareRoot(a));
  Unpacked input(widen(a));
  double reduced = input.intervalMiddle(6) * (input.exponent & 1 ? 2 : 1);
  uint32_t significand = sevenBitSignificand(2 / std::sqrt(reduced));
  return (253 - input.exponent) / 2 << 23 | (significand & fractionMask);
}

uint32_t FloatUnit::preferNumber(uint32_t a, uint32_t b) {
  flags |= isSignalling(a) || isSignalling(b) ? Invalid : 0;
  return !isNan(a) ? a : !isNan(b) ? b : canonicalNan;
}

uint32_t FloatUnit::toRange(uint32_t a, int64_t lowest, int64_t highest, Rounding mode) {
  if (value(a) == 0)
    return 0;
  auto [negative, exponent, significand] = Unpacked(widen(a));
  if (exponent < 32) {
    int shift = std::min(52 - exponent, 63);
    auto magnitude = int64_t(shiftAndRound(significand, shift, negative, mode));
    int64_t integer = negative ? -magnitude : magnitude;
    if (integer >= lowest && integer <= highest) {
      flags |= significand << (64 - shift) ? Inexact : 0;
      return uint32_t(integer);
    }
  }
  flags |= Invalid;
  return uint32_t(negative && !isNan(a) ? lowest : highest);
}

uint32_t FloatUnit::classify(uint32_t a) {
  if (isNan(a))
    return isSignalling(a) ? 1 << 8 : 1 << 9;
  uint32_t magnitude = a & ~signBit;
  unsigned kind = (magnitude > 0) + (magnitude > fractionMask) + (magnitude == infinity);
  return 1 << (a & signBit ? 3 - kind : 4 + kind);
}

} // namespace sluice::iss
