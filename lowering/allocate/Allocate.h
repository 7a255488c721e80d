#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// On a function: the bytes of scratchpad that its buffers take, as an i64.
constexpr llvm::StringLiteral bufferBytesAttrName = "sluice.buffer_bytes";

/// On a function whose buffers did not fit the scratchpad: by how many bytes.
constexpr llvm::StringLiteral shortfallAttrName = "sluice.shortfall";

/// Slots past the engine's own count wrap around when code is emitted. That is safe: a wait on a
/// shared tag covers more transfers, never fewer.
constexpr int64_t mostTagSlots = 4096;

/// Gives each `sluice.buffer` an offset, sharing storage between buffers that never live together.
mlir::LogicalResult allocate(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
