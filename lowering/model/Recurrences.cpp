#include "lowering/model/Regions.h"

#include "dialects/ModelOps.h"
#include "lowering/model/Dependences.h"
#include "lowering/model/Reduction.h"
#include "lowering/model/Temporaries.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace sluice {
namespace {

constexpr size_t mostOps = 256;

/// Whether the statement's innermost loop is long, has to run in order, and has no loop around it
/// that could fill the lanes.
bool isLoneRecurrence(const Dependences &dependences, int number, int64_t lanes) {
  const Model &model = dependences.model;
  const Statement &statement = model.statements[number];
  Block &body = statement.op->getRegion(0).front();
  if (statement.loops.empty() || statement.ranges.back().size() < 4 * lanes ||
      body.getOperations().size() > mostOps ||
      llvm::any_of(body, [](Operation &op) { return op.getNumRegions(); }) ||
      llvm::any_of(llvm::drop_end(statement.ranges),
                   [&](Range outer) { return outer.size() >= lanes; }))
    return false;
  auto isReduced = [&](int write) {
    return llvm::any_of(statement.accesses, [&](int read) {
      const Access &load = model.accesses[read], &store = model.accesses[write];
      return !load.isWrite && load.array == store.array && load.subscripts == store.subscripts &&
             !llvm::is_contained(load.subscripts, std::nullopt) &&
             reductionOpcode(load.op, store.op);
    });
  };
  return !llvm::all_of(model.writesAmong(statement.accesses), isReduced) &&
         dependences.safeRun(number) < lanes;
}

void split(Operation *region, StatementOp statement) {
  Block *body = statement.getBody();
  DenseSet<Value> written;
  for (memref::StoreOp store : body->getOps<memref::StoreOp>())
    written.insert(store.getMemref());
  // What no earlier iteration can change.
  SetVector<Operation *> free;
  auto isFree = [&](Value value) {
    return value.getParentBlock() != body || free.contains(value.getDefiningOp());
  };
  for (Operation &op : *body)
    if (op.getNumResults() == 1 && !written.contains(accessedMemref(&op)) &&
        llvm::all_of(op.getOperands(), isFree))
      free.insert(&op);

  auto isWork = [](Operation *op) {
    return op->getNumOperands() && !accessedMemref(op) && !isa<CastOpInterface>(op) &&
           !op->getResult(0).getType().isIndex() && !op->getResult(0).getType().isInteger(1);
  };
  auto isLeft = [&](OpOperand &use) { return !free.contains(use.getOwner()); };
  auto passed = llvm::filter_to_vector(
      free, [&](Operation *op) { return isWork(op) && llvm::any_of(op->getUses(), isLeft); });
  // Each value that is passed on costs the scalar core a load.
  if (passed.empty() || llvm::count_if(free, isWork) < std::ssize(passed) + 1)
    return;

  OpBuilder early(statement), late = OpBuilder::atBlockBegin(body);
  early.createBlock(&StatementOp::create(early, statement.getLoc()).getBodyRegion());
  IRMapping copies;
  for (Operation *op : free)
    early.clone(*op, copies);
  SmallVector<Value> counters = countersAround(statement->getBlock());
  for (Operation *op : passed) {
    Value value = op->getResult(0);
    Value cell = createTemporary(region, op->getLoc(), counters.size(), value.getType());
    memref::StoreOp::create(early, op->getLoc(), copies.lookup(value), cell, counters);
    value.replaceAllUsesWith(memref::LoadOp::create(late, op->getLoc(), cell, counters));
  }
  for (Block *block : {early.getBlock(), body})
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (isOpTriviallyDead(&op))
        op.erase();
}

} // namespace

void splitRecurrences(Operation *region, int64_t lanes) {
  Model model(region);
  Dependences dependences(model);
  auto lone = llvm::filter_to_vector(model.allStatements(), [&](int statement) {
    return isLoneRecurrence(dependences, statement, lanes);
  });
  for (int statement : lone)
    split(region, cast<StatementOp>(model.statements[statement].op));
}

} // namespace sluice
