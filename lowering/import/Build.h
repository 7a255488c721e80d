// Small pieces of IR that several steps of import build.
#pragma once

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sluice::importing {

using Values = llvm::SmallVector<mlir::Value>;

/// Inserts before an op, at that op's source location. Everything that can fold does.
class Build : public mlir::ImplicitLocOpBuilder {
public:
  explicit Build(mlir::Operation *before) : ImplicitLocOpBuilder(before->getLoc(), before) {}

  mlir::Value index(int64_t value);
  mlir::Value index(mlir::OpFoldResult value);
  Values indices(llvm::ArrayRef<int64_t> values);
  mlir::Value add(mlir::Value a, mlir::Value b);
  mlir::Value multiply(mlir::Value a, mlir::Value b);
  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value a, mlir::Value b);
  /// Extends with the sign, truncates or casts between integers and `index`.
  mlir::Value convert(mlir::Value value, mlir::Type type);
  /// One value for each result of the map.
  Values apply(mlir::AffineMap map, mlir::ValueRange operands);

  /// The row-major position of `indices` in a box, and its inverse. Neither reads `sizes[0]`.
  mlir::Value linearize(mlir::ValueRange indices, mlir::ValueRange sizes);
  Values delinearize(mlir::Value position, mlir::ValueRange sizes);

  struct Bounds {
    mlir::Value lower, upper, step;
  };
  using Body = llvm::function_ref<Values(mlir::ValueRange counters, mlir::ValueRange carried)>;
  /// A nest of loops that carries values through all of its iterations.
  Values nest(llvm::ArrayRef<Bounds> loops, mlir::ValueRange initial, Body body);
  /// The same over a box that starts at zero.
  Values nest(mlir::ValueRange sizes, mlir::ValueRange initial, Body body);
  void forEach(mlir::ValueRange sizes, llvm::function_ref<void(mlir::ValueRange)> body);
  Values choose(mlir::Value condition, mlir::TypeRange results, llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise);

  /// Moves a block's ops here, erases its terminator and returns what that yielded.
  Values absorb(mlir::Block &block, mlir::ValueRange arguments);
};

/// A handle to a new constant global.
mlir::Value constantTable(Build &build, mlir::DenseElementsAttr values);

void replaceOp(mlir::Operation *op, mlir::ValueRange results);

/// Replaces an op by the body of one of its blocks.
void replaceByBlock(mlir::Operation *op, mlir::Block &block, mlir::ValueRange arguments);

/// Gives a value another type. Its users keep the old one, through what `castBack` builds.
void retype(mlir::Value value, mlir::Type type,
            llvm::function_ref<mlir::Operation *(Build &)> castBack);

/// Makes a function's type that of its arguments and of what it returns.
void updateSignature(mlir::func::FuncOp function);

/// The values that a select, or a result or argument of a loop or an if, may take.
/// Empty for any other value.
Values incomingValues(mlir::Value value);

/// Follows `incomingValues` to the values that are computed rather than passed along.
Values originsOf(mlir::Value value);

} // namespace sluice::importing
