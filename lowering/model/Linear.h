// Integer linear forms over numbered variables.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace sluice {

using Var = int;

class Linear {
public:
  struct Term {
    Var var;
    int64_t coefficient;
    auto operator<=>(const Term &) const = default;
  };

  Linear(int64_t constant = 0) : constant(constant) {}
  static Linear of(Var var, int64_t coefficient = 1);

  int64_t coefficient(Var var) const;
  bool isConstant() const { return terms.empty(); }
  bool uses(llvm::function_ref<bool(Var)> matches) const;
  Linear withoutConstant() const;
  Linear substitute(Var var, const Linear &value) const;
  /// Replaces every variable at once.
  Linear map(llvm::function_ref<Linear(Var)> valueOf) const;

  /// Adds `factor * other`.
  Linear &add(const Linear &other, int64_t factor);
  Linear &operator+=(const Linear &other) { return add(other, 1); }
  friend Linear operator+(Linear left, const Linear &right) { return left.add(right, 1); }
  friend Linear operator-(Linear left, const Linear &right) { return left.add(right, -1); }
  friend Linear operator*(const Linear &left, int64_t factor) { return Linear().add(left, factor); }
  Linear operator-() const { return *this * -1; }

  bool operator==(const Linear &) const = default;
  bool operator<(const Linear &other) const {
    return terms == other.terms ? constant < other.constant : terms < other.terms;
  }

  llvm::SmallVector<Term, 4> terms; ///< Sorted by variable, with no zero coefficient.
  int64_t constant;
};

/// The points where every form is zero or more.
using System = std::vector<Linear>;

inline void append(System &system, const System &more) {
  system.insert(system.end(), more.begin(), more.end());
}
inline void requireZero(System &system, const Linear &form) {
  system.push_back(form);
  system.push_back(-form);
}

/// `floor(numerator / divisor)`, with a positive divisor.
struct Quotient {
  Linear numerator;
  int64_t divisor = 1;

  bool operator==(const Quotient &) const = default;
  /// Requires that `value` equals this quotient.
  void constrain(System &system, const Linear &value) const {
    system.push_back(numerator - value * divisor);
    system.push_back(value * divisor + (divisor - 1) - numerator);
  }
};

/// Whether its numbers fit 32 bits, so that one product of them cannot overflow.
inline bool isSmall(const Linear &form) {
  auto fits = [](int64_t number) { return number >= INT32_MIN && number <= INT32_MAX; };
  return fits(form.constant) && std::ranges::all_of(form.terms, fits, &Linear::Term::coefficient);
}
inline bool isSmall(const Quotient &value) {
  return isSmall(value.divisor) && isSmall(value.numerator);
}

/// The integers from `low` to `high`. An end at or beyond `infinity` is open.
struct Range {
  static constexpr int64_t infinity = int64_t{1} << 60;
  int64_t low = -infinity, high = infinity;

  static Range none() { return {infinity, -infinity}; }
  bool operator==(const Range &) const = default;
  bool isEmpty() const { return low > high; }
  bool hasLow() const { return low > -infinity; }
  bool hasHigh() const { return high < infinity; }
  bool isBounded() const { return hasLow() && hasHigh(); }
  int64_t size() const { return isEmpty() ? 0 : high - low + 1; }
  Range hull(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Range meet(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  /// The values of `x + factor * y` for x here and y in `other`.
  Range plus(Range other, int64_t factor) const;
};

} // namespace sluice
