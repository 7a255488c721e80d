#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Replaces each planned region by tile loops with scratchpad buffers and blocking transfers.
mlir::LogicalResult generateCopies(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
