// What the steps that rewrite a loop's carried values share.
#pragma once

#include "lowering/narrow/Build.h"
#include "target/Target.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

namespace sluice::narrowing {

using mlir::affine::AffineForOp;

/// A loop with the bounds of `model`, whose body has its arguments and nothing else.
AffineForOp createLoopLike(Build &build, AffineForOp model, mlir::ValueRange initials);

/// Whether no loop around this one can fill a vector in its place.
bool needsOwnLanes(AffineForOp loop, const Target &target);

/// The two ways in which a select or an `scf.if` gives a value.
struct Choice {
  mlir::Value condition;
  mlir::OpOperand *taken = nullptr, *kept = nullptr;
  bool takesIfTrue = true;
};

/// How `next` is chosen, if one of its ways keeps `carried`.
std::optional<Choice> choiceBetween(mlir::Value next, mlir::Value carried);

} // namespace sluice::narrowing
