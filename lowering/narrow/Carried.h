// What the steps that rewrite a loop's carried values share.
#pragma once

#include "lowering/narrow/Build.h"
#include "target/Target.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IRMapping.h"

namespace sluice::narrowing {

using mlir::affine::AffineForOp;

/// A loop with the bounds of `model`, whose body has its arguments and nothing else.
AffineForOp createLoopLike(Build &build, AffineForOp model, mlir::ValueRange initials);

/// Whether no loop around this one can fill a vector in its place.
bool needsOwnLanes(AffineForOp loop, const Target &target);

/// Whether, on top of that, it has one lower bound and is long enough to be worth several loops.
bool isLongAndAlone(AffineForOp loop, const Target &target);

/// A copy of `loop` that carries only the values at `positions`, from those of `initials`.
/// `valueOf` builds each of the others at the start of the body.
AffineForOp
cloneCarrying(Build &build, AffineForOp loop, llvm::ArrayRef<unsigned> positions,
              mlir::ValueRange initials,
              llvm::function_ref<mlir::Value(unsigned position, mlir::Value counter)> valueOf);

/// The two ways in which a select or an `scf.if` gives a value.
struct Choice {
  mlir::Value condition;
  mlir::OpOperand *taken = nullptr, *kept = nullptr;
  bool takesIfTrue = true;
};

/// How `next` is chosen, if one of its ways keeps `carried`.
std::optional<Choice> choiceBetween(mlir::Value next, mlir::Value carried);

} // namespace sluice::narrowing
