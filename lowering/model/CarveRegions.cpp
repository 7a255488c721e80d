#include "lowering/model/Regions.h"

#include "dialects/ModelOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace sluice {
namespace {

/// A stack array above this size would crowd out the buffers.
constexpr int64_t largestStackArray = 32;

/// Planning takes more than linear time in the nests of a region.
constexpr size_t mostNests = 64;

size_t nestsUnder(Operation *op) {
  size_t nests = 0;
  op->walk([&](affine::AffineForOp loop) { nests += loop.getOps<affine::AffineForOp>().empty(); });
  return nests;
}

bool isAllocation(Operation *op) { return isa<memref::AllocOp, memref::AllocaOp>(op); }

bool isAccess(Operation *op) {
  return isa<memref::LoadOp, memref::StoreOp, affine::AffineLoadOp, affine::AffineStoreOp>(op);
}

bool onlyAllocates(Operation *op) { return hasSingleEffect<MemoryEffects::Allocate>(op); }

/// Moves what no loop changes out of the loops, so that bounds and subscripts see parameters.
void hoistInvariants(Operation *function) {
  std::vector<Operation *> pure;
  function->walk([&](Operation *op) {
    if (op->getNumRegions() == 0 && op->getNumResults() && isPure(op))
      pure.push_back(op);
  });
  for (Operation *op : pure)
    while (op->getParentOp() != function && llvm::none_of(op->getOperands(), [&](Value operand) {
             return op->getParentOp()->isAncestor(operand.getParentBlock()->getParentOp());
           }))
      op->moveBefore(op->getParentOp());
}

/// Whether `op` must run as it is written, between the regions before and after it.
bool isBarrier(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>() || nestsUnder(op) > mostNests)
    return true;
  bool isAffine = isa<affine::AffineForOp, affine::AffineIfOp>(op);
  auto check = [&](Operation *inner) {
    bool stops = false;
    if (inner->getNumRegions())
      stops = !isAffine && isa<affine::AffineForOp>(inner);
    else if (onlyAllocates(inner))
      stops = inner != op && (!isAllocation(inner) || inner->getNumOperands());
    else
      stops = !isAccess(inner) && !isMemoryEffectFree(inner);
    return stops ? WalkResult::interrupt() : WalkResult::advance();
  };
  return op->walk(check).wasInterrupted();
}

class Carver {
public:
  explicit Carver(Operation *function) : entry(function->getRegion(0).front()) {}

  void carve(Block &block) {
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
      if (isBarrier(op)) {
        close();
        for (Region &region : op->getRegions())
          for (Block &inner : region)
            carve(inner);
        continue;
      }
      if (needsParameterFromOpenRegion(op) || openNests + nestsUnder(op) > mostNests)
        close();
      openNests += nestsUnder(op);
      bool touchesNoMemory = !op->getNumRegions() && !isAccess(op);
      if (touchesNoMemory && llvm::none_of(op->getOperands(), [&](Value v) { return isOpen(v); })) {
        if (open)
          op->moveBefore(open);
        continue;
      }
      if (!open) {
        OpBuilder builder(op);
        open = RegionOp::create(builder, op->getLoc(), DictionaryAttr());
        open.getBodyRegion().emplaceBlock();
      }
      op->moveBefore(open.getBody(), open.getBody()->end());
    }
  }

private:
  bool isOpen(Value value) { return open && value.getParentBlock() == open.getBody(); }

  bool needsParameterFromOpenRegion(Operation *op) {
    if (!op->getNumRegions() && !onlyAllocates(op))
      return false;
    auto check = [&](Operation *inner) {
      bool needs = llvm::any_of(inner->getOperands(), [&](Value operand) {
        return operand.getType().isIndex() && isOpen(operand);
      });
      return needs ? WalkResult::interrupt() : WalkResult::advance();
    };
    return op->walk(check).wasInterrupted();
  }

  void close() {
    RegionOp region = std::exchange(open, nullptr);
    openNests = 0;
    if (!region)
      return;
    auto isOutside = [&](OpOperand &use) { return !region->isAncestor(use.getOwner()); };
    OpBuilder builder(region);
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(*region.getBody())))
      for (Value result : op->getResults()) {
        if (llvm::none_of(result.getUses(), isOutside))
          continue;
        builder.setInsertionPointToStart(&entry);
        Value cell =
            memref::AllocaOp::create(builder, op->getLoc(), MemRefType::get({}, result.getType()));
        builder.setInsertionPointAfter(region);
        result.replaceUsesWithIf(memref::LoadOp::create(builder, op->getLoc(), cell), isOutside);
        builder.setInsertionPointAfter(op);
        memref::StoreOp::create(builder, op->getLoc(), result, cell);
      }
  }

  Block &entry;
  RegionOp open;
  size_t openNests = 0;
};

} // namespace

void carveRegions(Operation *function) {
  hoistInvariants(function);
  function->walk([](memref::AllocaOp array) {
    MemRefType type = array.getType();
    if (type.hasStaticShape() && spanBytes(type) <= largestStackArray)
      return;
    OpBuilder builder(array);
    array.replaceAllUsesWith(
        memref::AllocOp::create(builder, array.getLoc(), type, array.getDynamicSizes())
            .getResult());
    array.erase();
  });
  Carver(function).carve(function->getRegion(0).front());
}

} // namespace sluice
