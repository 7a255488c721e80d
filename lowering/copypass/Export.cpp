#include "lowering/copypass/Export.h"

#include "dialects/MemoryOps.h"
#include "lowering/import/Build.h"

using namespace mlir;

namespace sluice {
namespace {

using importing::Build;
using importing::Values;

/// One side of a transfer.
struct Side {
  Value memref;
  ValueRange first;
  /// Constants, where the box has rows that the memref lacks. The memref is then dense and static.
  ValueRange strides;

  MemRefType type() const { return cast<MemRefType>(memref.getType()); }

  /// The stride of a dimension of the box, counted from the last.
  int64_t stride(size_t fromLast) const {
    return strides.empty() ? type().getStridesAndOffset().first.rbegin()[fromLast]
                           : getConstantIntValue(strides[strides.size() - 1 - fromLast]).value();
  }

  /// The subscripts of a box of `rank` dimensions at `counters` along its leading ones.
  Values at(Build &build, size_t rank, ValueRange counters) const {
    if (!strides.empty()) {
      Values shape = build.indices(type().getShape());
      Value position = build.linearize(first, shape);
      for (auto [counter, step] : llvm::zip(counters, strides))
        position = build.add(position, build.multiply(counter, step));
      return build.delinearize(position, shape);
    }
    Values indices = first;
    for (auto [index, counter] : llvm::zip(MutableArrayRef(indices).take_back(rank), counters))
      index = build.add(index, counter);
    return indices;
  }
};

/// The pitch of `slow` as a value, where one strided DMA can move the last two dimensions.
Value pitchFor(Build &build, const Side &slow, const Side &fast, ValueRange sizes) {
  if (sizes.size() < 2 || slow.type().getMemorySpaceAsInt() >= fast.type().getMemorySpaceAsInt() ||
      getConstantIntValue(sizes.back()) != fast.stride(1))
    return {};
  if (ShapedType::isStatic(slow.stride(1)))
    return build.index(slow.stride(1));
  if (!slow.type().getLayout().isIdentity())
    return {};
  return memref::DimOp::create(build, slow.memref, slow.type().getRank() - 1);
}

/// Upstream's DMA moves a run of elements, with at most one stride, on the slower side.
void exportAsDma(Build &build, TransferOp transfer, const Side &from, const Side &to) {
  ValueRange sizes = transfer.getSizes();
  bool hasRows = !sizes.empty() && from.stride(0) == 1 && to.stride(0) == 1;
  Value count = hasRows ? sizes.back() : build.index(1);
  Value pitch = hasRows ? pitchFor(build, from, to, sizes) : Value();
  if (hasRows && !pitch)
    pitch = pitchFor(build, to, from, sizes);
  Value row = pitch ? count : Value();
  if (pitch)
    count = build.multiply(sizes[sizes.size() - 2], row);

  auto issue = [&] {
    build.forEach(sizes.drop_back(pitch ? 2 : hasRows), [&](ValueRange counters) {
      memref::DmaStartOp::create(build, from.memref, from.at(build, sizes.size(), counters),
                                 to.memref, to.at(build, sizes.size(), counters), count,
                                 transfer.getTags(), transfer.getTag(), pitch, row);
      memref::DmaWaitOp::create(build, transfer.getTags(), transfer.getTag(), count);
    });
    return Values();
  };
  // The subscripts of an empty transfer may lie outside the array.
  if (getConstantIntValue(count).value_or(0) > 0)
    issue();
  else
    build.choose(build.compare(arith::CmpIPredicate::sgt, count, build.index(0)), {}, issue,
                 nullptr);
}

void exportTransfer(TransferOp transfer, bool usesDma) {
  Build build(transfer);
  Side from{transfer.getSource(), transfer.getSourceIndices(), transfer.getSourceStrides()};
  Side to{transfer.getDestination(), transfer.getDestinationIndices(),
          transfer.getDestinationStrides()};
  if (usesDma && from.memref != to.memref)
    exportAsDma(build, transfer, from, to);
  else
    build.forEach(transfer.getSizes(), [&](ValueRange at) {
      Value element = memref::LoadOp::create(build, from.memref, from.at(build, at.size(), at));
      memref::StoreOp::create(build, element, to.memref, to.at(build, at.size(), at));
    });
  transfer.erase();
}

void exportAllocation(Operation *op) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  Value memref = op->getResult(0);
  Build build(op);
  if (isa<BufferOp>(op) && !op->use_empty())
    memref = memref::AllocOp::create(build, type);
  if (!op->use_empty()) {
    // Right after the last use, so that later nests can have the space.
    Operation *last = op;
    for (Operation *user : op->getUsers())
      if (Operation *inBlock = op->getBlock()->findAncestorOpInBlock(*user);
          last->isBeforeInBlock(inBlock))
        last = inBlock;
    build.setInsertionPointAfter(last);
    memref::DeallocOp::create(build, memref);
  }
  if (isa<BufferOp>(op) || op->use_empty())
    importing::replaceOp(op, memref);
}

} // namespace

void renumberSpaces(Operation *root, function_ref<int64_t(int64_t)> newSpace) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](MemRefType type) -> Type {
    auto space = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace());
    if (!space)
      return type;
    return MemRefType::get(type.getShape(), type.getElementType(), type.getLayout(),
                           Builder(root).getI64IntegerAttr(newSpace(space.getInt())));
  });
  replacer.recursivelyReplaceElementsIn(root, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

void exportToUpstream(Operation *function, const ExportOptions &options) {
  // Padding against bank conflicts is for Sluice's own devices, and upstream cannot allocate it.
  function->walk([](BufferOp buffer) {
    buffer.getResult().setType(MemRefType::Builder(buffer.getType()).setLayout({}));
  });
  renumberSpaces(function, [&](int64_t space) -> int64_t {
    if (space >= userSpaceOffset)
      return space - userSpaceOffset;
    return space == static_cast<int64_t>(MemorySpace::Tags) ? options.tagSpace : options.fastSpace;
  });
  function->walk([&](Operation *op) {
    for (NamedAttribute attribute : llvm::to_vector(op->getDiscardableAttrs()))
      if (attribute.getName().strref().starts_with("sluice."))
        op->removeAttr(attribute.getName());
    if (auto transfer = dyn_cast<TransferOp>(op))
      exportTransfer(transfer, options.usesDma);
    else if (isa<WaitOp>(op))
      op->erase();
  });
  SmallVector<Operation *> allocations;
  function->walk([&](Operation *op) {
    if (isa<BufferOp, memref::AllocOp>(op))
      allocations.push_back(op);
  });
  llvm::for_each(allocations, exportAllocation);
}

} // namespace sluice
