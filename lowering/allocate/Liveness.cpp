#include "lowering/allocate/Liveness.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace sluice {
namespace {

class Liveness {
public:
  explicit Liveness(Operation *function) : function(function) {
    int64_t position = 0;
    function->walk([&](Operation *op, const WalkStage &stage) {
      extents[op].include({position, position});
      ++position;
      if (auto buffer = dyn_cast<BufferOp>(op); buffer && stage.isBeforeAllRegions())
        buffers.push_back({buffer, {}});
    });
  }

  std::vector<LiveBuffer> compute() {
    std::vector<SetVector<Operation *>> users;
    for (LiveBuffer &buffer : buffers) {
      users.push_back(usersThroughViews(buffer.op));
      if (memorySpaceOf(buffer.op) == MemorySpace::Tags)
        recordFlights(buffer.op, users.back());
    }
    for (auto [buffer, ops] : llvm::zip(buffers, users))
      for (Operation *user : ops) {
        // Taking a view touches nothing.
        if (isa<SlotOp>(user))
          continue;
        buffer.lifetime.include(extentSeenFrom(buffer.op, user));
        buffer.lifetime.include(flights.lookup(user));
      }
    return buffers;
  }

private:
  /// The extent of `op`, widened to each loop around it that is not also around `outside`.
  Lifetime extentSeenFrom(Operation *outside, Operation *op) const {
    Operation *widest = op;
    for (Operation *parent = op->getParentOp(); !parent->isAncestor(outside);
         parent = parent->getParentOp())
      if (isa<LoopLikeOpInterface>(parent))
        widest = parent;
    return extents.lookup(widest);
  }

  void recordFlights(BufferOp tags, const SetVector<Operation *> &users) {
    SmallVector<WaitOp> waits;
    for (Operation *user : users)
      if (auto wait = dyn_cast<WaitOp>(user))
        waits.push_back(wait);
    llvm::sort(waits, [&](WaitOp a, WaitOp b) { return extents[a].first < extents[b].first; });
    for (Operation *user : users)
      if (auto transfer = dyn_cast<TransferOp>(user))
        flights[transfer].include(flightOf(transfer, tags, waits));
  }

  /// From a transfer's start to the first wait that is sure to finish it. Where run-time tags hide
  /// that wait, the flight ends with the last wait on the tags; the verifier checks the outcome.
  Lifetime flightOf(TransferOp transfer, BufferOp tags, ArrayRef<WaitOp> waits) const {
    Lifetime flight = extents.lookup(transfer);
    llvm::SmallDenseSet<int64_t> drained;
    auto finishes = [&](WaitOp wait) {
      if (wait.getTags() != transfer.getTags())
        return false;
      if (std::optional<int64_t> tag = getConstantIntValue(wait.getTag()))
        drained.insert(*tag);
      return isEqualConstantIntOrValue(wait.getTag(), transfer.getTag()) ||
             std::cmp_equal(drained.size(), tags.getType().getNumElements());
    };

    for (Operation *at = transfer; at != function; at = at->getParentOp()) {
      for (WaitOp wait : waits)
        if (wait->getBlock() == at->getBlock() && at->isBeforeInBlock(wait) && finishes(wait)) {
          flight.include(extents.lookup(wait));
          return flight;
        }
      if (at->getParentOp()->isProperAncestor(tags) && !waits.empty()) {
        Lifetime lastWait = extentSeenFrom(tags, waits.back());
        if (lastWait.last > flight.first) {
          flight.last = std::max(flight.last, lastWait.last);
          return flight;
        }
      }
      if (isa<LoopLikeOpInterface>(at->getParentOp()))
        flight.include(extents.lookup(at->getParentOp()));
    }
    flight.last = extents.lookup(function).last;
    return flight;
  }

  Operation *function;
  std::vector<LiveBuffer> buffers;
  DenseMap<Operation *, Lifetime> extents, flights;
};

} // namespace

SetVector<Operation *> usersThroughViews(Value buffer) {
  SetVector<Operation *> users;
  SetVector<Value> views;
  views.insert(buffer);
  auto addViews = [&](ValueRange values) {
    for (Value value : values)
      if (isa<BaseMemRefType>(value.getType()))
        views.insert(value);
  };
  for (size_t next = 0; next < views.size(); ++next)
    for (Operation *user : views[next].getUsers()) {
      users.insert(user);
      Operation *receiver = user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
      if (receiver != user && !isa<RegionBranchOpInterface>(receiver))
        continue;
      addViews(receiver->getResults());
      for (Region &region : receiver->getRegions())
        addViews(region.getArguments());
    }
  return users;
}

std::vector<LiveBuffer> computeLiveness(Operation *function) {
  return Liveness(function).compute();
}

} // namespace sluice
