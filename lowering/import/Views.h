// Seeing through ops that give another view of the same array.
#pragma once

#include "lowering/import/Build.h"

namespace sluice::importing {

/// The memref that `value` is a view of, or null.
mlir::Value viewedBy(mlir::Value value);

/// The memref under all views.
mlir::Value rootOf(mlir::Value value);

/// A size of a memref, in terms of the sizes of roots and the operands of views.
mlir::Value sizeOf(Build &build, mlir::Value memref, unsigned dim);
Values sizesOf(Build &build, mlir::Value memref);

/// Replaces a memref operand and the subscripts that follow it.
void redirect(mlir::OpOperand &memref, mlir::Value to, mlir::ValueRange indices);
Values subscriptsOf(mlir::OpOperand &memref);

} // namespace sluice::importing
