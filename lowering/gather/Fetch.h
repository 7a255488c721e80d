// A fetch copies a box of an array that is never written. It is a load with `mark::fetch` and a
// store, in one `scf.for` for each size above 1, until the vectorize stage makes it a transfer.
#pragma once

#include "target/Target.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace sluice {

/// Copies the box of `sizes` at `corner` to the last dimensions of `to`, at `row`.
void createFetch(mlir::ImplicitLocOpBuilder &builder, mlir::Value from, mlir::ValueRange corner,
                 llvm::ArrayRef<int64_t> sizes, mlir::Value to, mlir::ValueRange row);

/// The load of the first fetch under `op`, or null.
mlir::memref::LoadOp findFetch(mlir::Operation *op);
llvm::ArrayRef<int64_t> sizesOfFetch(mlir::memref::LoadOp fetch);

/// From the start of one such transfer to the start of the next.
double fetchCycles(llvm::ArrayRef<int64_t> sizes, mlir::Type element, const Target &target);

/// Makes a transfer of each fetch under `root` that goes to the scratchpad. Those of one loop are
/// all in flight together.
void startFetches(mlir::Operation *root);

} // namespace sluice
