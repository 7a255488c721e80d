#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Rewrites each nest that is marked with a vector loop to register-tiled vector code, and unrolls
/// and schedules the innermost scalar loops.
mlir::LogicalResult vectorize(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
