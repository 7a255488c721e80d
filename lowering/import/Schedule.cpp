// Hand-scheduled input: the user's own buffers, DMA starts and waits.
#include "dialects/MemoryOps.h"
#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"

using namespace mlir;

namespace sluice::importing {
namespace {

bool isTagUse(OpOperand &use) {
  if (auto start = dyn_cast<memref::DmaStartOp>(use.getOwner()))
    return use.getOperandNumber() > 1 + start.getSrcMemRefRank();
  return isa<memref::DmaWaitOp>(use.getOwner());
}

/// Upstream's passes put tags in any memory space, with any shape and element type.
LogicalResult importTags(Operation *alloc, MemRefType type) {
  Value old = alloc->getResult(0);
  for (OpOperand &use : old.getUses())
    if (!isTagUse(use)) {
      InFlightDiagnostic error = emitError(use.getOwner()->getLoc());
      error << "tag memory cannot hold data; put data in memory space 1, the scratchpad";
      error.attachNote(alloc->getLoc()) << "this is tag memory";
      return error;
    }
  Build build(alloc);
  auto flat = MemRefType::get(type.getNumElements(), build.getI32Type(), AffineMap(),
                              memorySpaceAttr(build.getContext(), MemorySpace::Tags));
  Value tags = BufferOp::create(build, flat, StringAttr(), IntegerAttr());
  while (!old.use_empty()) {
    OpOperand &use = *old.use_begin();
    Build atUse(use.getOwner());
    redirect(use, tags, atUse.linearize(subscriptsOf(use), atUse.indices(type.getShape())));
  }
  alloc->erase();
  return success();
}

LogicalResult importAllocation(Operation *alloc) {
  Value memref = alloc->getResult(0);
  auto type = cast<MemRefType>(memref.getType());
  bool isTags =
      memorySpaceOf(type) == MemorySpace::Tags || llvm::any_of(memref.getUses(), isTagUse);

  SmallVector<int64_t> shape(type.getShape());
  auto dynamicSize = alloc->operand_begin();
  for (int64_t &size : shape)
    if (ShapedType::isDynamic(size))
      size = getConstantIntValue(*dynamicSize++).value_or(size);
  if (llvm::all_of(shape, [](int64_t size) { return size >= 0; }) && !type.hasStaticShape()) {
    type = cast<MemRefType>(type.clone(shape));
    memref.setType(type);
    auto sizes = isa<memref::AllocOp>(alloc)
                     ? cast<memref::AllocOp>(alloc).getDynamicSizesMutable()
                     : cast<memref::AllocaOp>(alloc).getDynamicSizesMutable();
    sizes.clear();
  }

  if (!isTags && memorySpaceOf(type) == MemorySpace::Dram)
    return success();
  if (!type.hasStaticShape())
    return emitError(alloc->getLoc(), "a buffer in the scratchpad or in tag memory needs a static "
                                      "shape; give it the largest that it can have");
  if (isTags)
    return importTags(alloc, type);
  Build build(alloc);
  replaceOp(alloc, BufferOp::create(build, type, StringAttr(), IntegerAttr())->getResults());
  return success();
}

LogicalResult checkTags(Operation *op, Value tags) {
  if (memorySpaceOf(tags) == MemorySpace::Tags && cast<MemRefType>(tags.getType()).getRank() == 1)
    return success();
  return emitError(op->getLoc(), "the kernel must allocate its own tags, in memory space 2");
}

LogicalResult importStart(memref::DmaStartOp start) {
  Value source = start.getSrcMemRef(), destination = start.getDstMemRef();
  if (memorySpaceOf(source) == MemorySpace::Dram && memorySpaceOf(destination) == MemorySpace::Dram)
    return emitError(start.getLoc(), "a transfer needs the scratchpad, memory space 1, on one "
                                     "side; use memref.copy within DRAM");
  if (getElementTypeOrSelf(source) != getElementTypeOrSelf(destination))
    return emitError(start.getLoc(), "a transfer needs one element type on both sides");
  if (failed(checkTags(start, start.getTagMemRef())))
    return failure();

  Build build(start);
  Value one = build.index(1), count = start.getNumElements();
  Values sizes{count}, sourceStrides{one}, destinationStrides{one};
  if (start.isStrided()) {
    Value row = start.getNumElementsPerStride();
    std::optional<int64_t> knownCount = getConstantIntValue(count),
                           knownRow = getConstantIntValue(row);
    if (knownCount && knownRow && (*knownRow > 0 ? *knownCount % *knownRow : *knownCount) != 0)
      return emitError(start.getLoc())
             << "the " << *knownCount << " elements must be a multiple of the " << *knownRow
             << " in each stride";
    Value divisor = build.createOrFold<arith::MaxSIOp>(row, one);
    sizes = {build.createOrFold<arith::DivSIOp>(count, divisor), row};
    // The stride is that of the slower side; the other is dense.
    sourceStrides = {start.getStride(), one};
    destinationStrides = {row, one};
    if (memorySpaceOf(destination) == MemorySpace::Dram)
      std::swap(sourceStrides, destinationStrides);
  }
  TransferOp::create(build, source, start.getSrcIndices(), sourceStrides, destination,
                     start.getDstIndices(), destinationStrides, sizes, start.getTagMemRef(),
                     start.getTagIndices().front());
  start.erase();
  return success();
}

LogicalResult importWait(memref::DmaWaitOp wait) {
  if (failed(checkTags(wait, wait.getTagMemRef())))
    return failure();
  Build build(wait);
  WaitOp::create(build, wait.getTagMemRef(), wait.getTagIndices().front());
  wait.erase();
  return success();
}

} // namespace

LogicalResult importSchedule(func::FuncOp function) {
  function.getContext()->loadDialect<SluiceDialect>();
  WalkResult walk = function.walk([](Operation *op) -> WalkResult {
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      return importAllocation(op);
    if (auto start = dyn_cast<memref::DmaStartOp>(op))
      return importStart(start);
    auto wait = dyn_cast<memref::DmaWaitOp>(op);
    return wait ? importWait(wait) : success();
  });
  return failure(walk.wasInterrupted());
}

} // namespace sluice::importing
