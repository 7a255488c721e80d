#include "dialects/Dialect.h"

#include "dialects/SluiceDialect.cpp.inc"

using namespace mlir;

namespace sluice {

void SluiceDialect::initialize() {
  addMemoryOps();
  addModelOps();
  addScalarOps();
  addVectorOps();
}

MemorySpace memorySpaceOf(MemRefType type) {
  auto number = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace());
  for (MemorySpace space : {MemorySpace::Scratchpad, MemorySpace::Tags})
    if (number && number.getValue() == static_cast<uint64_t>(space))
      return space;
  return MemorySpace::Dram;
}

Attribute memorySpaceAttr(MLIRContext *context, MemorySpace space) {
  return Builder(context).getI64IntegerAttr(static_cast<int64_t>(space));
}

int64_t storageBytes(Type element) {
  if (element.isIndex())
    return IndexType::kInternalStorageBitWidth / 8;
  return llvm::PowerOf2Ceil(llvm::divideCeil(element.getIntOrFloatBitWidth(), 8));
}

int64_t spanBytes(MemRefType type) {
  if (type.getNumElements() == 0)
    return 0;
  int64_t last = 0;
  for (auto [size, stride] : llvm::zip(type.getShape(), type.getStridesAndOffset().first))
    last += (size - 1) * stride;
  return (last + 1) * storageBytes(type.getElementType());
}

} // namespace sluice
