// Integer values during the verifier's run of a kernel.
#pragma once

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"

#include <array>
#include <optional>

namespace sluice::verifying {

/// A constant plus multiples of counters. A counter stands for all iterations of a loop at once.
struct Linear {
  static constexpr unsigned mostCounters = 10;

  int64_t constant = 0;
  std::array<int32_t, mostCounters> factors{};

  bool isConstant() const { return factors == decltype(factors){}; }
};

/// Empty where only the real run can tell.
using Number = std::optional<Linear>;

inline std::optional<int64_t> constantOf(const Number &number) {
  return number && number->isConstant() ? std::optional(number->constant) : std::nullopt;
}

class Evaluator {
public:
  Number operator[](mlir::Value value) const;
  void set(mlir::Value value, const Number &number);

  /// Computes the result of an arith or affine op on integers.
  Number evaluate(mlir::Operation *op);
  Number evaluate(mlir::AffineExpr expr, unsigned dimCount, mlir::ValueRange operands);
  /// The least, or the greatest, of a map's results.
  Number extreme(mlir::AffineMap map, mlir::ValueRange operands, bool isLeast);

  /// `a + b * factor`, which is unknown where it leaves 32 bits.
  static Number addScaled(const Number &a, const Number &b, int64_t factor);
  /// Whether a number is at least zero in all iterations, or in none.
  std::optional<bool> isNonNegative(const Number &number);
  /// The least and the greatest value, both of which some iteration takes.
  std::pair<int64_t, int64_t> range(const Linear &number) const;

  /// How many values each counter in use takes, from zero up.
  llvm::SmallVector<int64_t> counts;
  /// The counters on which some result depended in a way that is not linear.
  std::array<bool, Linear::mostCounters> wasLost{};
  /// Records that nothing could be concluded from a number.
  std::nullopt_t lose(const Number &number);

private:
  Number multiply(const Number &a, const Number &b);
  Number pick(const Number &a, const Number &b, bool isLeast);
  Number compare(mlir::Operation *op, const Number &a, const Number &b);
  Number evaluateBinary(mlir::Operation *op, const Number &a, const Number &b);

  llvm::DenseMap<mlir::Value, Number> values;
};

} // namespace sluice::verifying
