// A subscript as a sum of loop counters and of values that are not looked into.
#pragma once

#include "mlir/IR/Value.h"

#include "llvm/ADT/MapVector.h"

namespace sluice::gathering {

/// Equal to the subscript in its low 32 bits, which is all that one inside an array has.
struct Subscript {
  llvm::SmallMapVector<mlir::Value, int32_t, 4> terms;
  int32_t constant = 0;

  static Subscript of(mlir::Value index);
  bool movesLike(const Subscript &other) const { return llvm::equal(terms, other.terms); }
};

} // namespace sluice::gathering
