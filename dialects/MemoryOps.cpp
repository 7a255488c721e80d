#include "dialects/MemoryOps.h"

#define GET_OP_CLASSES
#include "dialects/MemoryOps.cpp.inc"

using namespace mlir;

namespace sluice {

void SluiceDialect::addMemoryOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/MemoryOps.cpp.inc"
      >();
}

LogicalResult BufferOp::verify() {
  if (memorySpaceOf(getType()) == MemorySpace::Dram)
    return emitOpError("must be in memory space 1 (scratchpad) or 2 (tags)");
  if (!getType().isStrided())
    return emitOpError("needs a strided layout");
  return success();
}

LogicalResult SlotOp::verify() {
  MemRefType whole = getBuffer().getType(), slot = getType();
  if (whole.getRank() == 0 || whole.getShape().drop_front() != slot.getShape() ||
      whole.getElementType() != slot.getElementType() ||
      memorySpaceOf(whole) != memorySpaceOf(slot) || !whole.isStrided() || !slot.isStrided() ||
      !llvm::equal(llvm::drop_begin(whole.getStridesAndOffset().first),
                   slot.getStridesAndOffset().first))
    return emitOpError("result must be ") << whole << " without its first dimension";
  return success();
}

bool isWrittenUnder(Operation *op, Value memref) {
  return llvm::any_of(memref.getUsers(), [&](Operation *user) {
    return op->isAncestor(user) && hasEffect<MemoryEffects::Write>(user, memref);
  });
}

BufferOp createTag(OpBuilder &builder, Location at) {
  auto type = MemRefType::get({1}, builder.getI32Type(), MemRefLayoutAttrInterface(),
                              memorySpaceAttr(builder.getContext(), MemorySpace::Tags));
  return BufferOp::create(builder, at, type, StringAttr(), IntegerAttr());
}

static LogicalResult verifyTags(Operation *op, MemRefType tags) {
  if (memorySpaceOf(tags) != MemorySpace::Tags || tags.getRank() != 1)
    return op->emitOpError("tags must be a 1-d memref in memory space 2, got ") << tags;
  return success();
}

static LogicalResult verifySide(TransferOp op, StringRef side, MemRefType type, size_t indices,
                                size_t strides) {
  size_t rank = type.getRank(), boxRank = op.getSizes().size();
  if (memorySpaceOf(type) == MemorySpace::Tags)
    return op.emitOpError() << side << " cannot be tag memory";
  if (indices != rank)
    return op.emitOpError() << side << " needs " << rank << " indices, got " << indices;
  if (strides ? strides != boxRank : boxRank > rank)
    return op.emitOpError() << side << " needs a stride for each of the " << boxRank << " sizes";
  return success();
}

LogicalResult TransferOp::verify() {
  MemRefType from = getSource().getType(), to = getDestination().getType();
  if (from.getElementType() != to.getElementType())
    return emitOpError("cannot convert ") << from.getElementType() << " to " << to.getElementType();
  if (memorySpaceOf(from) == MemorySpace::Dram && memorySpaceOf(to) == MemorySpace::Dram)
    return emitOpError("needs the scratchpad on one side");
  if (failed(verifySide(*this, "source", from, getSourceIndices().size(),
                        getSourceStrides().size())) ||
      failed(verifySide(*this, "destination", to, getDestinationIndices().size(),
                        getDestinationStrides().size())))
    return failure();
  return verifyTags(*this, getTags().getType());
}

LogicalResult WaitOp::verify() { return verifyTags(*this, getTags().getType()); }

} // namespace sluice
