// The two halves of lowerTensorsToMemrefs, so that import can optimise between them.
#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

bool hasTensors(mlir::Operation *root);

/// Takes TOSA, and the linalg ops that stand for several, to plain linalg on tensors.
mlir::LogicalResult lowerToLinalg(mlir::ModuleOp module);

mlir::LogicalResult bufferize(mlir::ModuleOp module);

} // namespace sluice
