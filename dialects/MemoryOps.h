#pragma once

#include "dialects/Dialect.h"

#define GET_OP_CLASSES
#include "dialects/MemoryOps.h.inc"

namespace sluice {

/// Whether `op`, or an op inside it, may change a memref that has no views.
bool isWrittenUnder(mlir::Operation *op, mlir::Value memref);

/// A buffer of one tag.
BufferOp createTag(mlir::OpBuilder &builder, mlir::Location at);

} // namespace sluice
