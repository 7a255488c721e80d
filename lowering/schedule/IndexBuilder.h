// Writes linear forms and bounds as IR.
#pragma once

#include "lowering/schedule/Footprint.h"

#include "mlir/IR/Builders.h"

namespace sluice {

/// An index that is at least every lower and at most every upper.
struct Bounds {
  std::vector<Quotient> lowers, uppers;

  /// What `constraints` say about `var`.
  static Bounds of(const System &constraints, Var var);
  bool areClosed() const { return !lowers.empty() && !uppers.empty(); }
  /// Forms that are all non-negative only if some index is within the bounds.
  System nonEmptiness() const;
};

class IndexBuilder {
public:
  /// Writes the values of the model's parameters at the builder's insertion point.
  IndexBuilder(const Model &model, mlir::OpBuilder &builder);

  Var newVariable() { return nextVariable++; }
  void define(Var var, mlir::Value value) { values[var] = value; }

  mlir::Value constant(int64_t number);
  mlir::Value valueOf(const Quotient &value);
  mlir::Value valueOf(const Linear &form) { return valueOf(Quotient{form}); }
  mlir::Value maximum(llvm::ArrayRef<Quotient> candidates);
  mlir::Value minimum(llvm::ArrayRef<Quotient> candidates);
  mlir::Value first(const Bounds &bounds) { return maximum(bounds.lowers); }
  /// One past the last index.
  mlir::Value end(const Bounds &bounds);
  /// A form for the largest or smallest of `candidates`; `facts` gets what is known of it.
  Linear name(llvm::ArrayRef<Quotient> candidates, bool takesLargest, System &facts);

  Linear multiply(const Linear &form, const Linear &factor);

  /// Whether all of `conditions` hold; null if there are none.
  mlir::Value test(const System &conditions);
  /// Goes on inside an `scf.if`, unless `conditions` is empty.
  void enterGuard(const System &conditions);
  void enterGuard(mlir::Value condition);

  const Model &model;
  mlir::OpBuilder &builder;
  mlir::Location location;

private:
  mlir::AffineMap mapOf(llvm::ArrayRef<Quotient> results,
                        llvm::SmallVectorImpl<mlir::Value> &operands) const;

  llvm::DenseMap<Var, mlir::Value> values;
  Var nextVariable = firstGenerated;
};

} // namespace sluice
