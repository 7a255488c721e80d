// Removing the temporaries between linalg ops on tensors.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sluice::importing {

/// Makes each layer one generic: its start value, its reduction and the elementwise ops after it.
/// The result of a layer that is then padded is built inside the padded tensor.
void fuseTensorOps(mlir::func::FuncOp function);

} // namespace sluice::importing
