#include "lowering/model/Regions.h"

#include "dialects/ModelOps.h"
#include "lowering/model/Model.h"
#include "lowering/model/Temporaries.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using affine::AffineForOp;
using affine::AffineIfOp;

namespace sluice {
namespace {

/// An else branch is copied once for each way to miss the condition, up to this many.
constexpr size_t mostElseCopies = 6;
/// A value that takes more ops than this to compute again goes through memory.
constexpr int mostRepeatedOps = 8;

bool isStructure(Operation &op) { return isa<AffineForOp, AffineIfOp, affine::AffineYieldOp>(op); }

/// The first op of the first statement that uses a block's argument. A load placed there leaves the
/// statements before it free of the dependence.
Operation *startOfFirstUser(BlockArgument argument) {
  Block *block = argument.getOwner();
  Operation *first = block->getTerminator();
  for (Operation *user : argument.getUsers())
    if (Operation *top = block->findAncestorOpInBlock(*user); top->isBeforeInBlock(first))
      first = top;
  while (first->getPrevNode() && !isStructure(*first->getPrevNode()))
    first = first->getPrevNode();
  return first;
}

struct Cell {
  Value memref;
  SmallVector<Value> counters;

  Value load(OpBuilder &builder, Location at) const {
    return memref::LoadOp::create(builder, at, memref, counters);
  }
  void store(OpBuilder &builder, Location at, Value value) const {
    memref::StoreOp::create(builder, at, value, memref, counters);
  }
};

class StatementFormer {
public:
  explicit StatementFormer(Operation *region) : region(region), indices(region) {}

  void run() {
    Block &body = region->getRegion(0).front();
    keepLinearStructure(body);
    adoptAllocations();
    wrapStatements(body);
    std::vector<StatementOp> statements;
    region->walk([&](StatementOp statement) { statements.push_back(statement); });
    for (StatementOp statement : statements)
      for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*statement.getBody())))
        passOnResults(&op, statement);
    region->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (op != region && isOpTriviallyDead(op))
        op->erase();
    });
  }

