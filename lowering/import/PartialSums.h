#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sluice::importing {

/// Sums the products of bytes and constant byte weights in short runs of 16 bits, where the weights
/// show that no run can overflow. Those run on twice as many lanes, and widen no weight.
/// It works on the loops of `tensor.extract` that reductions become.
void shortenPartialSums(mlir::func::FuncOp function);

} // namespace sluice::importing
