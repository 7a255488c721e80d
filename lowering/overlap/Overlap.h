#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Gives each buffer the slots that the plan allows it, fetches the next tile while this one is
/// computed, and lets write-backs finish under later tiles.
mlir::LogicalResult overlapTransfers(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
