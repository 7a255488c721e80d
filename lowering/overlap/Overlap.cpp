// The tile loops around a buffer's transfers count as one flat loop, so the pipeline does not drain
// where an inner loop ends. Tile n uses slot and tag `n mod slots`.
#include "lowering/overlap/Overlap.h"

#include "dialects/MemoryOps.h"
#include "lowering/Marks.h"
#include "lowering/overlap/Prefetch.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice {
namespace {

/// A buffer with its blocking transfers, which are in the body of the last of `loops`.
struct Stream {
  BufferOp buffer, tags;
  TransferOp in, out;
  SmallVector<scf::ForOp> loops;
  int64_t slots = 1;
  DenseI64ArrayAttr slide;
};

FailureOr<Stream> findStream(BufferOp buffer) {
  Stream stream{.buffer = buffer,
                .slots = buffer->getAttrOfType<IntegerAttr>(mark::slots).getInt(),
                .slide = buffer->getAttrOfType<DenseI64ArrayAttr>(mark::slide)};
  TransferOp any;
  for (Operation *user : buffer->getUsers())
    if (auto transfer = dyn_cast<TransferOp>(user))
      any = (transfer.getDestination() == buffer ? stream.in : stream.out) = transfer;
  if (!any)
    return buffer.emitError("a buffer with several slots needs a transfer");
  stream.tags = any.getTags().getDefiningOp<BufferOp>();
  for (Block *block = any->getBlock(); block != buffer->getBlock();
       block = block->getParentOp()->getBlock()) {
    auto loop = dyn_cast<scf::ForOp>(block->getParentOp());
    if (!loop)
      return any.emitError("only tile loops may lie between a buffer and its transfer");
    stream.loops.insert(stream.loops.begin(), loop);
  }
  if (stream.loops.empty() || !stream.tags)
    return any.emitError("a buffer with several slots needs a tile loop and tags of its own");
  return stream;
}

class Pipeliner {
public:
  explicit Pipeliner(Stream given)
      : stream(std::move(given)), builder(stream.buffer), at(stream.buffer.getLoc()) {}

  /// Returns the buffer that holds all the slots.
  Value run() {
    multiplyStorage();
    scf::ForOp outermost = stream.loops.front();
    Block *body = stream.loops.back().getBody();
    for (Operation *user : llvm::to_vector(stream.tags->getUsers()))
      if (isa<WaitOp>(user))
        user->erase();

    if (stream.in)
      startFirst();
    builder.setInsertionPointToStart(body);
    Value tile = flatIndex();
    Value slot = slotOf(tile);
    if (stream.in)
      startNext(slotOf(add(tile, constant(1))));
    // This also covers the last write-back from the slot.
    WaitOp::create(builder, at, tags, slot);
    Value current = view(slot);
    if (stream.slide && stream.out)
      handOver(tile, current);

    if (stream.in)
      stream.in.erase();
    if (stream.out) {
      stream.out.getTagsMutable().assign(tags);
      stream.out.getTagMutable().assign(slot);
      builder.setInsertionPointAfter(outermost);
      for (int64_t each = 0; each < stream.slots; ++each)
        WaitOp::create(builder, at, tags, constant(each));
    }
    stream.buffer.replaceAllUsesWith(current);
    stream.buffer.erase();
    stream.tags.erase();
    return storage;
  }

private:
  Value constant(int64_t number) { return arith::ConstantIndexOp::create(builder, at, number); }
  Value add(Value left, Value right) { return arith::AddIOp::create(builder, at, left, right); }
  Value isBelow(Value left, Value right) {
    return builder.createOrFold<arith::CmpIOp>(at, arith::CmpIPredicate::slt, left, right);
  }
  Value slotOf(Value tile) {
    return arith::RemUIOp::create(builder, at, tile, constant(stream.slots));
  }
  Value view(Value slot) {
    return SlotOp::create(builder, at, stream.buffer.getType(), storage, slot);
  }

  void multiplyStorage() {
    MemRefType one = stream.buffer.getType();
    SmallVector<int64_t> shape = {stream.slots}, strides = one.getStridesAndOffset().first;
    llvm::append_range(shape, one.getShape());
    strides.insert(strides.begin(),
                   llvm::alignTo(spanBytes(one), 8) / storageBytes(one.getElementType()));
    auto all = MemRefType::get(shape, one.getElementType(),
                               StridedLayoutAttr::get(builder.getContext(), 0, strides),
                               one.getMemorySpace());
    storage = BufferOp::create(builder, at, all, stream.buffer.getLabelAttr(), IntegerAttr());
    tags = BufferOp::create(builder, at, stream.tags.getType().clone({stream.slots}), StringAttr(),
                            IntegerAttr());
  }

  Value flatIndex() {
    Value index = stream.loops.front().getInductionVar();
    for (scf::ForOp loop : llvm::drop_begin(stream.loops))
      index = add(arith::MulIOp::create(builder, at, index, loop.getUpperBound()),
                  loop.getInductionVar());
    return index;
  }

  void startFirst() {
    builder.setInsertionPoint(stream.loops.front());
    Value zero = constant(0), runs;
    for (scf::ForOp loop : stream.loops) {
      Value own = isBelow(zero, loop.getUpperBound());
      runs = runs ? builder.createOrFold<arith::AndIOp>(at, runs, own) : own;
    }
    start(runs, SmallVector<Value>(stream.loops.size(), zero), zero);
  }

