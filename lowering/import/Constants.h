// Work on constant tensors that is done at compile time.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sluice::importing {

/// A dense, sparse or resource constant's elements. Null where they were elided.
mlir::DenseElementsAttr denseValueOf(mlir::Attribute value);

/// Makes every constant tensor dense, and computes the elementwise generics of such tensors.
void foldConstantTensors(mlir::func::FuncOp function);

/// Moves an integer convolution's input zero point into its bias:
/// `sum((x - z) * w) + b` is `sum(x * w) + (b - z * sum(w))`, also where it wraps.
void foldZeroPoints(mlir::func::FuncOp function);

/// Transposes the constant operands of reductions, so that neighbouring results use neighbouring
/// constants: in weights, the output channel becomes the last dimension.
void layOutWeights(mlir::func::FuncOp function);

} // namespace sluice::importing
