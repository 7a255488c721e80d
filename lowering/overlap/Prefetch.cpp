#include "lowering/overlap/Prefetch.h"

#include "dialects/MemoryOps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace sluice {
namespace {

/// The transfer, if `op` is one or a guard around nothing else that has an effect.
TransferOp loneTransfer(Operation *op) {
  auto guard = dyn_cast<scf::IfOp>(op);
  if (!guard)
    return dyn_cast<TransferOp>(op);
  auto effects =
      llvm::make_filter_range(*guard.thenBlock(), [](Operation &op) { return !isPure(&op); });
  return llvm::hasSingleElement(effects) && !guard.elseBlock()
             ? dyn_cast<TransferOp>(*effects.begin())
             : nullptr;
}

Value bufferOf(Value memref) {
  auto slot = memref.getDefiningOp<SlotOp>();
  return slot ? slot.getBuffer() : memref;
}

class Prefetcher {
public:
  Prefetcher(Block &body, int64_t capacity) : body(body), capacity(capacity) {
    body.walk([&](BufferOp buffer) {
      if (memorySpaceOf(buffer.getType()) == MemorySpace::Scratchpad)
        buffers.push_back(buffer);
    });
  }

  void hoist(Operation *fetch, Value buffer, Operation *target) {
    SetVector<Operation *> moved;
    Operation *lastUse = fetch;
    for (Operation *user : buffer.getUsers())
      if (Operation *top = body.findAncestorOpInBlock(*user); lastUse->isBeforeInBlock(top))
        lastUse = top;
    // A quarter stays free for the gaps between buffers of different lifetimes.
    if (bytesInUse(target, lastUse) > capacity / 4 * 3 || !collect(fetch, target, moved))
      return;
    for (Operation *op : moved)
      op->moveBefore(target);
  }

private:
  /// The buffers that are live anywhere from `first` to `last`.
  int64_t bytesInUse(Operation *first, Operation *last) const {
    int64_t bytes = 0;
    for (BufferOp buffer : buffers) {
      bool startsInTime = false, lasts = false;
      for (Operation *user : buffer->getUsers()) {
        Operation *top = body.findAncestorOpInBlock(*user);
        startsInTime |= !last->isBeforeInBlock(top);
        lasts |= !top->isBeforeInBlock(first);
      }
      bytes += startsInTime && lasts ? spanBytes(buffer.getType()) : 0;
    }
    return bytes;
  }

  /// Gathers `op` and what it needs from after `target`; false if any of that has an effect.
  bool collect(Operation *op, Operation *target, SetVector<Operation *> &moved) const {
    bool isMovable = true;
    op->walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        if (Operation *source = operand.getDefiningOp(); source && source->getBlock() == &body &&
                                                         !source->isBeforeInBlock(target) &&
                                                         !moved.contains(source))
          isMovable &= source != target && (isPure(source) || isa<BufferOp>(source)) &&
                       collect(source, target, moved);
    });
    moved.insert(op);
    return isMovable;
  }

  Block &body;
  int64_t capacity;
  std::vector<BufferOp> buffers;
};

} // namespace

void prefetchAcrossSteps(Block &body, const DenseSet<Value> &generated, int64_t capacity) {
  Prefetcher prefetcher(body, capacity);
  // The first loop of the last step, and of the step that the scan is in.
  Operation *previous = nullptr, *current = nullptr;
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(body))) {
    TransferOp transfer = loneTransfer(op);
    if (!current && isa<scf::ForOp>(op))
      current = op;
    if (!transfer || !generated.contains(bufferOf(transfer.getDestination())))
      continue;
    if (current)
      previous = std::exchange(current, nullptr);
    if (previous && !isWrittenUnder(body.getParentOp(), transfer.getSource()))
      prefetcher.hoist(op, bufferOf(transfer.getDestination()), previous);
  }
}

} // namespace sluice
