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

struct Search {
  Choice choice;
  Value key;
  unsigned position = 0; ///< Of the carried value that holds the best key.
  StringRef extreme;     ///< The op that gives the better of two keys.
  bool lastWins = false;
  SmallVector<unsigned> members; ///< The positions of all the values that the test chooses.
};

/// Reads a test under which `key` replaces the best so far.
std::optional<Search> readTest(const Choice &choice, Value best, unsigned position) {
  Value key = choice.taken->get();
  Operation *test = choice.condition.getDefiningOp();
  // TOSA lets the first NaN win: `!(key <= best) && best == best`.
  auto isNumeric =
      isa_and_present<AndIOp>(test) ? test->getOperand(1).getDefiningOp<CmpFOp>() : nullptr;
  bool nanWins = isNumeric && isNumeric.getPredicate() == CmpFPredicate::ORD &&
                 isNumeric->hasOneUse() && llvm::count(isNumeric.getOperands(), best) == 2 &&
                 choice.takesIfTrue;
  if (nanWins)
    test = test->getOperand(0).hasOneUse() ? test->getOperand(0).getDefiningOp() : nullptr;
  if (!best.hasNUses(nanWins ? 4 : 2))
    return std::nullopt;
  if (!isa_and_present<CmpIOp, CmpFOp>(test) || !llvm::is_contained(test->getOperands(), key) ||
      !llvm::is_contained(test->getOperands(), best) || key == best)
    return std::nullopt;
  bool isFloat = isa<CmpFOp>(test);
  StringRef name = isFloat ? stringifyEnum(cast<CmpFOp>(test).getPredicate())
                           : stringifyEnum(cast<CmpIOp>(test).getPredicate());
  StringRef order = name.drop_front();
  if (!llvm::is_contained({"gt", "ge", "lt", "le"}, order) ||
      !(isFloat ? key.getType().isF32() && (name.front() == 'o') == (choice.takesIfTrue && !nanWins)
                : isNumber(key) && llvm::is_contained(laneWidths, widthOf(key))))
    return std::nullopt;
  bool isMaximum = ((order.front() == 'g') == (test->getOperand(0) == key)) == choice.takesIfTrue;
  if (nanWins)
    return order.back() == 'e'
               ? std::nullopt
               : std::optional(Search{choice, key, position,
                                      isMaximum ? "arith.maximumf" : "arith.minimumf"});
  StringRef extreme = isFloat               ? isMaximum ? "arith.maxnumf" : "arith.minnumf"
                      : name.front() == 's' ? isMaximum ? "arith.maxsi" : "arith.minsi"
                      : isMaximum           ? "arith.maxui"
                                            : "arith.minui";
  return Search{choice, key, position, extreme, (order.back() == 'e') == choice.takesIfTrue};
}

/// The search that the carried value at `position` is part of.
std::optional<Search> findSearch(AffineForOp loop, unsigned position) {
  auto choiceAt = [&](unsigned at) {
    return choiceBetween(loop.getYieldedValues()[at], loop.getRegionIterArgs()[at]);
  };
  std::optional<Choice> first = choiceAt(position);
  if (!first)
    return std::nullopt;
  std::optional<Search> search = Search{.choice = *first, .lastWins = true};
  SmallVector<unsigned> members;
  DenseSet<Value> chosen;
  for (auto [at, carried] : llvm::enumerate(loop.getRegionIterArgs())) {
    std::optional<Choice> choice = choiceAt(at);
    if (!choice || choice->condition != first->condition ||
        choice->takesIfTrue != first->takesIfTrue)
      continue;
    members.push_back(at);
    chosen.insert(loop.getYieldedValues()[at]);
    if (carried.hasOneUse())
      continue;
    search = search->key ? std::nullopt : readTest(*choice, carried, at);
    if (!search)
      return std::nullopt;
  }
  search->members = members;
  // The test sees the best key so far, so only the choices may see the test.
  for (Operation *user : first->condition.getUsers())
    if (!isa<SelectOp, scf::IfOp>(user) ||
        !llvm::all_of(user->getResults(), [&](Value result) { return chosen.contains(result); }))
      return std::nullopt;
  // Nor may any other carried value reach them.
  SetVector<Operation *> reached;
  for (auto [at, carried] : llvm::enumerate(loop.getRegionIterArgs()))
    if (!llvm::is_contained(members, at))
      reached.insert_range(carried.getUsers());
  for (size_t next = 0; next < reached.size(); ++next) {
    Operation *op = loop.getBody()->findAncestorOpInBlock(*reached[next]);
    if (llvm::any_of(op->getResults(), [&](Value result) { return chosen.contains(result); }))
      return std::nullopt;
    reached.insert_range(op->getUsers());
  }
  // An integer with nothing beside it is a plain maximum.
  return search->key && members.size() == 1 && isNumber(search->key) ? std::nullopt : search;
}

