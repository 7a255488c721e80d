#pragma once

#include "mlir/IR/Operation.h"

namespace sluice {

struct ExportOptions {
  unsigned fastSpace = 1, tagSpace = 0;
  bool usesDma = true;
};

/// Turns buffers into allocations, and transfers into blocking DMA or loops. Drops Sluice's marks.
/// The transfers must be as the copy stage makes them for a plan without rewrites.
void exportToUpstream(mlir::Operation *function, const ExportOptions &options);

/// Gives each memref type in `root` the space that `newSpace` returns for its old one.
void renumberSpaces(mlir::Operation *root, llvm::function_ref<int64_t(int64_t)> newSpace);

/// While Sluice works on a function, the user's memory spaces other than 0 are raised by this, so
/// that none of them is taken for the scratchpad or for tag memory.
constexpr int64_t userSpaceOffset = 1000;

} // namespace sluice
