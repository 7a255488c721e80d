// A value that a loop merely hands to its next iteration, as a filter does with its last inputs,
// can be computed again there. The loop becomes three: the first iterations as they are written,
// the rest with nothing handed on, and the last one again for the values that the loop leaves.
#include "lowering/Repeatable.h"
#include "lowering/narrow/Carried.h"
#include "lowering/narrow/Steps.h"

using namespace mlir;

namespace sluice::narrowing {
namespace {

constexpr size_t longestDelay = 16, mostOps = 24;

/// A carried value is `source` as it was `delay` iterations ago.
struct Tap {
  Value source;
  int64_t delay = 0;
  SetVector<Operation *> ops; ///< Those in the loop that give `source`.
};

bool collect(AffineForOp loop, Value value, Tap &tap, size_t depth = 0) {
  Operation *op = value.getDefiningOp();
  if (loop.isDefinedOutsideOfLoop(value) || value == loop.getInductionVar() || tap.ops.contains(op))
    return true;
  if (!op || depth + tap.ops.size() > mostOps || !isRepeatableUnder(loop, op) ||
      !llvm::all_of(op->getOperands(),
                    [&](Value operand) { return collect(loop, operand, tap, depth + 1); }))
    return false;
  tap.ops.insert(op);
  return true;
}

std::optional<Tap> findTap(AffineForOp loop, Value carried) {
  Tap tap{carried};
  for (; llvm::is_contained(loop.getRegionIterArgs(), tap.source); ++tap.delay) {
    if (tap.delay == longestDelay)
      return std::nullopt;
    tap.source = loop.getYieldedValues()[cast<BlockArgument>(tap.source).getArgNumber() - 1];
  }
  return collect(loop, tap.source, tap) ? std::optional(tap) : std::nullopt;
}

/// The source of `tap` in the iteration at `counter + offset`.
Value recompute(Build &build, AffineForOp loop, const Tap &tap, Value counter, int64_t offset) {
  IRMapping copies;
  copies.map(loop.getInductionVar(),
             build.make<affine::AffineApplyOp>(
                 AffineMap::get(1, 0, build.getAffineDimExpr(0) + offset), counter));
  for (Operation *op : tap.ops)
    build.clone(*op, copies);
  return copies.lookupOrDefault(tap.source);
}

/// `map` with `amount` added to its result.
AffineMap shifted(AffineMap map, int64_t amount) {
  return AffineMap::get(map.getNumDims(), map.getNumSymbols(), map.getResult(0) + amount);
}

/// One map with the results of both, and its operands.
std::pair<SmallVector<Value>, AffineMap> joined(AffineMap first, ValueRange firstOperands,
                                                AffineMap second, ValueRange secondOperands) {
  unsigned dims = first.getNumDims(), otherDims = second.getNumDims();
  SmallVector<Value> operands;
  for (ValueRange part : {firstOperands.take_front(dims), secondOperands.take_front(otherDims),
                          firstOperands.drop_front(dims), secondOperands.drop_front(otherDims)})
    llvm::append_range(operands, part);
  AffineMap map = second.shiftDims(dims)
                      .shiftSymbols(first.getNumSymbols())
                      .insertResult(first.getResult(0), 0);
  affine::canonicalizeMapAndOperands(&map, &operands);
  return {operands, map};
}

void unchain(AffineForOp loop) {
  std::map<unsigned, Tap> taps;
  SmallVector<unsigned> others;
  int64_t longest = 0;
  for (auto [position, carried] : llvm::enumerate(loop.getRegionIterArgs())) {
    std::optional<Tap> tap = findTap(loop, carried);
    if (!tap) {
      others.push_back(position);
      continue;
    }
    longest = std::max(longest, tap->delay);
    taps[position] = std::move(*tap);
  }
  if (taps.empty())
    return;

  Build build(loop);
  AffineMap afterFirst = shifted(loop.getLowerBoundMap(), longest), end = loop.getUpperBoundMap();
  auto bothEnds = [&](AffineMap upper) {
    return joined(afterFirst, loop.getLowerBoundOperands(), upper, loop.getUpperBoundOperands());
  };
  auto first = cast<AffineForOp>(build.clone(*loop));
  auto [firstOperands, firstEnd] = bothEnds(end);
  first.setUpperBound(firstOperands, firstEnd);

  SmallVector<Value> results = first.getResults();
  AffineForOp rest =
      cloneCarrying(build, loop, others, results, [&](unsigned position, Value counter) {
        const Tap &tap = taps.at(position);
        return recompute(build, loop, tap, counter, -tap.delay);
      });
  rest.setLowerBound(loop.getLowerBoundOperands(), afterFirst);
  for (auto [position, result] : llvm::zip(others, rest.getResults()))
    results[position] = result;

  for (const auto &[position, tap] : taps) {
    if (loop.getResult(position).use_empty())
      continue;
    AffineForOp last = createLoopLike(build, loop, results[position]);
    auto [lastOperands, lastStart] = bothEnds(shifted(end, -1));
    last.setLowerBound(lastOperands, lastStart);
    OpBuilder::InsertionGuard guard(build);
    build.setInsertionPointToStart(last.getBody());
    affine::AffineYieldOp::create(
        build, recompute(build, loop, tap, last.getInductionVar(), 1 - tap.delay));
    results[position] = last.getResult(0);
  }
  loop.replaceAllUsesWith(results);
  loop.erase();
}

} // namespace

void recomputeDelays(Operation *root, const CompileOptions &options) {
  root->walk([&](AffineForOp loop) {
    if (isLongAndAlone(loop, options.target) && loop.getStepAsInt() == 1 &&
        loop.getUpperBoundMap().getNumResults() == 1 && loop.getOps<AffineForOp>().empty())
      unchain(loop);
  });
}

} // namespace sluice::narrowing
