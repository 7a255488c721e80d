#include "dialects/VectorOps.h"

#define GET_OP_CLASSES
#include "dialects/VectorOps.cpp.inc"

using namespace mlir;

namespace sluice {

void SluiceDialect::addVectorOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/VectorOps.cpp.inc"
      >();
}

LogicalResult LanewiseOp::verify() {
  int64_t lanes = getType().getNumElements();
  if (!llvm::isPowerOf2_64(lanes))
    return emitOpError("lane count must be a power of two, got ") << lanes;
  if (llvm::none_of(getInputs().getTypes(), llvm::IsaPred<VectorType>))
    return emitOpError("needs a vector input");
  for (Type input : getInputs().getTypes())
    if (auto vector = dyn_cast<VectorType>(input); vector && vector.getNumElements() != lanes)
      return emitOpError("input has ") << vector.getNumElements() << " lanes, result " << lanes;
  if (getKeep() && getKeep().getType() != getType())
    return emitOpError("kept value must have the result's type");
  return success();
}

static LogicalResult verifyAccess(Operation *op, MemRefType memref, size_t indices,
                                  TypeRange fields) {
  constexpr size_t mostFields = 8;
  if (indices != static_cast<size_t>(memref.getRank()))
    return op->emitOpError("needs ") << memref.getRank() << " indices, got " << indices;
  if (fields.empty() || fields.size() > mostFields || !llvm::all_equal(fields))
    return op->emitOpError("needs 1 to 8 fields of one type");
  if (cast<VectorType>(fields.front()).getElementType() != memref.getElementType())
    return op->emitOpError("lanes must be of the memref's element type ")
           << memref.getElementType();
  return success();
}

LogicalResult LoadOp::verify() {
  return verifyAccess(*this, getMemref().getType(), getIndices().size(), getFields().getTypes());
}

LogicalResult StoreOp::verify() {
  return verifyAccess(*this, getMemref().getType(), getIndices().size(), getFields().getTypes());
}

} // namespace sluice
