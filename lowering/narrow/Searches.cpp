// A loop that keeps the best key so far, and what goes with it, depends on the order of its
// iterations only through ties. So one reduction finds the best key, and a second the iteration
// that wins with it. That iteration alone then runs as it is written. With no key, the last
// iteration that passes the test wins.
#include "lowering/narrow/Carried.h"
#include "lowering/narrow/Steps.h"

#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

/// Below this, two passes and a third start cost more than they save.
constexpr uint64_t fewestTrips = 64;

struct Search {
  Choice choice;
  Value key;
  unsigned position = 0; ///< Of the carried value that holds the best key.
  StringRef extreme;     ///< The op that gives the better of two keys.
  bool lastWins = false;
};

/// Reads a test under which `key` replaces the best so far. A NaN must never do so.
std::optional<Search> readTest(const Choice &choice, Value best, unsigned position) {
  Value key = choice.taken->get();
  Operation *test = choice.condition.getDefiningOp();
  if (!isa_and_present<CmpIOp, CmpFOp>(test) || !llvm::is_contained(test->getOperands(), key) ||
      !llvm::is_contained(test->getOperands(), best) || key == best)
    return std::nullopt;
  bool isFloat = isa<CmpFOp>(test);
  StringRef name = isFloat ? stringifyEnum(cast<CmpFOp>(test).getPredicate())
                           : stringifyEnum(cast<CmpIOp>(test).getPredicate());
  StringRef order = name.drop_front();
  if (!llvm::is_contained({"gt", "ge", "lt", "le"}, order) ||
      !(isFloat ? key.getType().isF32() && (name.front() == 'o') == choice.takesIfTrue
                : isNumber(key) && llvm::is_contained(laneWidths, widthOf(key))))
    return std::nullopt;
  bool isMaximum = ((order.front() == 'g') == (test->getOperand(0) == key)) == choice.takesIfTrue;
  StringRef extreme = isFloat               ? isMaximum ? "arith.maxnumf" : "arith.minnumf"
                      : name.front() == 's' ? isMaximum ? "arith.maxsi" : "arith.minsi"
                      : isMaximum           ? "arith.maxui"
                                            : "arith.minui";
  return Search{choice, key, position, extreme, (order.back() == 'e') == choice.takesIfTrue};
}

std::optional<Search> findSearch(AffineForOp loop) {
  std::optional<Search> search;
  std::optional<Choice> first;
  for (auto [position, carried, next] :
       llvm::enumerate(loop.getRegionIterArgs(), loop.getYieldedValues())) {
    std::optional<Choice> choice = choiceBetween(next, carried);
    first = first ? first : choice;
    if (!choice || choice->condition != first->condition ||
        choice->takesIfTrue != first->takesIfTrue)
      return std::nullopt;
    if (carried.hasOneUse())
      continue;
    if (search || !carried.hasNUses(2) || !(search = readTest(*choice, carried, position)))
      return std::nullopt;
  }
  // An integer with nothing beside it is a plain maximum.
  if (!first || (search && loop.getNumResults() == 1 && isNumber(search->key)))
    return std::nullopt;
  // The test sees the best key so far, so only the choices may see the test.
  auto isChoice = [&](Operation *user) {
    return isa<SelectOp, scf::IfOp>(user) && llvm::all_of(user->getResults(), [&](Value result) {
             return llvm::is_contained(loop.getYieldedValues(), result);
           });
  };
  auto isPlain = [&](Operation *op) -> WalkResult {
    return success(isa<affine::AffineLoadOp, memref::LoadOp, scf::IfOp>(op) ||
                   (!op->getNumRegions() && isMemoryEffectFree(op)));
  };
  return llvm::all_of(first->condition.getUsers(), isChoice) &&
                 !loop.getBody()->walk(isPlain).wasInterrupted()
             ? std::optional(search.value_or(Search{.choice = *first, .lastWins = true}))
             : std::nullopt;
}

class SearchSplitter {
public:
  SearchSplitter(AffineForOp loop, const Search &search)
      : loop(loop), search(search), build(loop) {}

