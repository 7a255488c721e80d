#include "lowering/import/AffineForm.h"
#include "lowering/import/Steps.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::affine;

namespace sluice::importing {
namespace {

using arith::CmpIPredicate;
using Limits = AffineForm::Limits;

/// Expressions that are all zero, or all at least zero, as their flags say.
struct Constraints {
  Exprs exprs;
  SmallVector<bool> isEquality;

  /// Adds what it takes for `condition` to be `wanted`, if that is a conjunction.
  bool add(AffineForm &form, Value condition, bool wanted, unsigned &stepsLeft) {
    Operation *op = condition.getDefiningOp();
    if (!op || stepsLeft == 0)
      return false;
    --stepsLeft;
    if (wanted ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op))
      return add(form, op->getOperand(0), wanted, stepsLeft) &&
             add(form, op->getOperand(1), wanted, stepsLeft);
    if (isa<arith::XOrIOp>(op) && matchPattern(op->getOperand(1), m_One()))
      return add(form, op->getOperand(0), !wanted, stepsLeft);
    auto comparison = dyn_cast<arith::CmpIOp>(op);
    return comparison && add(form, comparison,
                             wanted ? comparison.getPredicate()
                                    : arith::invertPredicate(comparison.getPredicate()));
  }

  bool add(AffineForm &form, arith::CmpIOp comparison, CmpIPredicate predicate) {
    AffineExpr left = form.read(comparison.getLhs()), right = form.read(comparison.getRhs());
    if (!left || !right || predicate == CmpIPredicate::ne)
      return false;
    auto is = [&](auto... candidates) { return ((predicate == candidates) || ...); };
    using enum CmpIPredicate;
    if (is(ult, ule, ugt, uge)) {
      form.require(left, {.low = 0});
      form.require(right, {.low = 0});
    }
    AffineExpr margin = is(slt, sle, ult, ule) ? right - left : left - right;
    exprs.push_back(form.simplified(is(slt, sgt, ult, ugt) ? margin - 1 : margin));
    isEquality.push_back(is(eq));
    if (exprs.back())
      form.requireIndex(exprs.back());
    return static_cast<bool>(exprs.back());
  }

  /// Drops the constraints that always hold, and returns whether one never does.
  bool dropDecided(AffineForm &form) {
    for (size_t position = exprs.size(); position-- > 0;) {
      Interval range = form.rangeOf(exprs[position]);
      Interval allowed = isEquality[position] ? Interval{0, 0} : Interval{.low = 0};
      if (range.high < allowed.low || range.low > allowed.high)
        return true;
      if (allowed.contains(range)) {
        exprs.erase(exprs.begin() + position);
        isEquality.erase(isEquality.begin() + position);
      }
    }
    return false;
  }
};

class Raiser {
public:
  Raiser(func::FuncOp function, Ranges &ranges) : function(function), ranges(ranges) {}

  /// Outer ops go first, because what is inside them is affine in their counters.
  void raise(Block &block) {
    for (Operation *op = &block.front(); op;) {
      // Ops before this one may be moved, and ops after it are not.
      Operation *next = op->getNextNode();
      inlined = nullptr;
      Operation *result = raise(op);
      op = inlined ? inlined : next;
      if (result)
        for (Region &region : result->getRegions())
          for (Block &inner : region)
            raise(inner);
    }
  }

  /// Leaves an `affine.apply` where it is valid and exact in 32 bits, and arith ops elsewhere.
  void settle(AffineApplyOp apply) {
    if (attempt([&](AffineForm &form) { return composeApply(form, apply); }))
      return;
    Build build(apply);
    std::optional expanded =
        expandAffineMap(build, apply.getLoc(), apply.getMap(), apply.getMapOperands());
    // Only a constant divisor below one fails, and its result is undefined.
    replaceOp(apply, expanded ? expanded->front() : build.index(0));
  }

private:
  bool attempt(function_ref<bool(AffineForm &)> rewrite) {
    return llvm::any_of(std::array{true, false}, [&](bool opensSymbols) {
      AffineForm form(function, ranges, opensSymbols);
      return rewrite(form);
    });
  }

