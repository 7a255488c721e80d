#pragma once

#include "dialects/Dialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#define GET_OP_CLASSES
#include "dialects/ScalarOps.h.inc"

namespace sluice {

/// Replaces each op of this family under `root` with the arith and math ops that define it.
void expandScalarOps(mlir::Operation *root);

} // namespace sluice
