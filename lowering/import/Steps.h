// The steps of import, in the order that Import.cpp runs them.
//
// Affine ops are first taken apart into scf and memref ops, so that inlining and the folding of
// views need not care which values are valid dimensions and symbols. One step raises them again,
// together with everything that was never affine.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace sluice::importing {

class Ranges;

/// Refuses a function that is too large or too deeply nested.
mlir::LogicalResult checkSize(mlir::func::FuncOp function);

/// Structures all branches, inlines all calls and erases the other functions.
mlir::LogicalResult inlineCalls(mlir::func::FuncOp entry);

/// Leaves `affine.apply` as the only affine op, and `for`, `if` and `while` as the only scf ops.
void lowerToScf(mlir::func::FuncOp function);

/// Takes tensors and linalg to loops on memrefs, with as few temporaries as it can.
mlir::LogicalResult lowerTensorsAndLinalg(mlir::func::FuncOp function);

/// Turns each vector op into loops over its lanes.
mlir::LogicalResult lowerVectors(mlir::func::FuncOp function);

/// Folds constants and erases what has no effect. Loops are left as they are.
void simplify(mlir::func::FuncOp function);

/// Refuses an op or a type that the remaining steps do not know.
mlir::LogicalResult checkSupported(mlir::func::FuncOp function);

/// Gives each global one handle and a plain initial value, and erases the unused ones.
mlir::LogicalResult gatherGlobals(mlir::func::FuncOp function);

/// Leaves `arith.select` as the only op that chooses between memrefs at run time.
mlir::LogicalResult untangleMemrefs(mlir::func::FuncOp function);

/// Leaves `memref.dim` only on the dynamic dimensions of arguments, at the function's start.
void resolveSizes(mlir::func::FuncOp function);

/// Turns returned arrays into trailing arguments.
mlir::LogicalResult passResultsAsArguments(mlir::func::FuncOp function);

/// Makes integers signless, and `index` an i64 in memory and in results.
void normalizeTypes(mlir::func::FuncOp function);

/// Turns copies into loops, puts every access on a root and erases all views.
mlir::LogicalResult foldViews(mlir::func::FuncOp function);

/// Moves layout maps into subscripts, but for the strided layouts of arguments.
mlir::LogicalResult foldLayouts(mlir::func::FuncOp function);

/// Turns a hand-written schedule into buffers, transfers and waits.
mlir::LogicalResult importSchedule(mlir::func::FuncOp function);

/// Moves one-element allocas into the loops that they serve, and forwards their only stores.
void simplifyCells(mlir::func::FuncOp function);

/// Computes from its counter each integer that a loop carries and steps by a fixed amount.
void solveInductions(mlir::func::FuncOp function);

/// Makes loops, conditions and accesses affine where that keeps their meaning.
void raiseToAffine(mlir::func::FuncOp function, Ranges &ranges);

/// Moves `index` arithmetic that may not fit in 32 bits to i64.
void widenIndices(mlir::func::FuncOp function, Ranges &ranges);

/// Refuses arrays that DRAM cannot hold.
mlir::LogicalResult checkArraySizes(mlir::func::FuncOp function, int64_t dramBytes);

/// Refuses an access that is sure to run and to leave its array.
mlir::LogicalResult checkBounds(mlir::func::FuncOp function, Ranges &ranges);

} // namespace sluice::importing
