#include "lowering/allocate/Allocate.h"

#include "lowering/allocate/Packing.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice {
namespace {

struct Memory {
  MemorySpace space;
  StringRef name, unit;
  int64_t capacity;
};

Reservation reservationFor(LiveBuffer buffer) {
  MemRefType type = buffer.op.getType();
  int64_t elementBytes = storageBytes(type.getElementType());
  if (memorySpaceOf(type) == MemorySpace::Tags)
    return {buffer.lifetime, spanBytes(type) / elementBytes, 1};
  return {buffer.lifetime, spanBytes(type), elementBytes >= 8 ? 8 : 4};
}

/// Places the buffers of one memory and returns how much of it they take.
FailureOr<int64_t> place(Operation *function, ArrayRef<LiveBuffer> all, const Memory &memory) {
  SmallVector<BufferOp> buffers;
  SmallVector<Reservation> reservations;
  for (LiveBuffer buffer : all)
    if (memorySpaceOf(buffer.op) == memory.space) {
      buffers.push_back(buffer.op);
      reservations.push_back(reservationFor(buffer));
    }

  Packing packing = pack(reservations);
  if (packing.size > std::max<int64_t>(memory.capacity, 0)) {
    if (memory.space == MemorySpace::Scratchpad)
      function->setAttr(shortfallAttrName,
                        Builder(function).getI64IntegerAttr(packing.size - memory.capacity));
    InFlightDiagnostic error = emitError(function->getLoc());
    error << "buffers need " << packing.size << " " << memory.unit << " of " << memory.name
          << ", but " << memory.capacity
          << " are free; make them smaller or keep fewer in use at once";
    for (auto [buffer, reservation] : llvm::zip(buffers, reservations))
      error.attachNote(buffer.getLoc()) << buffer.getLabel().value_or("this buffer") << " takes "
                                        << reservation.size << " " << memory.unit;
    return failure();
  }
  for (auto [buffer, offset] : llvm::zip(buffers, packing.offsets))
    buffer.setOffset(offset);
  return packing.size;
}

} // namespace

LogicalResult allocate(ModuleOp module, const CompileOptions &options) {
  Memory scratchpad{MemorySpace::Scratchpad, "scratchpad", "bytes", options.bufferBytes()};
  Memory tags{MemorySpace::Tags, "tag memory", "slots", mostTagSlots};
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    std::vector<LiveBuffer> buffers = computeLiveness(function);
    FailureOr<int64_t> bytes = place(function, buffers, scratchpad);
    if (failed(bytes) || failed(place(function, buffers, tags)))
      return failure();
    function->setAttr(bufferBytesAttrName, Builder(module).getI64IntegerAttr(*bytes));
  }
  return success();
}

} // namespace sluice
