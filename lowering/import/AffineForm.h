// Reading integer arithmetic as affine expressions.
#pragma once

#include "lowering/import/Build.h"
#include "lowering/import/Ranges.h"

namespace sluice::importing {

using Exprs = llvm::SmallVector<mlir::AffineExpr>;

/// One attempt to express values over the counters of affine loops and over symbols.
///
/// Expressions are exact integers, whereas the source's arithmetic wraps and the device's `index`
/// has 32 bits. So reading collects requirements on ranges, and the expressions mean what the
/// values do only once `prove` has succeeded. A null expression means that reading failed.
class AffineForm {
public:
  /// With `opensSymbols`, `n - 1` is read as such; without, it is a symbol of its own, which says
  /// less but needs no proof.
  AffineForm(mlir::func::FuncOp function, Ranges &ranges, bool opensSymbols)
      : top(function.front()), ranges(ranges), opensSymbols(opensSymbols) {}

  mlir::AffineExpr read(mlir::Value value);
  /// Expressions of which `value` is the least, or the greatest. Empty on failure.
  Exprs readExtremes(mlir::Value value, bool isLeast);
  /// A symbol for a value that no loop changes, or null.
  mlir::AffineExpr symbolFor(mlir::Value value);

  mlir::AffineExpr simplified(mlir::AffineExpr expr);
  Interval rangeOf(mlir::AffineExpr expr) { return ranges.of(expr, dims, symbols); }

  void require(mlir::AffineExpr expr, Interval interval);
  /// Requires that 32-bit arithmetic gives the expression's value.
  void requireIndex(mlir::AffineExpr expr);
  /// The same for an expression that is known to lie inside an array.
  void requireSubscript(mlir::AffineExpr expr);

  enum class Limits {
    Never,    ///< Use only the limits that arguments have already.
    IfNeeded, ///< Limit the arguments involved where the proof needs that.
    Always,   ///< Limit them in any case, so that later stages have room to round up.
  };
  bool prove(Limits limits);

  /// The map of `exprs` and its operands. Symbols are moved to the function's top level.
  std::pair<mlir::AffineMap, Values> materialize(llvm::ArrayRef<mlir::AffineExpr> exprs);

  Values dims, symbols;

private:
  mlir::AffineExpr readOp(mlir::Operation *op);
  mlir::AffineExpr readApply(mlir::affine::AffineApplyOp apply);
  mlir::AffineExpr readCast(mlir::Operation *cast);
  mlir::AffineExpr readBinary(mlir::Operation *op);
  bool isInvariant(mlir::Value value, unsigned depth = 0);
  void hoist(mlir::Value value);
  void requireParts(mlir::AffineExpr expr);
  llvm::SmallSetVector<unsigned, 4> argumentsInvolved() const;

  mlir::Block &top;
  Ranges &ranges;
  bool opensSymbols;
  /// Bounds the work, and the size of expressions, where values are used many times over.
  int stepsLeft = 500;
  llvm::DenseMap<mlir::Value, bool> invariance;
  llvm::SmallVector<std::pair<mlir::AffineExpr, Interval>> requirements;
};

} // namespace sluice::importing
