#pragma once

#include "mlir/IR/Operation.h"

#include "llvm/ADT/DenseSet.h"

namespace sluice {

/// Starts each step's first fetches of constant arrays under the compute of the step before, where
/// the scratchpad has room for both. Only transfers into `generated` buffers move.
void prefetchAcrossSteps(mlir::Block &body, const llvm::DenseSet<mlir::Value> &generated,
                         int64_t capacity);

} // namespace sluice
