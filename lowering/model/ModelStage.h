#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Rewrites the kernel to regions of affine loops around statements that meet only in memory.
mlir::LogicalResult runModel(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
