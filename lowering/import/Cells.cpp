// One-element allocas, which are how C compilers keep local variables.
#include "lowering/import/Build.h"
#include "lowering/import/Steps.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// Gives each loop body that passes nothing in or out through a cell a cell of its own, so that
/// reusing a variable does not order the iterations.
class Localizer {
public:
  explicit Localizer(memref::AllocaOp cell) : cell(cell) {
    for (Operation *user : cell->getUsers())
      for (Operation *op = user; op != cell->getParentOp(); op = op->getParentOp())
        touching[op->getBlock()].push_back(op);
    for (auto &[block, ops] : touching) {
      llvm::sort(ops, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
      ops.erase(llvm::unique(ops), ops.end());
    }
  }

  void localize(Block &block, bool isReadLater) {
    for (Operation *op : llvm::reverse(opsIn(block))) {
      isReadLater = !isa<memref::StoreOp>(op) && (isReadLater || readsOldValue(op));
      for (Region &region : op->getRegions())
        for (Block &inner : region) {
          localize(inner, isReadLater);
          if (!isReadLater && isa<scf::ForOp>(op))
            giveOwnCell(inner);
        }
    }
  }

private:
  ArrayRef<Operation *> opsIn(Block &block) const {
    auto found = touching.find(&block);
    return found == touching.end() ? ArrayRef<Operation *>() : found->second;
  }

  bool readsOldValue(Operation *op) const {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Operation *inner : opsIn(block)) {
          if (isa<memref::StoreOp>(inner))
            break;
          if (readsOldValue(inner))
            return true;
        }
    return isa<memref::LoadOp>(op);
  }

  void giveOwnCell(Block &body) {
    Value own = OpBuilder::atBlockBegin(&body).clone(*cell)->getResult(0);
    cell.getResult().replaceUsesWithIf(
        own, [&](OpOperand &use) { return body.findAncestorOpInBlock(*use.getOwner()); });
  }

  memref::AllocaOp cell;
  /// The ops of each block that are, or hold, a load or store of the cell.
  DenseMap<Block *, SmallVector<Operation *>> touching;
};

SmallVector<memref::AllocaOp> cellsOf(func::FuncOp function) {
  SmallVector<memref::AllocaOp> cells;
  function.walk([&](memref::AllocaOp cell) {
    if (cell.getType().hasStaticShape() && cell.getType().getNumElements() == 1 &&
        llvm::all_of(cell->getUsers(), llvm::IsaPred<memref::LoadOp, memref::StoreOp>))
      cells.push_back(cell);
  });
  return cells;
}

/// Replaces the loads of a cell that is stored to only once by the value stored.
void forward(memref::AllocaOp cell, const DominanceInfo &dominance) {
  auto stores = llvm::filter_to_vector(cell->getUsers(), llvm::IsaPred<memref::StoreOp>);
  if (stores.size() != 1)
    return;
  for (Operation *load : llvm::make_early_inc_range(cell->getUsers()))
    if (dominance.properlyDominates(stores.front(), load))
      replaceOp(load, stores.front()->getOperand(0));
}

} // namespace

void simplifyCells(func::FuncOp function) {
  for (memref::AllocaOp cell : cellsOf(function))
    Localizer(cell).localize(*cell->getBlock(), /*isReadLater=*/false);
  DominanceInfo dominance;
  for (memref::AllocaOp cell : cellsOf(function))
    forward(cell, dominance);
}

} // namespace sluice::importing