  void run() {
    auto keyIn = [&](const IRMapping &body, Value) { return body.lookupOrDefault(search.key); };
    Value best =
        search.key ? reduce(loop.getInits()[search.position], search.extreme, keyIn) : Value();
    auto wins = [&](const IRMapping &body) {
      if (!best)
        return body.lookupOrDefault(search.choice.condition);
      Value key = body.lookupOrDefault(search.key);
      return isNumber(key) ? build.compare(CmpIPredicate::eq, key, best)
                           : build.make<CmpFOp>(CmpFPredicate::OEQ, key, best);
    };
    Value start = affine::makeComposedAffineApply(build, loop.getLoc(), loop.getLowerBoundMap(),
                                                  getAsOpFoldResult(loop.getLowerBoundOperands()));
    Value none = build.integer(32, search.lastWins ? -1 : INT32_MAX);
    Value winner =
        reduce(none, search.lastWins ? "arith.maxsi" : "arith.minsi",
               [&](const IRMapping &body, Value counter) {
                 Value offset =
                     build.make<IndexCastOp>(none.getType(), build.make<SubIOp>(counter, start));
                 return best || search.choice.takesIfTrue ? build.select(wins(body), offset, none)
                                                          : build.select(wins(body), none, offset);
               });
    Value counter = build.make<AddIOp>(start, build.make<IndexCastOp>(start.getType(), winner));
    auto branch = scf::IfOp::create(
        build, build.compare(CmpIPredicate::ne, winner, none),
        [&](OpBuilder &inside, Location) { runOnce(inside, counter); },
        [&](OpBuilder &inside, Location at) { scf::YieldOp::create(inside, at, loop.getInits()); });
    loop.replaceAllUsesWith(branch.getResults());
    loop.erase();
  }

private:
  IRMapping cloneBody(OpBuilder &builder, Value counter) {
    IRMapping copies;
    copies.map(loop.getInductionVar(), counter);
    copies.map(loop.getRegionIterArgs(), loop.getInits());
    for (Operation &op : loop.getBody()->without_terminator())
      builder.clone(op, copies);
    return copies;
  }

  Value reduce(Value initial, StringRef combiner,
               function_ref<Value(const IRMapping &body, Value counter)> termOf) {
    AffineForOp pass = createLoopLike(build, loop, initial);
    OpBuilder::InsertionGuard guard(build);
    build.setInsertionPointToStart(pass.getBody());
    Value counter = pass.getInductionVar();
    Value term = termOf(cloneBody(build, counter), counter);
    Operation *step =
        build.OpBuilder::create(loop.getLoc(), build.getStringAttr(combiner),
                                {pass.getRegionIterArgs().front(), term}, initial.getType());
    affine::AffineYieldOp::create(build, step->getResults());
    return pass.getResult(0);
  }

  void runOnce(OpBuilder &builder, Value counter) {
    IRMapping copies = cloneBody(builder, counter);
    scf::YieldOp::create(builder, loop.getLoc(),
                         llvm::map_to_vector(loop.getYieldedValues(),
                                             [&](Value next) { return copies.lookup(next); }));
    // The counter is data now.
    builder.getBlock()->walk([](affine::AffineLoadOp load) {
      Build before(load);
      auto indices =
          affine::expandAffineMap(before, load.getLoc(), load.getMap(), load.getMapOperands());
      load.replaceAllUsesWith(before.make<memref::LoadOp>(load.getMemRef(), indices.value()));
      load.erase();
    });
  }

  AffineForOp loop;
  Search search;
  Build build;
};

} // namespace

void splitSearches(Operation *root, const CompileOptions &options) {
  root->walk([&](AffineForOp loop) {
    if (needsOwnLanes(loop, options.target) && loop.getLowerBoundMap().getNumResults() == 1 &&
        affine::getConstantTripCount(loop).value_or(fewestTrips) >= fewestTrips)
      if (std::optional<Search> search = findSearch(loop))
        SearchSplitter(loop, *search).run();
  });
}

} // namespace sluice::narrowing
