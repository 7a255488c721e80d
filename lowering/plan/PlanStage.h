#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Records a plan on each region that has none, and checks every plan. Changes no other IR.
mlir::LogicalResult plan(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
