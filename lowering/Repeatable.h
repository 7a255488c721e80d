// Which ops a stage may compute again at another place.
#pragma once

#include "dialects/MemoryOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace sluice {

/// Whether `op` gives the same results for the same operands all through `scope`.
inline bool isRepeatableUnder(mlir::Operation *scope, mlir::Operation *op) {
  if (llvm::isa<mlir::affine::AffineLoadOp, mlir::memref::LoadOp>(op))
    return !isWrittenUnder(scope, op->getOperand(0));
  return !op->getNumRegions() && mlir::isMemoryEffectFree(op);
}

} // namespace sluice
