// Which values an integer may take, with `index` 64 bits wide.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/AffineExpr.h"

#include <limits>

namespace sluice::importing {

/// Signed values, both ends included. Everything, as constructed.
struct Interval {
  int64_t low = std::numeric_limits<int64_t>::min(), high = std::numeric_limits<int64_t>::max();

  static Interval ofBits(unsigned bits) { return {llvm::minIntN(bits), llvm::maxIntN(bits)}; }
  static Interval ofType(mlir::Type type);
  bool contains(Interval other) const { return low <= other.low && other.high <= high; }
  bool fitsIndex() const { return ofBits(32).contains(*this); }
};

class Ranges {
public:
  explicit Ranges(int64_t dramBytes) : dramBytes(dramBytes) {}

  Interval of(mlir::Value value);
  Interval of(mlir::AffineExpr expr, mlir::ValueRange dims, mlir::ValueRange symbols);

  /// The magnitude that each integer argument, by its position, is assumed not to exceed.
  llvm::SmallDenseMap<unsigned, int64_t> argumentLimits;
  /// Writes those assumptions on the function, for its callers to keep.
  void recordLimits(mlir::func::FuncOp function) const;

private:
  Interval lookUp(mlir::Value value);
  Interval compute(mlir::Value value);
  Interval ofArgument(mlir::BlockArgument argument);
  Interval ofResult(mlir::OpResult result);
  Interval evaluate(mlir::AffineExpr expr, mlir::ValueRange dims, mlir::ValueRange symbols);
  Interval evaluate(mlir::AffineMap map, unsigned result, mlir::ValueRange operands);

  int64_t dramBytes;
  /// Kept for one query only, because the IR changes between queries.
  llvm::DenseMap<mlir::Value, Interval> known;
  unsigned depth = 0;
};

} // namespace sluice::importing
