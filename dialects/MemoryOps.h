#pragma once

#include "dialects/Dialect.h"

#define GET_OP_CLASSES
#include "dialects/MemoryOps.h.inc"

namespace sluice {

/// A buffer of one tag.
BufferOp createTag(mlir::OpBuilder &builder, mlir::Location at);

} // namespace sluice
