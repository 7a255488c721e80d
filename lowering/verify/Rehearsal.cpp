#include "lowering/verify/Rehearsal.h"

#include "dialects/VectorOps.h"
#include "lowering/verify/Memory.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace sluice::verifying {
namespace {

// In ops run. An outermost loop skips to its end after its share, and each loop inside it gets a
// fraction of that. Past the most, the rest of it is skipped.
constexpr int64_t outermostShare = 4000, innerFraction = 4, mostSteps = 24000;
/// Enough iterations, at either end of a loop, to bring each slot of a double buffer round again.
constexpr int64_t iterationsAtEachEnd = 3;
/// Keeps the sums of ranges far from overflow.
constexpr int64_t mostIterations = int64_t{1} << 26;

/// What `scf.for` and `affine.for` have in common.
struct Loop {
  Operation *op;
  Number first, end;
  std::optional<int64_t> step;
  ValueRange initial;

  Block &body() const { return op->getRegion(0).front(); }
  ValueRange carried() const { return body().getArguments().drop_front(); }
};

class Rehearsal {
public:
  LogicalResult runFunction(Block &body) {
    body.walk([&](Operation *op) {
      if (!isa<TransferOp, WaitOp>(op))
        return;
      auto wait = dyn_cast<WaitOp>(op);
      for (Operation *outer = op->getParentOp(); outer; outer = outer->getParentOp())
        if (auto &tags = tagsWaitedIn[outer]; wait)
          tags.insert(wait.getTags());
    });
    for (Operation &op : body) {
      steps = 0;
      if (failed(run(&op)))
        return failure();
    }
    return memory.finish(body.getTerminator());
  }

private:
  LogicalResult run(Block &block) {
    for (Operation &op : block)
      if (failed(run(&op)))
        return failure();
    return success();
  }

  LogicalResult run(Operation *op) {
    ++steps;
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case([&](LanewiseOp) { return success(); })
        .Case([&](affine::AffineLoadOp load) { return accessAffine(load, /*isWrite=*/false); })
        .Case([&](affine::AffineStoreOp store) { return accessAffine(store, /*isWrite=*/true); })
        .Case([&](memref::LoadOp load) { return access(load, /*isWrite=*/false, {}); })
        .Case([&](memref::StoreOp store) { return access(store, /*isWrite=*/true, {}); })
        .Case([&](LoadOp load) { return accessLanes(load, /*isWrite=*/false); })
        .Case([&](StoreOp store) { return accessLanes(store, /*isWrite=*/true); })
        .Case([&](SlotOp slot) { return memory.takeSlot(slot); })
        .Case([&](TransferOp transfer) { return memory.start(transfer); })
        .Case([&](WaitOp wait) { return memory.wait(wait); })
        .Case([&](affine::AffineForOp loop) {
          return run({op,
                      numbers.extreme(loop.getLowerBoundMap(), loop.getLowerBoundOperands(), false),
                      numbers.extreme(loop.getUpperBoundMap(), loop.getUpperBoundOperands(), true),
                      loop.getStepAsInt(), loop.getInits()});
        })
        .Case([&](scf::ForOp loop) {
          if (loop.getUnsignedCmp())
            return skip(op);
          return run({op, numbers[loop.getLowerBound()], numbers[loop.getUpperBound()],
                      constantOf(numbers[loop.getStep()]), loop.getInitArgs()});
        })
        .Case([&](affine::AffineIfOp choice) { return branch(op, holds(choice)); })
        .Case([&](scf::IfOp choice) {
          return branch(op, numbers.isNonNegative(Evaluator::addScaled(
                                Linear{-1}, numbers[choice.getCondition()], 1)));
        })
        .Default([&](Operation *) { return op->getNumRegions() ? skip(op) : compute(op); });
  }

  LogicalResult compute(Operation *op) {
    if (op->getNumResults() != 1)
      return success();
    Value result = op->getResult(0);
    if (auto select = dyn_cast<arith::SelectOp>(op); select && isa<MemRefType>(result.getType())) {
      std::optional<int64_t> condition = constantOf(numbers[select.getCondition()]);
      memory.setView(result, condition ? memory.viewOf(op->getOperand(*condition ? 1 : 2))
                                       : Memory::View());
    } else if (result.getType().isIntOrIndex()) {
      numbers.set(result, numbers.evaluate(op));
    }
    return success();
  }

