#include "lowering/gather/Fetch.h"

#include "dialects/MemoryOps.h"
#include "lowering/Marks.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace sluice {
namespace {

/// The outermost loop or guard around `transfer` in which nothing else sees its destination.
Operation *flightOf(TransferOp transfer) {
  Value buffer = transfer.getDestination();
  Operation *outermost = transfer;
  for (Operation *next = transfer->getParentOp(); isa<scf::ForOp, scf::IfOp>(next);
       next = next->getParentOp()) {
    if (next->isAncestor(buffer.getParentBlock()->getParentOp()) ||
        llvm::any_of(buffer.getUsers(),
                     [&](Operation *user) { return user != transfer && next->isAncestor(user); }))
      break;
    outermost = next;
  }
  return outermost;
}

void start(memref::LoadOp load) {
  auto store = cast<memref::StoreOp>(*load->user_begin());
  if (memorySpaceOf(store.getMemref()) != MemorySpace::Scratchpad)
    return;
  IRRewriter rewriter(load.getContext());
  for (int64_t size : sizesOfFetch(load)) {
    if (size == 1)
      continue;
    auto loop = cast<scf::ForOp>(load->getParentOp());
    rewriter.eraseOp(loop.getBody()->getTerminator());
    rewriter.inlineBlockBefore(loop.getBody(), loop, loop.getLowerBound());
    rewriter.eraseOp(loop);
  }

  ImplicitLocOpBuilder builder(load.getLoc(), store);
  auto index = [&](int64_t number) -> Value {
    return arith::ConstantIndexOp::create(builder, number);
  };
  SmallVector<Value> sizes = llvm::map_to_vector(sizesOfFetch(load), index);
  BufferOp tags = createTag(builder, load.getLoc());
  auto transfer =
      TransferOp::create(builder, load.getMemref(), load.getIndices(), {}, store.getMemref(),
                         store.getIndices(), {}, sizes, tags, index(0));
  store.erase();
  load.erase();
  Operation *flight = flightOf(transfer);
  tags->moveBefore(flight);
  builder.setInsertionPointAfter(flight);
  WaitOp::create(builder, tags, index(0));
}

} // namespace

void createFetch(ImplicitLocOpBuilder &builder, Value from, ValueRange corner,
                 ArrayRef<int64_t> sizes, Value to, ValueRange row) {
  OpBuilder::InsertionGuard guard(builder);
  auto index = [&](int64_t number) { return arith::ConstantIndexOp::create(builder, number); };
  SmallVector<Value> source, destination = row;
  for (auto [first, size] : llvm::zip(corner, sizes)) {
    Value counter = index(0);
    if (size > 1) {
      Value end = index(size);
      auto loop = scf::ForOp::create(builder, counter, end, index(1));
      builder.setInsertionPoint(loop.getBody()->getTerminator());
      counter = loop.getInductionVar();
    }
    source.push_back(builder.createOrFold<arith::AddIOp>(first, counter));
    destination.push_back(counter);
  }
  auto load = memref::LoadOp::create(builder, from, source);
  load->setAttr(mark::fetch, builder.getDenseI64ArrayAttr(sizes));
  memref::StoreOp::create(builder, load, to, destination);
}

memref::LoadOp findFetch(Operation *op) {
  memref::LoadOp found;
  op->walk([&](memref::LoadOp load) {
    if (!found && load->hasAttr(mark::fetch))
      found = load;
  });
  return found;
}

ArrayRef<int64_t> sizesOfFetch(memref::LoadOp fetch) {
  return fetch->getAttrOfType<DenseI64ArrayAttr>(mark::fetch);
}

double fetchCycles(ArrayRef<int64_t> sizes, Type element, const Target &target) {
  // Finding the address and writing the descriptor.
  constexpr double startCycles = 14;
  double rowBeats =
      static_cast<double>(sizes.back()) * storageBytes(element) / target.dram.bytesPerCycle;
  double slowest = static_cast<double>(target.dram.latency) / target.dma.burstsInFlight;
  return std::max(startCycles,
                  llvm::product_of(sizes.drop_back()) * std::max(rowBeats + 1, slowest));
}

void startFetches(Operation *root) {
  std::vector<memref::LoadOp> fetches;
  root->walk([&](memref::LoadOp load) {
    if (load->hasAttr(mark::fetch))
      fetches.push_back(load);
  });
  llvm::for_each(fetches, start);
}

} // namespace sluice