  void startNext(Value slot) {
    SmallVector<Value> next(stream.loops.size());
    Value carry = constant(1), exists;
    for (size_t depth = next.size(); depth-- > 0;) {
      scf::ForOp loop = stream.loops[depth];
      next[depth] = add(loop.getInductionVar(), carry);
      exists = isBelow(next[depth], loop.getUpperBound());
      if (depth == 0)
        break;
      next[depth] = arith::SelectOp::create(builder, at, exists, next[depth], constant(0));
      carry = arith::SelectOp::create(builder, at, exists, constant(0), constant(1));
    }
    start(exists, next, slot, /*waitsForSlot=*/stream.out != nullptr);
  }

  /// If `condition` holds, starts the inbound transfer of the tile with these `counters`.
  void start(Value condition, ValueRange counters, Value slot, bool waitsForSlot = false) {
    auto guard = scf::IfOp::create(builder, at, condition, /*withElseRegion=*/false);
    OpBuilder::InsertionGuard restore(builder);
    builder.setInsertionPoint(guard.thenYield());
    IRMapping values;
    for (auto [loop, counter] : llvm::zip(stream.loops, counters))
      values.map(loop.getInductionVar(), counter);
    values.map(stream.buffer.getResult(), view(slot));
    values.map(stream.tags.getResult(), tags);
    for (Value operand : stream.in->getOperands())
      recompute(operand, values);
    if (waitsForSlot)
      WaitOp::create(builder, at, tags, slot);
    cast<TransferOp>(builder.clone(*stream.in, values)).getTagMutable().assign(slot);
  }

  /// The next tile was fetched before this one wrote, so it gets what they share from this one's
  /// slot. Write-backs that overlap keep their order.
  void handOver(Value tile, Value current) {
    builder.setInsertionPoint(stream.out);
    WaitOp::create(builder, at, tags, slotOf(add(tile, constant(stream.slots - 1))));
    if (!stream.in)
      return;
    scf::ForOp loop = stream.loops.back();
    Value next = add(loop.getInductionVar(), constant(1)), slot = slotOf(add(tile, constant(1)));
    auto guard = scf::IfOp::create(builder, at, isBelow(next, loop.getUpperBound()),
                                   /*withElseRegion=*/false);
    builder.setInsertionPoint(guard.thenYield());
    IRMapping values;
    values.map(loop.getInductionVar(), next);
    SmallVector<Value> from, to, sizes;
    for (auto [written, writtenSize, fetched, fetchedSize, step] : llvm::zip(
             stream.out.getSourceIndices(), stream.out.getSizes(),
             stream.in.getDestinationIndices(), stream.in.getSizes(), stream.slide.asArrayRef())) {
      recompute(fetched, values);
      recompute(fetchedSize, values);
      Value wanted = add(values.lookupOrDefault(fetched), constant(step));
      Value first = arith::MaxSIOp::create(builder, at, written, wanted);
      Value end = arith::MinSIOp::create(builder, at, add(written, writtenSize),
                                         add(wanted, values.lookupOrDefault(fetchedSize)));
      from.push_back(first);
      to.push_back(add(first, constant(-step)));
      sizes.push_back(arith::MaxSIOp::create(
          builder, at, arith::SubIOp::create(builder, at, end, first), constant(0)));
    }
    WaitOp::create(builder, at, tags, slot);
    TransferOp::create(builder, at, current, from, {}, view(slot), to, {}, sizes, tags, slot);
    // The next fetch goes into the slot that this reads.
    if (stream.slots == 2)
      WaitOp::create(builder, at, tags, slot);
  }

  void recompute(Value value, IRMapping &values) {
    Operation *op = value.getDefiningOp();
    if (values.contains(value) || !op || !stream.loops.front()->isAncestor(op))
      return;
    for (Value operand : op->getOperands())
      recompute(operand, values);
    builder.clone(*op, values);
  }

  Stream stream;
  OpBuilder builder;
  Location at;
  Value storage, tags;
};

/// Lets a tile start all its transfers before it waits for any.
void sinkWaits(Block &body) {
  SmallVector<Operation *> waits;
  for (Operation &op : llvm::make_early_inc_range(body)) {
    auto guard = dyn_cast<scf::IfOp>(op);
    if (isa<WaitOp>(op)) {
      waits.push_back(&op);
    } else if (guard && !guard.thenBlock()->getOps<TransferOp>().empty()) {
      for (Operation *wait : llvm::reverse(waits))
        wait->moveAfter(&op);
    } else if (!isPure(&op)) {
      return;
    }
  }
}

} // namespace

LogicalResult overlapTransfers(ModuleOp module, const CompileOptions &options) {
  std::vector<BufferOp> buffers;
  module.walk([&](BufferOp buffer) {
    if (buffer->hasAttr(mark::slots))
      buffers.push_back(buffer);
  });
  SetVector<Block *> bodies;
  DenseSet<Value> generated;
  for (BufferOp buffer : buffers) {
    if (buffer->getAttrOfType<IntegerAttr>(mark::slots).getInt() == 1) {
      buffer->removeAttr(mark::slots);
      generated.insert(buffer);
      continue;
    }
    FailureOr<Stream> stream = findStream(buffer);
    if (failed(stream))
      return failure();
    bodies.insert(stream->loops.back().getBody());
    generated.insert(Pipeliner(*stream).run());
  }
  for (Block *body : bodies)
    sinkWaits(*body);
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!function.isExternal())
      prefetchAcrossSteps(function.front(), generated, options.bufferBytes());
  return success();
}

} // namespace sluice
