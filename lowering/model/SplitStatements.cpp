#include "lowering/model/Regions.h"

#include "dialects/ModelOps.h"
#include "lowering/model/Model.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace sluice {
namespace {

/// Longer statements stay whole, which bounds the work here.
constexpr size_t mostOps = 256;

using Slice = SetVector<Operation *>;

void collect(Operation *op, Block *block, Slice &slice) {
  if (!op || op->getBlock() != block || slice.contains(op))
    return;
  for (Value operand : op->getOperands())
    collect(operand.getDefiningOp(), block, slice);
  slice.insert(op);
}

/// The loop counters that a store's address depends on.
DenseSet<Value> countersOf(Operation *store) {
  Slice address;
  DenseSet<Value> counters;
  SmallVector<Value> inputs(accessIndices(store).getAsOperandRange());
  for (Value index : accessIndices(store).getAsOperandRange())
    collect(index.getDefiningOp(), store->getBlock(), address);
  for (Operation *op : address)
    llvm::append_range(inputs, op->getOperands());
  counters.insert_range(llvm::make_filter_range(inputs, affine::isAffineForInductionVar));
  return counters;
}

/// Whether the work of `last`, a statement's final store, can run after all the rest of it with
/// nothing but loads and subscripts done twice.
bool standsAlone(Operation *last, const Slice &own) {
  Block *block = last->getBlock();
  Slice others;
  DenseSet<Value> written;
  for (memref::StoreOp store : block->getOps<memref::StoreOp>())
    if (store != last) {
      collect(store, block, others);
      written.insert(store.getMemref());
    }
  return !others.empty() && llvm::all_of(own, [&](Operation *op) {
    if (Value memref = accessedMemref(op))
      return !written.contains(memref);
    return !others.contains(op) || op->getResult(0).getType().isIndex();
  });
}

void split(StatementOp statement) {
  Block *block = statement.getBody();
  if (block->getOperations().size() > mostOps ||
      llvm::any_of(*block, [](Operation &op) { return op.getNumRegions(); }))
    return;
  bool isBetweenLoops = isa_and_present<affine::AffineForOp>(statement->getPrevNode()) &&
                        isa_and_present<affine::AffineForOp>(statement->getNextNode());
  while (isa_and_present<memref::StoreOp>(block->empty() ? nullptr : &block->back())) {
    Operation *last = &block->back();
    Slice own;
    collect(last, block, own);
    bool differs = llvm::any_of(block->getOps<memref::StoreOp>(), [&](Operation *store) {
      return countersOf(store) != countersOf(last);
    });
    if (!(isBetweenLoops || differs) || !standsAlone(last, own))
      return;

    OpBuilder builder(statement.getContext());
    builder.setInsertionPointAfter(statement);
    builder.createBlock(&StatementOp::create(builder, last->getLoc()).getBodyRegion());
    IRMapping copies;
    for (Operation *op : own)
      builder.clone(*op, copies);
    for (Operation *op : llvm::reverse(own))
      if (op->use_empty())
        op->erase();
  }
}

} // namespace

void splitStatements(Operation *region) {
  std::vector<StatementOp> statements;
  region->walk([&](StatementOp statement) { statements.push_back(statement); });
  llvm::for_each(statements, split);
}

} // namespace sluice
