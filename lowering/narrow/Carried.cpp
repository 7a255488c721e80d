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

bool isLongAndAlone(AffineForOp loop, const Target &target) {
  constexpr uint64_t fewestTrips = 64;
  return needsOwnLanes(loop, target) && loop.getLowerBoundMap().getNumResults() == 1 &&
         affine::getConstantTripCount(loop).value_or(fewestTrips) >= fewestTrips;
}

AffineForOp cloneCarrying(Build &build, AffineForOp loop, ArrayRef<unsigned> positions,
                          ValueRange initials, function_ref<Value(unsigned, Value)> valueOf) {
  auto chosen = [&](ValueRange all) {
    return llvm::map_to_vector(positions, [&](unsigned position) { return all[position]; });
  };
  AffineForOp copy = createLoopLike(build, loop, chosen(initials));
  OpBuilder::InsertionGuard guard(build);
  build.setInsertionPointToStart(copy.getBody());
  IRMapping values;
  values.map(loop.getInductionVar(), copy.getInductionVar());
  values.map(chosen(loop.getRegionIterArgs()), copy.getRegionIterArgs());
  for (auto [position, carried] : llvm::enumerate(loop.getRegionIterArgs()))
    if (!values.contains(carried))
      values.map(carried, valueOf(position, copy.getInductionVar()));
  for (Operation &op : *loop.getBody())
    build.clone(op, values);
  Operation *yield = copy.getBody()->getTerminator();
  yield->setOperands(chosen(yield->getOperands()));
  return copy;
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
