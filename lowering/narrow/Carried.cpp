#include "lowering/narrow/Carried.h"

#include "target/Rv32.h"

#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace sluice::narrowing {

AffineForOp createLoopLike(Build &build, AffineForOp model, ValueRange initials) {
  return AffineForOp::create(build, model.getLowerBoundOperands(), model.getLowerBoundMap(),
                             model.getUpperBoundOperands(), model.getUpperBoundMap(),
                             model.getStepAsInt(), initials, [](auto &&...) {});
}

bool needsOwnLanes(AffineForOp loop, const Target &target) {
  uint64_t lanes = target.vector.registerBits / rv32::wordBits;
  while ((loop = loop->getParentOfType<AffineForOp>()))
    if (!loop.getNumResults() && affine::getConstantTripCount(loop).value_or(lanes) >= lanes)
      return false;
  return true;
}

std::optional<Choice> choiceBetween(Value next, Value carried) {
  Choice choice;
  if (auto select = next.getDefiningOp<arith::SelectOp>()) {
    choice = {select.getCondition(), &select.getTrueValueMutable(), &select.getFalseValueMutable()};
  } else if (auto branch = next.getDefiningOp<scf::IfOp>()) {
    unsigned position = cast<OpResult>(next).getResultNumber();
    choice = {branch.getCondition(), &branch.thenYield()->getOpOperand(position),
              &branch.elseYield()->getOpOperand(position)};
  } else {
    return std::nullopt;
  }
  if (choice.taken->get() == carried) {
    std::swap(choice.taken, choice.kept);
    choice.takesIfTrue = false;
  }
  return choice.kept->get() == carried && next.hasOneUse() ? std::optional(choice) : std::nullopt;
}

} // namespace sluice::narrowing
