#include "lowering/import/Build.h"
#include "lowering/import/Steps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// Moves the definition of `value` before `loop`, if it is a short computation that no trip
/// changes.
bool liftOutOf(scf::ForOp loop, Value value, unsigned depthLeft = 8) {
  Operation *op = value.getDefiningOp();
  if (loop.isDefinedOutsideOfLoop(value))
    return true;
  // Upstream calls some divisions pure that may divide by zero.
  if (!depthLeft ||
      !isa_and_present<arith::ConstantOp, arith::AddIOp, arith::SubIOp, arith::MulIOp,
                       arith::MaxSIOp, arith::IndexCastOp>(op) ||
      !llvm::all_of(op->getOperands(),
                    [&](Value operand) { return liftOutOf(loop, operand, depthLeft - 1); }))
    return false;
  op->moveBefore(loop);
  return true;
}

/// What each trip adds to an integer that the loop carries, or null.
Value incrementOf(scf::ForOp loop, Value carried, Value next) {
  SmallVector<std::pair<Value, bool>> steps;
  while (next != carried) {
    Operation *op = next.getDefiningOp();
    if (!isa_and_present<arith::AddIOp, arith::SubIOp>(op) || !loop->isAncestor(op))
      return {};
    bool isSecond = liftOutOf(loop, op->getOperand(1));
    if (!isSecond && (isa<arith::SubIOp>(op) || !liftOutOf(loop, op->getOperand(0))))
      return {};
    steps.emplace_back(op->getOperand(isSecond), isa<arith::SubIOp>(op));
    next = op->getOperand(!isSecond);
  }
  Build build(loop);
  Value sum = steps.empty() ? Value() : build.convert(build.index(0), carried.getType());
  for (auto [step, subtracts] : steps)
    sum = subtracts ? build.createOrFold<arith::SubIOp>(sum, step) : build.add(step, sum);
  return sum;
}

void solve(scf::ForOp loop) {
  int64_t step = getConstantIntValue(loop.getStep()).value_or(0);
  if (step <= 0 || !llvm::isInt<32>(step) || loop.getUnsignedCmp())
    return;
  Values increments, keptInitials;
  for (auto [initial, carried, next] :
       llvm::zip(loop.getInitArgs(), loop.getRegionIterArgs(), loop.getYieldedValues()))
    if (!increments.emplace_back(incrementOf(loop, carried, next)))
      keptInitials.push_back(initial);
  if (keptInitials.size() == increments.size())
    return;

  Build build(loop);
  auto distanceTo = [&](Value counter) {
    Value first = build.convert(loop.getLowerBound(), build.getIndexType());
    return build.createOrFold<arith::SubIOp>(build.convert(counter, first.getType()), first);
  };
  // The carried values after `trips` trips, given those that have no formula.
  auto valuesAfter = [&](Value trips, ValueRange kept) {
    Values all;
    auto next = kept.begin();
    for (auto [initial, increment] : llvm::zip(loop.getInitArgs(), increments))
      all.push_back(
          increment ? build.add(build.multiply(build.convert(trips, initial.getType()), increment),
                                initial)
                    : *next++);
    return all;
  };
  auto body = [&](ValueRange counter, ValueRange kept) {
    Value trip =
        build.createOrFold<arith::FloorDivSIOp>(distanceTo(counter.front()), build.index(step));
    Values arguments = counter, yielded;
    arguments.append(valuesAfter(trip, kept));
    for (auto [next, increment] : llvm::zip(build.absorb(*loop.getBody(), arguments), increments))
      if (!increment)
        yielded.push_back(next);
    return yielded;
  };
  Value span = build.createOrFold<arith::MaxSIOp>(distanceTo(loop.getUpperBound()), build.index(0));
  Value trips = build.createOrFold<arith::CeilDivSIOp>(span, build.index(step));
  Values results =
      build.nest(Build::Bounds{loop.getLowerBound(), loop.getUpperBound(), loop.getStep()},
                 keptInitials, body);
  replaceOp(loop, valuesAfter(trips, results));
}

} // namespace

void solveInductions(func::FuncOp function) { function.walk(solve); }

} // namespace sluice::importing
