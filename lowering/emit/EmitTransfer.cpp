// Transfers: from a box of any rank to descriptors within the engine's limits.
#include "dialects/MemoryOps.h"
#include "lowering/emit/DmaBinding.h"
#include "lowering/emit/Structure.h"

using namespace mlir;

namespace sluice::emit {
namespace {

struct Dimension {
  IndexForm count, sourceStride, destinationStride; ///< Strides are in bytes.
};

struct Box {
  IndexForm source, destination, rowBytes;
  SmallVector<Dimension, 4> dimensions; ///< Around the row, innermost first.

  Box advanced(Emitter &e, const Dimension &along, const IndexForm &steps) const {
    Box moved = *this;
    moved.source = source + e.indices.multiply(along.sourceStride, steps);
    moved.destination = destination + e.indices.multiply(along.destinationStride, steps);
    return moved;
  }
};

SmallVector<IndexForm, 4> byteStrides(Emitter &e, const Array &array, ValueRange listed,
                                      size_t rank) {
  SmallVector<IndexForm, 4> strides =
      listed.empty() ? SmallVector<IndexForm, 4>(ArrayRef(array.strides).take_back(rank))
                     : e.forms(listed);
  for (IndexForm &stride : strides)
    stride = stride * array.elementBytes;
  return strides;
}

/// Whether `outer` steps over exactly the whole of `inner`, on both sides.
bool continues(const Dimension &inner, const Dimension &outer) {
  auto spans = [&](const IndexForm &stride, const IndexForm &next) {
    if (std::optional<int32_t> count = inner.count.asConstant())
      return stride * *count == next;
    return stride.asConstant() && inner.count * stride.constant == next;
  };
  return spans(inner.sourceStride, outer.sourceStride) &&
         spans(inner.destinationStride, outer.destinationStride);
}

Box describe(Emitter &e, TransferOp op) {
  Array from = e.array(op.getSource()), to = e.array(op.getDestination());
  size_t rank = op.getSizes().size();
  // The bytes of one element are the innermost dimension.
  SmallVector<Dimension, 4> merged{{from.elementBytes, 1, 1}}, rest;
  for (auto [count, source, destination] :
       llvm::zip(e.forms(op.getSizes()), byteStrides(e, from, op.getSourceStrides(), rank),
                 byteStrides(e, to, op.getDestinationStrides(), rank)))
    if (count != 1)
      rest.insert(rest.begin(), {count, source, destination});
  while (!rest.empty()) {
    auto *next =
        llvm::find_if(rest, [&](const Dimension &d) { return continues(merged.back(), d); });
    if (next == rest.end())
      merged.push_back(*(next = rest.begin()));
    else
      merged.back().count = e.indices.multiply(merged.back().count, next->count);
    rest.erase(next);
  }
  return {e.addressOf(from, e.forms(op.getSourceIndices())),
          e.addressOf(to, e.forms(op.getDestinationIndices())), merged.front().count,
          SmallVector<Dimension, 4>(llvm::drop_begin(merged))};
}

/// Tags share the engine's slots where it has too few. A wait then covers more transfers than it
/// must, and never fewer.
IndexForm slotOf(Emitter &e, Value tags, Value tag) {
  IndexForm number = e.addressOf(e.array(tags), e.form(tag));
  if (e.tagsInUse <= e.target.dma.tags)
    return number;
  return e.indices.opaque(
      e.ir.CreateURem(e.indices.materialize(number), e.ir.getInt32(e.target.dma.tags)));
}

class Splitter {
public:
  Splitter(Emitter &e, TransferOp op)
      : e(e), dma(e.target.dma), elementBytes(e.array(op.getSource()).elementBytes),
        tag(slotOf(e, op.getTags(), op.getTag())) {
    // No row is longer than either array, but only fixed strides that run forwards give its span.
    auto isForwards = [](int64_t stride) { return ShapedType::isStatic(stride) && stride >= 0; };
    for (Value side : {op.getSource(), op.getDestination()})
      if (auto type = cast<MemRefType>(side.getType());
          type.hasStaticShape() && llvm::all_of(type.getStridesAndOffset().first, isForwards))
        mostBytes = std::min(mostBytes, spanBytes(type));
  }

  void emit(const Box &box) {
    if (dma.binding == Target::Dma::Binding::Registers)
      return alignOrCopy(box);
    // Other engines may take an empty transfer for a mistake.
    llvm::Value *isFilled = e.ir.CreateIsNotNull(word(box.rowBytes));
    for (const Dimension &dimension : box.dimensions)
      isFilled = e.ir.CreateAnd(isFilled, e.ir.CreateIsNotNull(word(dimension.count)));
    emitBranch(e, isFilled, [&] { return alignOrCopy(box), Values(); }, nullptr);
  }

private:
  llvm::Value *word(const IndexForm &form) { return e.indices.materialize(form); }

