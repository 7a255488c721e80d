#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Rewrites scalar arithmetic into ops that one vector instruction performs, on the narrowest
/// types. Integers keep their values, and floats change only as docs/arithmetic.md allows.
mlir::LogicalResult narrow(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
