#include "lowering/verify/Verify.h"

#include "dialects/MemoryOps.h"
#include "lowering/allocate/Allocate.h"
#include "lowering/verify/Rehearsal.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice {

static LogicalResult checkPlacement(BufferOp buffer, const CompileOptions &options) {
  MemRefType type = buffer.getType();
  auto offset = static_cast<int64_t>(buffer.getOffset().value_or(0));
  bool isTags = memorySpaceOf(type) == MemorySpace::Tags;
  int64_t size = isTags ? type.getNumElements() : spanBytes(type);
  int64_t capacity = isTags ? mostTagSlots : options.bufferBytes();
  if (offset < 0 || size > capacity - offset)
    return emitError(buffer.getLoc())
           << "this buffer takes " << size << (isTags ? " tags" : " bytes") << " from " << offset
           << " on, but there are " << capacity << "; make it smaller";
  if (int64_t alignment = storageBytes(type.getElementType()); !isTags && offset % alignment != 0)
    return emitError(buffer.getLoc())
           << "offset " << offset << " must be a multiple of the element size, " << alignment;
  return success();
}

/// Holds whatever the sizes and conditions are, which a rehearsal may not know.
static LogicalResult checkWaitedFor(BufferOp tags) {
  if (tags->use_empty() || !llvm::all_of(tags->getUsers(), llvm::IsaPred<TransferOp>))
    return success();
  InFlightDiagnostic error = emitError(tags->user_begin()->getLoc());
  error << "nothing waits for this transfer; wait on its tag before the data is used";
  error.attachNote(tags.getLoc()) << "its tag is defined here";
  return error;
}

LogicalResult verifySchedule(ModuleOp module, const CompileOptions &options) {
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    auto checkBuffer = [&](BufferOp buffer) -> WalkResult {
      return success(
          succeeded(checkPlacement(buffer, options)) &&
          (memorySpaceOf(buffer) != MemorySpace::Tags || succeeded(checkWaitedFor(buffer))));
    };
    if (function.walk(checkBuffer).wasInterrupted() ||
        failed(verifying::rehearse(function.front())))
      return failure();
  }
  return success();
}

} // namespace sluice
