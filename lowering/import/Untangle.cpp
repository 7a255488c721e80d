// Loops and ifs that pass memrefs along come to pass numbers, which select among the memrefs.
#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace sluice::importing {
namespace {

Operation *ownerOf(Value value) {
  Operation *op = value.getDefiningOp();
  return op ? op : value.getParentBlock()->getParentOp();
}

bool passesValues(Operation *op) { return isa<scf::ForOp, scf::IfOp, scf::WhileOp>(op); }

/// Moves a value's definition before `owner`, if that gives the same value.
void hoistAbove(Value value, Operation *owner) {
  Operation *op = value.getDefiningOp();
  if (!op || !owner->isProperAncestor(op))
    return;
  // An allocation in a loop is a new array each time.
  bool runsOnce = isa<scf::IfOp>(owner) && op->getParentOfType<LoopLikeOpInterface>() ==
                                               owner->getParentOfType<LoopLikeOpInterface>();
  if (!viewedBy(value) && !isa<arith::ConstantOp>(op) &&
      !(runsOnce && isa<memref::AllocOp, memref::AllocaOp>(op)))
    return;
  for (Value operand : op->getOperands())
    hoistAbove(operand, owner);
  if (llvm::none_of(op->getOperands(),
                    [&](Value operand) { return owner->isAncestor(ownerOf(operand)); }))
    op->moveBefore(owner);
}

class Untangler {
public:
  LogicalResult run(func::FuncOp function) {
    function.walk([&](Operation *op) {
      if (!passesValues(op))
        return;
      note(op->getResults());
      for (Region &region : op->getRegions())
        note(region.getArguments());
    });
    if (failed(bringOriginsIntoScope()))
      return failure();

    for (auto &[value, origins] : passed)
      retype(value, IntegerType::get(function.getContext(), 32),
             [&](Build &build) { return selectAmong(build, value, origins); });
    function.walk([&](Operation *op) {
      if (passesValues(op) || isa<scf::YieldOp, scf::ConditionOp>(op))
        for (OpOperand &operand : op->getOpOperands())
          if (isa<MemRefType>(operand.get().getType()))
            operand.set(numberOf(operand.get()));
    });
    function.walk([](arith::SelectOp select) {
      if (select.getTrueValue() == select.getFalseValue())
        replaceOp(select, select.getTrueValue());
    });
    return success();
  }

private:
  void note(ValueRange values) {
    for (Value value : values)
      if (isa<MemRefType>(value.getType()))
        passed.emplace_back(value, originsOf(value));
  }

  LogicalResult bringOriginsIntoScope() {
    for (auto &[value, origins] : passed)
      for (Value origin : origins)
        hoistAbove(origin, ownerOf(value));
    DominanceInfo dominance;
    for (auto &[value, origins] : passed)
      for (Value origin : origins)
        if (!dominance.properlyDominates(origin, ownerOf(value))) {
          InFlightDiagnostic error = emitError(ownerOf(value)->getLoc());
          error << "this passes on an array that is made inside it; make the array beforehand";
          error.attachNote(origin.getLoc()) << "the array is made here";
          return error;
        }
    return success();
  }

  Operation *selectAmong(Build &build, Value number, ValueRange origins) {
    Value chosen = origins.front();
    for (Value origin : origins) {
      Value isThis = build.compare(arith::CmpIPredicate::eq, number, constantFor(build, origin));
      chosen = arith::SelectOp::create(build, isThis, origin, chosen);
    }
    numbers[chosen] = number;
    return chosen.getDefiningOp();
  }

  Value constantFor(Build &build, Value origin) {
    unsigned next = identities.size();
    return arith::ConstantIntOp::create(build, identities.try_emplace(origin, next).first->second,
                                        32);
  }

  Value numberOf(Value memref) {
    if (Value known = numbers.lookup(memref))
      return known;
    Build build(ownerOf(memref));
    build.setInsertionPointAfterValue(memref);
    auto select = memref.getDefiningOp<arith::SelectOp>();
    Value number = select ? arith::SelectOp::create(build, select.getCondition(),
                                                    numberOf(select.getTrueValue()),
                                                    numberOf(select.getFalseValue()))
                          : constantFor(build, memref);
    return numbers[memref] = number;
  }

  SmallVector<std::pair<Value, Values>> passed;
  DenseMap<Value, unsigned> identities;
  DenseMap<Value, Value> numbers;
};

} // namespace

LogicalResult untangleMemrefs(func::FuncOp function) { return Untangler().run(function); }

} // namespace sluice::importing