private:
  Cell createCell(Location at, Type element, Block *block) {
    SmallVector<Value> counters = countersAround(block);
    return {createTemporary(region, at, counters.size(), element), counters};
  }

  /// Leaves affine only the loops and conditions that the model can describe exactly.
  void keepLinearStructure(Block &block) {
    // Each case adds and erases ops around its own, so the next one is found afterwards.
    for (Operation *op = &block.front(); op;) {
      auto loop = dyn_cast<AffineForOp>(op);
      auto branch = dyn_cast<AffineIfOp>(op);
      if (loop && indices.enterLoop(loop)) {
        loop = carryThroughCells(loop);
        keepLinearStructure(*loop.getBody());
        op = loop->getNextNode();
      } else if (branch && !branch.getNumResults() && indices.readCondition(branch) &&
                 (!branch.hasElse() || missesOf(branch).size() <= mostElseCopies)) {
        for (AffineIfOp piece : splitElse(branch))
          keepLinearStructure(*piece.getThenBlock());
        op = op->getNextNode();
      } else {
        lowerAffineStructure(std::exchange(op, op->getNextNode()));
      }
    }
  }

  /// Conditions that do not overlap and together hold exactly where the branch's does not.
  static std::vector<IntegerSet> missesOf(AffineIfOp branch) {
    IntegerSet set = branch.getIntegerSet();
    std::vector<IntegerSet> misses;
    SmallVector<AffineExpr> held;
    auto miss = [&](AffineExpr form) {
      held.push_back(-form - 1);
      misses.push_back(IntegerSet::get(set.getNumDims(), set.getNumSymbols(), held,
                                       SmallVector<bool>(held.size(), false)));
      held.back() = form;
    };
    for (auto [form, isEquality] : llvm::zip(set.getConstraints(), set.getEqFlags())) {
      miss(form);
      if (isEquality)
        miss(-form);
    }
    return misses;
  }

  /// Returns the branch and those that take the place of its else, as far as they stay affine.
  std::vector<AffineIfOp> splitElse(AffineIfOp branch) {
    std::vector<AffineIfOp> pieces = {branch};
    if (!branch.hasElse())
      return pieces;
    OpBuilder builder(branch);
    for (IntegerSet miss : missesOf(branch)) {
      auto piece = AffineIfOp::create(builder, branch.getLoc(), miss, branch.getOperands(), false);
      OpBuilder inside = piece.getThenBodyBuilder();
      IRMapping copies;
      for (Operation &op : branch.getElseBlock()->without_terminator())
        inside.clone(op, copies);
      if (indices.readCondition(piece))
        pieces.push_back(piece);
      else
        lowerAffineStructure(piece);
    }
    branch.getElseRegion().dropAllReferences();
    branch.getElseRegion().getBlocks().clear();
    return pieces;
  }

  /// The cell of an outer loop's carried value, if the inner loop merely continues it.
  std::optional<Cell> continuedCell(Value initial, Value result) {
    auto load = initial.getDefiningOp<memref::LoadOp>();
    if (!load || !initial.hasOneUse() || !result.hasOneUse() ||
        !carriers.contains(load.getMemref()))
      return std::nullopt;
    auto store = dyn_cast<memref::StoreOp>(*result.user_begin());
    Block *block = result.getParentBlock();
    if (!store || store.getMemref() != load.getMemref() || store->getBlock() != block ||
        load->getBlock() != block)
      return std::nullopt;
    // The carrier's only other accesses in this block would be those of a loop before this one.
    auto isOther = [&](Operation *user) {
      return user != load && user != store && block->findAncestorOpInBlock(*user);
    };
    if (llvm::any_of(load.getMemref().getUsers(), isOther))
      return std::nullopt;
    store.erase();
    return Cell{load.getMemref(), load.getIndices()};
  }

  AffineForOp carryThroughCells(AffineForOp loop) {
    if (!loop.getNumResults())
      return loop;
    Location at = loop.getLoc();
    OpBuilder before(loop), after(loop);
    Operation *yield = loop.getBody()->getTerminator();
    SmallVector<Cell> cells;
    for (auto [initial, argument, result] :
         llvm::zip(loop.getInits(), loop.getRegionIterArgs(), loop.getResults())) {
      std::optional<Cell> cell = continuedCell(initial, result);
      if (!cell) {
        cell = createCell(at, initial.getType(), loop->getBlock());
        carriers.insert(cell->memref);
        cell->store(before, at, initial);
        after.setInsertionPointAfter(loop);
        result.replaceAllUsesWith(cell->load(after, at));
      }
      OpBuilder early(startOfFirstUser(argument));
      argument.replaceAllUsesWith(cell->load(early, at));
      cells.push_back(*cell);
    }
    OpBuilder last(yield);
    for (auto [cell, next] : llvm::zip(cells, yield->getOperands()))
      cell.store(last, at, next);
    yield->setOperands({});
    loop.getBody()->eraseArguments(1, loop.getNumResults());
    auto plain = AffineForOp::create(before, at, loop.getLowerBoundOperands(),
                                     loop.getLowerBoundMap(), loop.getUpperBoundOperands(),
                                     loop.getUpperBoundMap(), loop.getStepAsInt());
    plain.getRegion().takeBody(loop.getRegion());
    SmallVector<Value> initials = loop.getInits();
    loop.erase();
    for (Value initial : SetVector<Value>(initials.begin(), initials.end()))
      if (auto load = initial.getDefiningOp<memref::LoadOp>(); load && load->use_empty())
        load.erase();
    return plain;
  }

  /// Turns each array that is allocated in the region, or for it alone, into a temporary.
  void adoptAllocations() {
    SetVector<Value> arrays;
    region->walk([&](Operation *op) {
      if (Value memref = accessedMemref(op))
        arrays.insert(memref);
    });
    for (Value array : arrays) {
      Operation *allocation = array.getDefiningOp();
      if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(allocation) ||
          allocation->getNumOperands())
        continue;
      bool isInside = region->isAncestor(allocation);
      bool isForRegion = allocation->getBlock() == region->getBlock() &&
                         llvm::all_of(array.getUsers(), [&](Operation *user) {
                           return accessedMemref(user) && region->isAncestor(user);
                         });
      if (isInside || isForRegion)
        makePrivate(region, array, 0,
                    isInside ? countersAround(allocation->getBlock()) : SmallVector<Value>());
    }
  }

  void wrapStatements(Block &block) {
    StatementOp open;
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (isStructure(op)) {
        open = nullptr;
        if (op.getNumRegions())
          wrapStatements(op.getRegion(0).front());
        continue;
      }
      if (!open) {
        OpBuilder builder(&op);
        open = StatementOp::create(builder, op.getLoc());
        open.getBodyRegion().emplaceBlock();
      }
      op.moveBefore(open.getBody(), open.getBody()->end());
    }
  }

  /// Whether `op` gives the same value wherever it is repeated, at little cost.
  bool isRepeatable(Operation *op, int &budget) {
    if (!region->isAncestor(op))
      return true;
    if (--budget < 0 || op->getNumRegions())
      return false;
    if (auto load = dyn_cast<memref::LoadOp>(op)) {
      if (llvm::any_of(load.getMemref().getUsers(), [&](Operation *user) {
            return isa<memref::StoreOp>(user) && region->isAncestor(user);
          }))
        return false;
    } else if (!isMemoryEffectFree(op) ||
               (op->getNumOperands() > 1 && !op->getResult(0).getType().isIndex())) {
      return false;
    }
    return llvm::all_of(op->getOperands(), [&](Value operand) {
      return !operand.getDefiningOp() || isRepeatable(operand.getDefiningOp(), budget);
    });
  }

  /// Lets other statements reach the results of `op` without using them directly.
  void passOnResults(Operation *op, StatementOp home) {
    for (OpResult result : op->getResults()) {
      llvm::MapVector<Operation *, SmallVector<OpOperand *>> usesByStatement;
      for (OpOperand &use : result.getUses())
        if (auto user = use.getOwner()->getParentOfType<StatementOp>(); user != home)
          usesByStatement[user].push_back(&use);
      if (usesByStatement.empty())
        continue;
      int budget = mostRepeatedOps;
      std::optional<Cell> cell;
      // Lanes cannot load an index, which has 64 bits in memory, but can load what it was cast
      // from.
      auto widening = dyn_cast<arith::IndexCastOp>(op);
      Value stored = widening && result.getType().isIndex() &&
                             widening.getIn().getParentBlock() == op->getBlock()
                         ? widening.getIn()
                         : result;
      if (!isRepeatable(op, budget)) {
        cell = createCell(op->getLoc(), stored.getType(), home->getBlock());
        OpBuilder atEnd = OpBuilder::atBlockEnd(home.getBody());
        cell->store(atEnd, op->getLoc(), stored);
      }
      for (auto &[user, uses] : usesByStatement) {
        OpBuilder builder = OpBuilder::atBlockBegin(cast<StatementOp>(user).getBody());
        Value local = cell ? cell->load(builder, op->getLoc()) : repeat(builder, result);
        if (local.getType() != result.getType())
          local = arith::IndexCastOp::create(builder, op->getLoc(), result.getType(), local);
        for (OpOperand *use : uses)
          use->set(local);
      }
    }
  }

  Value repeat(OpBuilder &builder, Value value) {
    Operation *op = value.getDefiningOp();
    if (!op || !region->isAncestor(op))
      return value;
    IRMapping copies;
    for (Value operand : op->getOperands())
      copies.map(operand, repeat(builder, operand));
    builder.clone(*op, copies);
    return copies.lookup(value);
  }

  Operation *region;
  IndexReader indices;
  DenseSet<Value> carriers;
};

} // namespace

void formStatements(Operation *region) { StatementFormer(region).run(); }

} // namespace sluice