  template <typename Access>
  LogicalResult accessAffine(Access op, bool isWrite) {
    AffineMap map = op.getMap();
    auto indices = llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
      return numbers.evaluate(expr, map.getNumDims(), op.getMapOperands());
    });
    return memory.access(op, isWrite, op.getMemref(), indices, {});
  }

  template <typename Access>
  LogicalResult access(Access op, bool isWrite, ArrayRef<Memory::Repeat> repeats) {
    auto indices = llvm::map_to_vector<4>(op.getIndices(), [&](Value v) { return numbers[v]; });
    return memory.access(op, isWrite, op.getMemref(), indices, repeats);
  }

  template <typename Access>
  LogicalResult accessLanes(Access op, bool isWrite) {
    Number length = numbers[op.getLength()];
    if (!length || op.getMask())
      return success();
    // The lanes that every iteration has.
    numbers.lose(length);
    int64_t lanes = numbers.range(*length).first, fields = op.getFields().size();
    int64_t stride = constantOf(numbers[op.getStride()]).value_or(0);
    return lanes > 0 ? access(op, isWrite, {{stride, lanes}, {1, fields}}) : success();
  }

  /// Assigns all at once. Where `from` is empty, the values become unknown.
  void bind(ValueRange to, ValueRange from) {
    SmallVector<std::pair<Number, Memory::View>, 4> facts(to.size());
    for (auto [fact, value] : llvm::zip(facts, from))
      if (isa<MemRefType>(value.getType()))
        fact.second = memory.viewOf(value);
      else
        fact.first = numbers[value];
    for (auto [fact, value] : llvm::zip(facts, to))
      if (isa<MemRefType>(value.getType()))
        memory.setView(value, fact.second);
      else if (value.getType().isIntOrIndex())
        numbers.set(value, fact.first);
  }

  /// Accounts for an op whose regions run in some unknown way.
  LogicalResult skip(Operation *op) {
    if (auto found = tagsWaitedIn.find(op); found != tagsWaitedIn.end())
      for (Value tags : found->second)
        memory.forgetFlightsOn(tags);
    bind(op->getResults(), {});
    return success();
  }

  std::optional<bool> holds(affine::AffineIfOp choice) {
    IntegerSet set = choice.getIntegerSet();
    std::optional<bool> all = true;
    for (auto [expr, isEquality] : llvm::zip(set.getConstraints(), set.getEqFlags())) {
      Number value = numbers.evaluate(expr, set.getNumDims(), choice.getOperands());
      for (int64_t sign : {1, isEquality ? -1 : 1}) {
        std::optional<bool> met =
            numbers.isNonNegative(Evaluator::addScaled(Linear(), value, sign));
        if (met == false)
          return false;
        all = met ? all : std::nullopt;
      }
    }
    return all;
  }

  LogicalResult branch(Operation *choice, std::optional<bool> condition) {
    if (!condition)
      return skip(choice);
    Region &taken = choice->getRegion(*condition ? 0 : 1);
    if (taken.empty())
      return success();
    LogicalResult outcome = run(taken.front());
    bind(choice->getResults(), taken.front().getTerminator()->getOperands());
    return outcome;
  }

  LogicalResult run(const Loop &loop) {
    if (!loop.first || loop.step.value_or(0) <= 0 || steps > mostSteps)
      return skip(loop.op);
    bool hasTransfers = tagsWaitedIn.contains(loop.op);
    Number span = Evaluator::addScaled(loop.end, loop.first, -1);
    if (!constantOf(span)) {
      numbers.lose(span);
      return hasTransfers ? suppose(loop) : skip(loop.op);
    }
    int64_t count = std::max<int64_t>(llvm::divideCeilSigned(span->constant, *loop.step), 0);
    return hasTransfers || count <= 1 ? stepThrough(loop, count) : summarize(loop, count);
  }

  LogicalResult runIteration(const Loop &loop, const Number &iteration) {
    numbers.set(loop.body().getArgument(0),
                Evaluator::addScaled(loop.first, iteration, *loop.step));
    LogicalResult outcome = run(loop.body());
    bind(loop.carried(), loop.body().getTerminator()->getOperands());
    return outcome;
  }

  LogicalResult stepThrough(const Loop &loop, int64_t count) {
    int64_t stop = steps + share;
    llvm::SaveAndRestore inner(share, share / innerFraction);
    bind(loop.carried(), loop.initial);
    for (int64_t iteration = 0; iteration < count; ++iteration) {
      if (steps > mostSteps)
        return skip(loop.op);
      if (steps > stop && iteration >= iterationsAtEachEnd &&
          iteration < count - iterationsAtEachEnd) {
        (void)skip(loop.op);
        bind(loop.carried(), {});
        iteration = count - iterationsAtEachEnd;
      }
      if (failed(runIteration(loop, Linear{iteration})))
        return failure();
    }
    bind(loop.op->getResults(), loop.carried());
    return success();
  }

  /// A loop of unknown length must be free of races if it runs at all, and if it runs again.
  LogicalResult suppose(const Loop &loop) {
    unsigned before = memory.transfersStarted();
    llvm::SaveAndRestore bounds(memory.checksBounds, false);
    if (failed(stepThrough(loop, 2)))
      return failure();
    memory.forgetFlightsSince(before);
    return skip(loop.op);
  }

  LogicalResult runTogether(const Loop &loop, int64_t count) {
    Linear counter;
    counter.factors[numbers.counts.size()] = 1;
    numbers.counts.push_back(count);
    bind(loop.carried(), {});
    LogicalResult outcome = runIteration(loop, counter);
    numbers.counts.pop_back();
    return outcome;
  }

  LogicalResult summarize(const Loop &loop, int64_t count) {
    size_t counter = numbers.counts.size();
    if (counter == Linear::mostCounters || count > mostIterations)
      return skip(loop.op);
    numbers.wasLost[counter] = false;
    if (failed(runTogether(loop, count)))
      return failure();
    // What is not linear in the counter is mostly a last iteration that is shorter than the rest.
    if (numbers.wasLost[counter]) {
      if (failed(runTogether(loop, count - 1)))
        return failure();
      bind(loop.carried(), {});
      if (failed(runIteration(loop, Linear{count - 1})))
        return failure();
    }
    return skip(loop.op);
  }

  Evaluator numbers;
  Memory memory{numbers};
  /// Has an entry for each op with a transfer or a wait inside.
  DenseMap<Operation *, llvm::SmallSetVector<Value, 2>> tagsWaitedIn;
  int64_t steps = 0, share = outermostShare;
};

} // namespace

LogicalResult rehearse(Block &body) { return Rehearsal().runFunction(body); }

} // namespace sluice::verifying
