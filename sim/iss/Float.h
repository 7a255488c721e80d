// IEEE 754 binary32 as RISC-V defines it: five rounding modes, flags and the canonical NaN.
//
// The host's binary64 holds a product exactly, and a quotient or root closely enough that a second
// rounding is harmless. A sum is rounded to odd first. The last rounding is done on the bits.
#pragma once

#include <bit>
#include <cstdint>

namespace sluice::iss {

enum class Rounding : uint8_t { NearestEven, TowardZero, Down, Up, NearestAway };

constexpr uint32_t signBit = 0x8000'0000;

/// Operands and results are bit patterns.
class FloatUnit {
public:
  enum Flag : uint32_t { Inexact = 1, Underflow = 2, Overflow = 4, DivideByZero = 8, Invalid = 16 };

  Rounding rounding = Rounding::NearestEven;
  uint32_t flags = 0;

  uint32_t add(uint32_t a, uint32_t b) {
    uint32_t result = 0;
    return quickSum(widen(a), widen(b), result) ? result : generalMultiplyAdd(a, one, b);
  }
  uint32_t subtract(uint32_t a, uint32_t b) { return add(a, b ^ signBit); }
  uint32_t multiplyAdd(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result = 0;
    return quickSum(widen(a) * widen(b), widen(c), result) ? result : generalMultiplyAdd(a, b, c);
  }
  uint32_t multiply(uint32_t a, uint32_t b) { return narrow(widen(a) * widen(b), a, b); }
  uint32_t divide(uint32_t a, uint32_t b);
  uint32_t squareRoot(uint32_t a);
  uint32_t reciprocalEstimate(uint32_t a);
  uint32_t reciprocalRootEstimate(uint32_t a);

  uint32_t minimum(uint32_t a, uint32_t b) {
    return eitherIsNan(a, b) ? preferNumber(a, b) : rank(a) < rank(b) ? a : b;
  }
  uint32_t maximum(uint32_t a, uint32_t b) {
    return eitherIsNan(a, b) ? preferNumber(a, b) : rank(a) < rank(b) ? b : a;
  }
  bool equal(uint32_t a, uint32_t b) {
    flags |= isSignalling(a) || isSignalling(b) ? Invalid : 0;
    return value(a) == value(b);
  }
  bool less(uint32_t a, uint32_t b) {
    flags |= eitherIsNan(a, b) ? Invalid : 0;
    return value(a) < value(b);
  }
  bool lessOrEqual(uint32_t a, uint32_t b) {
    flags |= eitherIsNan(a, b) ? Invalid : 0;
    return value(a) <= value(b);
  }

  uint32_t fromInteger(int64_t integer) { return narrow(double(integer), 0, 0); }
  /// Converts to `T`, saturating.
  template <typename T>
  uint32_t toInteger(uint32_t a, Rounding mode) {
    constexpr bool isSigned = T(-1) < 0;
    constexpr int64_t limit = int64_t{1} << (8 * sizeof(T) - isSigned);
    return toRange(a, isSigned ? -limit : 0, limit - 1, mode);
  }
  template <typename T>
  uint32_t toInteger(uint32_t a) {
    return toInteger<T>(a, rounding);
  }

  static uint32_t classify(uint32_t a);
  static uint32_t withSign(uint32_t a, uint32_t sign) { return (a & ~signBit) | (sign & signBit); }

private:
  static constexpr uint32_t one = 0x3f80'0000, infinity = 0x7f80'0000, canonicalNan = 0x7fc0'0000;
  /// The bits of a binary64 significand that binary32 drops.
  static constexpr uint64_t droppedBits = (uint64_t{1} << 29) - 1;

  static float value(uint32_t a) { return std::bit_cast<float>(a); }
  static double widen(uint32_t a) { return value(a); }
  static bool isNan(uint32_t a) { return (a & ~signBit) > infinity; }
  static bool eitherIsNan(uint32_t a, uint32_t b) { return isNan(a) || isNan(b); }
  static bool isSignalling(uint32_t a) { return isNan(a) && !(a & 0x40'0000); }
  /// Orders numbers, with -0 below +0.
  static uint32_t rank(uint32_t a) { return a & signBit ? ~a : a | signBit; }
  /// What `sum = x + y` lost (Knuth's two-sum).
  static double sumError(double x, double y, double sum) {
    double yPart = sum - x;
    return (x - (sum - yPart)) + (y - yPart);
  }

  /// Whether the host's own conversion of `x` is right and raises at most the inexact flag.
  bool hostCanRound(double x) const {
    uint64_t doubled = std::bit_cast<uint64_t>(x) << 1;
    return rounding == Rounding::NearestEven && ((doubled >> 53) - (1023 - 126) < 253 || !doubled);
  }
  uint32_t roundOnHost(double x) {
    flags |= (std::bit_cast<uint64_t>(x) & droppedBits) != 0;
    return std::bit_cast<uint32_t>(float(x));
  }
  bool quickSum(double x, double y, uint32_t &result) {
    double sum = x + y;
    // What the first rounding lost matters only if it landed on a binary32 value or on a tie.
    bool onBoundary = !(std::bit_cast<uint64_t>(sum) & droppedBits >> 1);
    if (!hostCanRound(sum) || (onBoundary && sumError(x, y, sum) != 0)) [[unlikely]]
      return false;
    result = roundOnHost(sum);
    return true;
  }
  /// Rounds `x`, the result of an operation on `a` and `b`.
  uint32_t narrow(double x, uint32_t a, uint32_t b) {
    return hostCanRound(x) ? roundOnHost(x) : generalNarrow(x, a, b);
  }

  uint32_t generalNarrow(double x, uint32_t a, uint32_t b);
  uint32_t generalMultiplyAdd(uint32_t a, uint32_t b, uint32_t c);
  uint32_t overflow(uint32_t sign);
  uint32_t preferNumber(uint32_t a, uint32_t b);
  uint32_t toRange(uint32_t a, int64_t lowest, int64_t highest, Rounding mode);
};

} // namespace sluice::iss
