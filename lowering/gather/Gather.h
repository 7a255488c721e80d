#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Where data chooses which part of a large array is read, first copies that part to a temporary,
/// by a fetch. The rest of the kernel then has affine subscripts.
mlir::LogicalResult gatherLookups(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
