// Evaluates an affine expression in any domain of numbers.
#pragma once

#include "mlir/IR/AffineExpr.h"

namespace sluice {

/// Goes from left to right. `operand` takes a position among the operands of the expression's map,
/// whose first `dimensions` are its dimensions.
template <typename Number>
Number foldAffine(mlir::AffineExpr expression, unsigned dimensions,
                  llvm::function_ref<Number(int64_t)> constant,
                  llvm::function_ref<Number(unsigned)> operand,
                  llvm::function_ref<Number(mlir::AffineExprKind, Number, Number)> combine) {
  if (auto number = llvm::dyn_cast<mlir::AffineConstantExpr>(expression))
    return constant(number.getValue());
  if (auto dimension = llvm::dyn_cast<mlir::AffineDimExpr>(expression))
    return operand(dimension.getPosition());
  if (auto symbol = llvm::dyn_cast<mlir::AffineSymbolExpr>(expression))
    return operand(dimensions + symbol.getPosition());
  auto binary = llvm::cast<mlir::AffineBinaryOpExpr>(expression);
  Number left = foldAffine(binary.getLHS(), dimensions, constant, operand, combine);
  return combine(binary.getKind(), std::move(left),
                 foldAffine(binary.getRHS(), dimensions, constant, operand, combine));
}

} // namespace sluice
