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

inline double widen(uint32_t a) { return std::bit_cast<float>(a); }

/// What `sum = x + y` lost (Knuth's two-sum).
inline double sumError(double x, double y, double sum) {
  double yPart = sum - x;
  return (x - (sum - yPart)) + (y - yPart);
}

/// The usual case without a branch, so that loops over it vectorize: rounding to nearest even, with
/// a normal or zero result. It sets `failed` on anything else.
struct QuickFloatUnit {
  uint32_t failed = 0, inexact = 0;

  uint32_t add(uint32_t a, uint32_t b) { return sum(widen(a), widen(b)); }
  uint32_t subtract(uint32_t a, uint32_t b) { return add(a, b ^ signBit); }
  uint32_t multiply(uint32_t a, uint32_t b) { return narrow(widen(a) * widen(b)); }
  uint32_t multiplyAdd(uint32_t a, uint32_t b, uint32_t c) {
    return sum(widen(a) * widen(b), widen(c));
  }

  uint32_t narrow(double x) {
    constexpr uint32_t aboveSmallest = 0x0080'0001, infinity = 0x7f80'0000;
    auto result = std::bit_cast<uint32_t>(float(x));
    failed |= uint32_t((result & ~signBit) - aboveSmallest >= infinity - aboveSmallest) & (x != 0);
    inexact |= dropped(x);
    return result;
  }

private:
  /// The bits of the significand that binary32 has no room for, at the top of a word.
  static uint32_t dropped(double x) { return uint32_t(std::bit_cast<uint64_t>(x)) << 3; }

  uint32_t sum(double x, double y) {
    double rounded = x + y;
    uint32_t lost = sumError(x, y, rounded) != 0;
    // Rounding twice goes wrong only where the first rounding made a tie.
    failed |= lost & (dropped(rounded) == signBit);
    inexact |= lost;
    return narrow(rounded);
  }
};

/// Operands and results are bit patterns.
class FloatUnit {
public:
  enum Flag : uint32_t { Inexact = 1, Underflow = 2, Overflow = 4, DivideByZero = 8, Invalid = 16 };

  Rounding rounding = Rounding::NearestEven;
  uint32_t flags = 0;

  uint32_t add(uint32_t a, uint32_t b) {
    QuickFloatUnit quick;
    uint32_t result = quick.add(a, b);
    return accept(quick) ? result : generalMultiplyAdd(a, one, b);
  }
  uint32_t subtract(uint32_t a, uint32_t b) { return add(a, b ^ signBit); }
  uint32_t multiplyAdd(uint32_t a, uint32_t b, uint32_t c) {
    QuickFloatUnit quick;
    uint32_t result = quick.multiplyAdd(a, b, c);
    return accept(quick) ? result : generalMultiplyAdd(a, b, c);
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

  /// Whether the result of `quick` stands, in which case its flag is taken over.
  bool accept(const QuickFloatUnit &quick) {
    bool stands = rounding == Rounding::NearestEven && !quick.failed;
    flags |= stands && quick.inexact ? Inexact : 0;
    return stands;
  }

  static uint32_t classify(uint32_t a);
  static uint32_t withSign(uint32_t a, uint32_t sign) { return (a & ~signBit) | (sign & signBit); }

private:
  static constexpr uint32_t one = 0x3f80'0000, infinity = 0x7f80'0000, canonicalNan = 0x7fc0'0000;

  static float value(uint32_t a) { return std::bit_cast<float>(a); }
  static bool isNan(uint32_t a) { return (a & ~signBit) > infinity; }
  static bool eitherIsNan(uint32_t a, uint32_t b) { return isNan(a) || isNan(b); }
  static bool isSignalling(uint32_t a) { return isNan(a) && !(a & 0x40'0000); }
  /// Orders numbers, with -0 below +0.
  static uint32_t rank(uint32_t a) { return a & signBit ? ~a : a | signBit; }

  /// Rounds `x`, the result of an operation on `a` and `b`.
  uint32_t narrow(double x, uint32_t a, uint32_t b) {
    QuickFloatUnit quick;
    uint32_t result = quick.narrow(x);
    return accept(quick) ? result : generalNarrow(x, a, b);
  }

  uint32_t generalNarrow(double x, uint32_t a, uint32_t b);
  uint32_t generalMultiplyAdd(uint32_t a, uint32_t b, uint32_t c);
  uint32_t overflow(uint32_t sign);
  uint32_t preferNumber(uint32_t a, uint32_t b);
  uint32_t toRange(uint32_t a, int64_t lowest, int64_t highest, Rounding mode);
};

} // namespace sluice::iss
