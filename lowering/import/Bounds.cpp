// An access is refused when some iteration is sure to run it outside its array.
#include "lowering/import/Build.h"
#include "lowering/import/Ranges.h"
#include "lowering/import/Steps.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;

namespace sluice::importing {
namespace {

/// The search for an iteration is exponential in the number of variables.
constexpr unsigned mostVariables = 14;
constexpr unsigned mostSearches = 256;

/// The iterations that run an op, exactly, where they do not depend on run-time values.
class Iterations {
public:
  explicit Iterations(Operation *op) : context(op->getContext()) {
    for (Operation *inner = op; isExact && !isa<func::FuncOp>(inner->getParentOp());
         inner = inner->getParentOp()) {
      if (auto loop = dyn_cast<AffineForOp>(inner->getParentOp()))
        addLoop(loop);
      else if (auto choice = dyn_cast<AffineIfOp>(inner->getParentOp()))
        addChoice(choice, inner->getBlock() == choice.getThenBlock());
      else
        isExact = false;
    }
  }

  /// A value of `subscript` outside [0, size) that some iteration has.
  std::optional<int64_t> findOutside(AffineExpr subscript, ValueRange operands, int64_t size) {
    AffineExpr value = getAffineDimExpr(0, context);
    add(value - translate(subscript, operands), /*isEquality=*/true);
    if (!isExact)
      return std::nullopt;
    if (std::optional<int64_t> below = findWith(-value - 1))
      return below;
    return ShapedType::isDynamic(size) ? std::nullopt : findWith(value - size);
  }

private:
  /// Dimension 0 is the subscript, and the loops' counters follow.
  AffineExpr counterOf(Value value) {
    unsigned next = counters.size() + 1;
    return getAffineDimExpr(counters.try_emplace(value, next).first->second, context);
  }

  AffineExpr translate(AffineExpr expr, ValueRange operands) {
    SmallVector<AffineExpr> dims;
    for (Value operand : operands)
      if (isAffineForInductionVar(operand))
        dims.push_back(counterOf(operand));
    expr.walk([&](AffineExpr part) { isExact &= !isa<AffineSymbolExpr>(part); });
    return expr.replaceDims(dims);
  }

  void add(AffineExpr constraint, bool isEquality = false) {
    constraints.push_back(constraint);
    equalities.push_back(isEquality);
  }

  void addLoop(AffineForOp loop) {
    AffineExpr counter = counterOf(loop.getInductionVar());
    AffineMap lower = loop.getLowerBoundMap();
    for (AffineExpr bound : lower.getResults())
      add(counter - translate(bound, loop.getLowerBoundOperands()));
    if (loop.getStepAsInt() > 1) {
      isExact &= lower.getNumResults() == 1;
      add(constraints.back() % loop.getStepAsInt(), /*isEquality=*/true);
    }
    for (AffineExpr bound : loop.getUpperBoundMap().getResults())
      add(translate(bound, loop.getUpperBoundOperands()) - counter - 1);
  }

  void addChoice(AffineIfOp choice, bool holds) {
    IntegerSet set = choice.getIntegerSet();
    isExact &= holds || (set.getNumConstraints() == 1 && !set.isEq(0));
    for (auto [constraint, isEquality] : llvm::zip(set.getConstraints(), set.getEqFlags())) {
      AffineExpr expr = translate(constraint, choice.getOperands());
      add(holds ? expr : -expr - 1, isEquality);
    }
  }

  std::optional<int64_t> findWith(AffineExpr violation) {
    add(violation);
    FlatLinearValueConstraints system(
        IntegerSet::get(counters.size() + 1, 0, constraints, equalities));
    constraints.pop_back();
    equalities.pop_back();
    if (system.getNumVars() > mostVariables)
      return std::nullopt;
    auto sample = system.findIntegerSample();
    return sample ? std::optional(static_cast<int64_t>(sample->front())) : std::nullopt;
  }

  MLIRContext *context;
  DenseMap<Value, unsigned> counters;
  SmallVector<AffineExpr> constraints;
  SmallVector<bool> equalities;
  bool isExact = true;
};

template <typename Access>
LogicalResult checkAccess(Access access, Ranges &ranges, unsigned &searches) {
  AffineMap map = access.getAffineMap();
  ValueRange operands = access.getMapOperands();
  for (auto [dim, subscript, size] :
       llvm::enumerate(map.getResults(), access.getMemRefType().getShape())) {
    Interval valid{0, ShapedType::isDynamic(size) ? Interval().high : size - 1};
    if (valid.contains(ranges.of(subscript, operands.take_front(map.getNumDims()),
                                 operands.drop_front(map.getNumDims()))) ||
        ++searches > mostSearches)
      continue;
    std::optional<int64_t> outside = Iterations(access).findOutside(subscript, operands, size);
    if (!outside)
      continue;
    InFlightDiagnostic error = emitError(access.getLoc());
    error << "out of bounds: subscript " << dim << " reaches " << *outside << " in "
          << access.getMemRefType() << "; change the subscript or the loop's bounds";
    error.attachNote(access.getMemRef().getLoc()) << "the array is defined here";
    return error;
  }
  return success();
}

} // namespace

LogicalResult checkBounds(func::FuncOp function, Ranges &ranges) {
  unsigned searches = 0;
  WalkResult walk = function.walk([&](Operation *op) -> WalkResult {
    if (auto load = dyn_cast<AffineLoadOp>(op))
      return checkAccess(load, ranges, searches);
    auto store = dyn_cast<AffineStoreOp>(op);
    return store ? checkAccess(store, ranges, searches) : success();
  });
  return failure(walk.wasInterrupted());
}

} // namespace sluice::importing
