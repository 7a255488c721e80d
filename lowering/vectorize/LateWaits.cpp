#include "lowering/vectorize/LateWaits.h"

#include "dialects/MemoryOps.h"

using namespace mlir;

namespace sluice {
namespace {

struct Fetch {
  TransferOp start;
  WaitOp wait;
};

/// The wait for a transfer into a whole buffer, if its tag serves that buffer alone.
WaitOp waitFor(TransferOp start) {
  Value buffer = start.getDestination();
  if (!buffer.getDefiningOp<BufferOp>() || start.getTags().getType().getNumElements() != 1 ||
      memorySpaceOf(start.getSource()) != MemorySpace::Dram ||
      llvm::any_of(buffer.getUsers(), llvm::IsaPred<SlotOp>))
    return nullptr;
  WaitOp first;
  for (Operation *user : start.getTags().getUsers()) {
    auto transfer = dyn_cast<TransferOp>(user);
    if (user->getBlock() != start->getBlock() ||
        (transfer && transfer != start && transfer.getSource() != buffer))
      return nullptr;
    if (!transfer && start->isBeforeInBlock(user) && (!first || user->isBeforeInBlock(first)))
      first = dyn_cast<WaitOp>(user);
  }
  return first;
}

void sink(Fetch fetch) {
  auto mustFollow = [&](Operation *op) {
    bool follows = isa<TransferOp>(op) ||
                   llvm::is_contained(op->getOperands(), fetch.start.getDestination()) ||
                   llvm::is_contained(op->getOperands(), fetch.start.getSource());
    return follows ? WalkResult::interrupt() : WalkResult::advance();
  };
  Operation *next = fetch.wait->getNextNode();
  while (next->getNextNode() && !next->walk(mustFollow).wasInterrupted())
    next = next->getNextNode();
  fetch.wait->moveBefore(next);
}

/// `group` holds starts with nothing but index arithmetic between them.
void reorder(MutableArrayRef<Fetch> group) {
  llvm::for_each(group, sink);
  Operation *end = group.back().start->getNextNode();
  llvm::stable_sort(group, [](const Fetch &left, const Fetch &right) {
    return left.wait->isBeforeInBlock(right.wait);
  });
  for (const Fetch &fetch : group)
    fetch.start->moveBefore(end);
}

} // namespace

void waitLate(Operation *root) {
  std::vector<std::vector<Fetch>> groups;
  root->walk([&](Block *block) {
    bool isOpen = false;
    for (Operation &op : *block) {
      auto start = dyn_cast<TransferOp>(op);
      if (WaitOp wait = start ? waitFor(start) : nullptr) {
        if (!std::exchange(isOpen, true))
          groups.emplace_back();
        groups.back().push_back({start, wait});
      } else if (!isPure(&op)) {
        isOpen = false;
      }
    }
  });
  for (std::vector<Fetch> &group : groups)
    reorder(group);
}

} // namespace sluice