  void repeat(const IndexForm &count, int64_t step, function_ref<void(const IndexForm &)> body) {
    emitLoop(e, 0, count, step, {},
             [&](const IndexForm &counter, const Values &) { return body(counter), Values(); });
  }

  void alignOrCopy(const Box &box) {
    if (elementBytes >= dma.alignment)
      return split(box, 0);
    llvm::Value *all = word(box.rowBytes);
    auto include = [&](const IndexForm &form) { all = e.ir.CreateOr(all, word(form)); };
    include(box.source);
    include(box.destination);
    for (const Dimension &dimension : box.dimensions) {
      include(dimension.sourceStride);
      include(dimension.destinationStride);
    }
    emitBranch(
        e, e.ir.CreateIsNull(e.ir.CreateAnd(all, dma.alignment - 1)),
        [&] { return split(box, 0), Values(); }, [&] { return copyByCore(box), Values(); });
  }

  void copyByCore(Box box) {
    if (!box.dimensions.empty()) {
      Dimension outer = box.dimensions.pop_back_val();
      return repeat(outer.count, 1,
                    [&](const IndexForm &n) { copyByCore(box.advanced(e, outer, n)); });
    }
    repeat(box.rowBytes, elementBytes, [&](const IndexForm &byte) {
      llvm::Value *element =
          e.ir.CreateLoad(e.ir.getIntNTy(8 * elementBytes), e.indices.pointer(box.source + byte));
      e.ir.CreateStore(element, e.indices.pointer(box.destination + byte));
    });
  }

  bool fitsStride(const Dimension &dimension) const {
    auto fits = [&](const IndexForm &stride) {
      return stride.asConstant() && std::abs(int64_t{stride.constant}) <= dma.maxStride;
    };
    return dma.maxStride == Target::Dma::unlimited ||
           (fits(dimension.sourceStride) && fits(dimension.destinationStride));
  }

  /// Calls `body` with the start and the length of each piece of at most `limit`.
  void inPieces(const IndexForm &length, int64_t most, int64_t limit,
                function_ref<void(const IndexForm &, const IndexForm &)> body) {
    if (limit == Target::Dma::unlimited || (length.asConstant() ? length.constant : most) <= limit)
      return body(0, length);
    repeat(length, limit, [&](const IndexForm &start) {
      body(start, e.indices.opaque(e.ir.CreateBinaryIntrinsic(llvm::Intrinsic::smin,
                                                              word(length - start), word(limit))));
    });
  }

  /// The first `fitted` dimensions are within the limits already.
  void split(Box box, size_t fitted) {
    if (fitted == box.dimensions.size()) {
      int64_t limit = dma.maxRowBytes == Target::Dma::unlimited
                          ? dma.maxRowBytes
                          : llvm::alignDown(dma.maxRowBytes, dma.alignment);
      return inPieces(box.rowBytes, mostBytes, limit,
                      [&](const IndexForm &at, const IndexForm &bytes) {
                        Box piece = box.advanced(e, {bytes, 1, 1}, at);
                        piece.rowBytes = bytes;
                        start(piece);
                      });
    }
    Dimension next = box.dimensions[fitted];
    if (fitted + 1 >= dma.rank || !fitsStride(next)) {
      box.dimensions.erase(box.dimensions.begin() + fitted);
      return repeat(next.count, 1,
                    [&](const IndexForm &n) { split(box.advanced(e, next, n), fitted); });
    }
    inPieces(next.count, INT32_MAX, dma.maxCount, [&](const IndexForm &at, const IndexForm &count) {
      Box piece = box.advanced(e, next, at);
      piece.dimensions[fitted].count = count;
      split(piece, fitted + 1);
    });
  }

  void start(const Box &box) {
    Descriptor descriptor{word(box.source), word(box.destination), word(box.rowBytes), word(tag)};
    for (const Dimension &level : box.dimensions)
      descriptor.levels.push_back(
          {word(level.count), word(level.sourceStride), word(level.destinationStride)});
    e.dma->start(descriptor);
  }

  Emitter &e;
  const Target::Dma &dma;
  int64_t elementBytes;
  IndexForm tag;
  int64_t mostBytes = INT32_MAX;
};

} // namespace

bool emitTransferOp(Emitter &e, Operation *op) {
  if (auto transfer = dyn_cast<TransferOp>(op))
    Splitter(e, transfer).emit(describe(e, transfer));
  else if (auto wait = dyn_cast<WaitOp>(op))
    e.dma->wait(e.indices.materialize(slotOf(e, wait.getTags(), wait.getTag())));
  else
    return false;
  return true;
}

} // namespace sluice::emit