bool onlyReads(AffineForOp loop) {
  auto isPlain = [&](Operation *op) -> WalkResult {
    return success(isa<affine::AffineLoadOp, memref::LoadOp, scf::IfOp>(op) ||
                   (!op->getNumRegions() && isMemoryEffectFree(op)));
  };
  return !loop.getBody()->walk(isPlain).wasInterrupted();
}

class SearchSplitter {
public:
  SearchSplitter(AffineForOp loop, const Search &search)
      : loop(loop), search(search), build(loop) {}

  /// Gives the members their results, and leaves the loop as it is.
  void run() {
    auto keyIn = [&](const IRMapping &body, Value) { return body.lookupOrDefault(search.key); };
    Value best =
        search.key ? reduce(loop.getInits()[search.position], search.extreme, keyIn) : Value();
    auto wins = [&](const IRMapping &body) {
      if (!best)
        return body.lookupOrDefault(search.choice.condition);
      Value key = body.lookupOrDefault(search.key);
      if (isNumber(key))
        return build.compare(CmpIPredicate::eq, key, best);
      Value isBest = build.make<CmpFOp>(CmpFPredicate::OEQ, key, best);
      return search.extreme.ends_with("imumf")
                 ? build.make<OrIOp>(isBest, build.make<CmpFOp>(CmpFPredicate::UNE, key, key))
                 : isBest;
    };
    Value start = affine::makeComposedAffineApply(build, loop.getLoc(), loop.getLowerBoundMap(),
                                                  getAsOpFoldResult(loop.getLowerBoundOperands()));
    Value none = build.integer(rv32::wordBits, search.lastWins ? -1 : INT32_MAX);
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
        [&](OpBuilder &inside, Location at) {
          scf::YieldOp::create(inside, at, membersOf(loop.getInits()));
        });
    for (auto [position, result] : llvm::zip(search.members, branch.getResults()))
      loop.getResult(position).replaceAllUsesWith(result);
  }

private:
  SmallVector<Value> membersOf(ValueRange all) const {
    return llvm::map_to_vector(search.members, [&](unsigned position) { return all[position]; });
  }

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
                         llvm::map_to_vector(membersOf(loop.getYieldedValues()),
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
    if (!loop.getNumResults() || !isLongAndAlone(loop, options.target) || !onlyReads(loop))
      return;
    auto left = llvm::to_vector(llvm::seq(loop.getNumResults()));
    for (unsigned position : llvm::seq(loop.getNumResults()))
      if (std::optional<Search> search =
              llvm::is_contained(left, position) ? findSearch(loop, position) : std::nullopt) {
        SearchSplitter(loop, *search).run();
        llvm::erase_if(left, [&](unsigned at) { return llvm::is_contained(search->members, at); });
      }
    if (left.size() == loop.getNumResults())
      return;
    Build build(loop);
    AffineForOp rest =
        cloneCarrying(build, loop, left, loop.getInits(),
                      [&](unsigned position, Value) { return loop.getInits()[position]; });
    for (auto [position, result] : llvm::zip(left, rest.getResults()))
      loop.getResult(position).replaceAllUsesWith(result);
    loop.erase();
  });
}

} // namespace sluice::narrowing
