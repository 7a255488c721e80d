// The values that each integer can take.
#pragma once

#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace sluice::narrowing {

/// The widths of integer lanes.
constexpr unsigned laneWidths[] = {8, 16, 32};

/// Upstream's rules for each op, with the counters of loops, the sums that they carry and the
/// contents of constant arrays as starting points. Ops made later are analysed when asked about.
class Ranges {
public:
  explicit Ranges(mlir::Operation *root);

  mlir::ConstantIntRanges of(mlir::Value value);
  /// As a signed number of at most 64 bits.
  int64_t least(mlir::Value value) { return of(value).smin().getSExtValue(); }
  int64_t most(mlir::Value value) { return of(value).smax().getSExtValue(); }

  /// Whether extending the low `bits` of `value` gives it back.
  bool fits(mlir::Value value, unsigned bits, bool isSigned);
  /// The narrowest lane that all of `values` fit in that way, or else the width of their type.
  unsigned laneFor(mlir::ValueRange values, bool isSigned);

  /// `to` equals `from`, and takes over its uses.
  void replace(mlir::Value from, mlir::Value to);
  void assume(mlir::Value value, const mlir::ConstantIntRanges &range);
  void forget(mlir::Value value) { known.erase(value); }
  void eraseDeadOps(mlir::Operation *root);

private:
  /// Bounds on how much a value has changed.
  struct Growth {
    int64_t least = 0, most = 0;
  };

  void analyse(mlir::Operation *root);
  void infer(mlir::Operation *op);
  void inferLoad(mlir::Operation *load, mlir::Value memref);
  void inferLoop(mlir::Operation *loop);
  void measureGrowth(mlir::Operation *loop);
  void noteReplacements(mlir::Operation *loop);
  std::optional<Growth> growthFrom(mlir::Value start, mlir::Value value);

  llvm::DenseMap<mlir::Value, mlir::ConstantIntRanges> known;
  llvm::DenseMap<mlir::Value, Growth> growths; ///< Of carried values, from where they started.
  /// For a carried value that is either kept or replaced: what may replace it.
  llvm::DenseMap<mlir::Value, mlir::ConstantIntRanges> replacements;
  llvm::DenseMap<mlir::Operation *, mlir::ConstantIntRanges> constantArrays;
};

} // namespace sluice::narrowing
