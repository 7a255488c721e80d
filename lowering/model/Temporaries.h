// Creating and widening `sluice.temporary` arrays.
#pragma once

#include "mlir/IR/Operation.h"

namespace sluice {

/// The induction variables of the region's loops around `block`, outermost first.
llvm::SmallVector<mlir::Value> countersAround(mlir::Block *block);

/// A temporary, placed before `region`, with `privateRank` private dimensions and then `shape`.
mlir::Value createTemporary(mlir::Operation *region, mlir::Location at, unsigned privateRank,
                            mlir::Type element, llvm::ArrayRef<int64_t> shape = {});

/// Replaces `array`, whose first `oldRank` dimensions are private, by a temporary that is private
/// to `counters`. Erases the op that defined it.
void makePrivate(mlir::Operation *region, mlir::Value array, unsigned oldRank,
                 mlir::ValueRange counters);

} // namespace sluice