  /// Returns the op whose regions are to be raised next.
  Operation *raise(Operation *op) {
    raised = op;
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      auto rewrite = [&](AffineForm &form) { return raiseLoop(form, loop); };
      if (!attempt(rewrite) && clampBounds(loop))
        attempt(rewrite);
    } else if (auto choice = dyn_cast<scf::IfOp>(op)) {
      raiseChoice(choice);
    } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
      raiseAccess(load, [&](Build &build, AffineMap map, ValueRange operands) {
        return AffineLoadOp::create(build, load.getMemRef(), map, operands);
      });
    } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
      raiseAccess(store, [&](Build &build, AffineMap map, ValueRange operands) {
        return AffineStoreOp::create(build, store.getValue(), store.getMemRef(), map, operands);
      });
    }
    return raised;
  }

  void inlineRegion(Operation *op, Region &region, ValueRange arguments) {
    raised = nullptr;
    if (region.empty())
      return op->erase();
    if (!region.front().without_terminator().empty())
      inlined = &region.front().front();
    replaceByBlock(op, region.front(), arguments);
  }

  bool raiseLoop(AffineForm &form, scf::ForOp loop) {
    int64_t step = getConstantIntValue(loop.getStep()).value_or(0);
    Exprs lower = form.readExtremes(loop.getLowerBound(), /*isLeast=*/false);
    Exprs upper = form.readExtremes(loop.getUpperBound(), /*isLeast=*/true);
    if (step <= 0 || !llvm::isInt<31>(step) || lower.empty() || upper.empty())
      return false;
    for (AffineExpr bound : llvm::concat<AffineExpr>(lower, upper)) {
      form.requireIndex(bound);
      form.require(bound, {loop.getUnsignedCmp() ? 0 : INT32_MIN, INT32_MAX - step + 1});
    }
    if (!form.prove(Limits::Always))
      return false;

    Interval span;
    for (AffineExpr first : lower)
      for (AffineExpr end : upper)
        if (AffineExpr difference = form.simplified(end - first)) {
          Interval range = form.rangeOf(difference);
          bool isOnlyPair = lower.size() == 1 && upper.size() == 1;
          span = {isOnlyPair ? range.low : span.low, std::min(span.high, range.high)};
        }
    if (span.high <= 0) {
      raised = nullptr;
      replaceOp(loop, loop.getInitArgs());
      return true;
    }
    Values arguments{loop.getLowerBound()};
    if (span.low > 0 && span.high <= step) {
      llvm::append_range(arguments, loop.getInitArgs());
      inlineRegion(loop, loop.getRegion(), arguments);
      return true;
    }

    auto [lowerMap, lowerOperands] = form.materialize(lower);
    auto [upperMap, upperOperands] = form.materialize(upper);
    Build build(loop);
    auto affineLoop =
        AffineForOp::create(build, lowerOperands, lowerMap, upperOperands, upperMap, step,
                            loop.getInitArgs(), [](OpBuilder &, Location, Value, ValueRange) {});
    build.setInsertionPointToEnd(affineLoop.getBody());
    arguments = {build.convert(affineLoop.getInductionVar(), loop.getInductionVar().getType())};
    llvm::append_range(arguments, affineLoop.getRegionIterArgs());
    AffineYieldOp::create(build, build.absorb(*loop.getBody(), arguments));
    replaceOp(loop, affineLoop.getResults());
    raised = affineLoop;
    return true;
  }

  /// A counter that is a subscript in every iteration stays far inside 32 bits whatever its bounds
  /// may seem to be, so clamping them changes nothing.
  bool clampBounds(scf::ForOp loop) {
    bool isSubscript = llvm::any_of(loop.getInductionVar().getUses(), [&](OpOperand &use) {
      Operation *user = use.getOwner();
      return user->getBlock() == loop.getBody() && use.getOperandNumber() > 0 &&
             isa<memref::LoadOp, memref::StoreOp>(user);
    });
    if (!isSubscript || loop.getUnsignedCmp())
      return false;
    Interval clamp = Interval::ofBits(31);
    Build build(loop);
    for (OpOperand *bound : {&loop.getLowerBoundMutable(), &loop.getUpperBoundMutable()})
      if (!ranges.of(bound->get()).fitsIndex()) {
        Value capped = arith::MinSIOp::create(build, bound->get(), build.index(clamp.high));
        bound->set(arith::MaxSIOp::create(build, capped, build.index(clamp.low)));
      }
    return true;
  }

  void raiseChoice(scf::IfOp choice) {
    if (std::optional<int64_t> constant = getConstantIntValue(choice.getCondition()))
      return inlineRegion(choice, choice->getRegion(*constant ? 0 : 1), {});
    for (bool wanted : {true, false})
      if (attempt([&](AffineForm &form) {
            Constraints constraints;
            unsigned steps = 64;
            // An argument that is merely compared may be any number, so it gets no limit.
            return constraints.add(form, choice.getCondition(), wanted, steps) &&
                   form.prove(form.dims.empty() ? Limits::Never : Limits::Always) &&
                   replaceChoice(form, choice, constraints, wanted);
          }))
        return;

    // Any condition that no loop changes can be a symbol.
    AffineForm form(function, ranges, /*opensSymbols=*/false);
    Build build(choice);
    Value flag = arith::ExtUIOp::create(build, build.getI32Type(), choice.getCondition());
    if (AffineExpr symbol = form.symbolFor(flag))
      replaceChoice(form, choice, {{symbol - 1}, {false}}, /*meansThen=*/true);
  }

  bool replaceChoice(AffineForm &form, scf::IfOp choice, Constraints constraints, bool meansThen) {
    Region &ifHolds = choice->getRegion(meansThen ? 0 : 1);
    Region &otherwise = choice->getRegion(meansThen ? 1 : 0);
    bool neverHolds = constraints.dropDecided(form);
    if (neverHolds || constraints.exprs.empty()) {
      inlineRegion(choice, neverHolds ? otherwise : ifHolds, {});
      return true;
    }

    auto [map, operands] = form.materialize(constraints.exprs);
    IntegerSet set = IntegerSet::get(map.getNumDims(), map.getNumSymbols(), map.getResults(),
                                     constraints.isEquality);
    Build build(choice);
    auto affineIf =
        AffineIfOp::create(build, choice.getResultTypes(), set, operands, !otherwise.empty());
    for (auto [from, to] : llvm::zip(std::array{&ifHolds, &otherwise}, affineIf->getRegions()))
      if (!from->empty()) {
        to.front().clear();
        build.setInsertionPointToEnd(&to.front());
        AffineYieldOp::create(build, build.absorb(from->front(), {}));
      }
    replaceOp(choice, affineIf.getResults());
    raised = affineIf;
    return true;
  }

  static bool readSubscripts(AffineForm &form, ValueRange indices, Exprs &exprs) {
    for (Value index : indices) {
      exprs.push_back(form.read(index));
      if (!exprs.back())
        return false;
      form.requireSubscript(exprs.back());
    }
    return form.prove(Limits::IfNeeded);
  }

  template <typename Access, typename Create>
  void raiseAccess(Access access, Create create) {
    auto rewrite = [&](AffineForm &form) {
      Exprs exprs;
      if (!readSubscripts(form, access.getIndices(), exprs))
        return false;
      auto [map, operands] = form.materialize(exprs);
      Build build(access);
      replaceOp(access, create(build, map, operands)->getResults());
      raised = nullptr;
      return true;
    };
    attempt(rewrite);
  }

  bool composeApply(AffineForm &form, AffineApplyOp apply) {
    AffineExpr expr = form.read(apply);
    if (!expr)
      return false;
    form.requireIndex(expr);
    // An invariant result that stands for itself has not been composed.
    if (llvm::is_contained(form.symbols, apply.getResult()) || !form.prove(Limits::Never))
      return false;
    auto [map, operands] = form.materialize(expr);
    replaceOp(apply, Build(apply).apply(map, operands));
    return true;
  }

  func::FuncOp function;
  Ranges &ranges;
  Operation *raised = nullptr;  ///< What stands in place of the op that was last raised.
  Operation *inlined = nullptr; ///< The first op of its body, where that took its place.
};

} // namespace

void raiseToAffine(func::FuncOp function, Ranges &ranges) {
  Raiser raiser(function, ranges);
  raiser.raise(function.front());

  SmallVector<AffineApplyOp> applies;
  function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
    else if (auto apply = dyn_cast<AffineApplyOp>(op))
      applies.push_back(apply);
  });
  for (AffineApplyOp apply : applies)
    raiser.settle(apply);
}

} // namespace sluice::importing
