// The sluice dialect. Each family of ops has its own header.
#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialects/SluiceDialect.h.inc"

namespace sluice {

enum class MemorySpace { Dram = 0, Scratchpad = 1, Tags = 2 };

MemorySpace memorySpaceOf(mlir::MemRefType type);
inline MemorySpace memorySpaceOf(mlir::Value memref) {
  return memorySpaceOf(llvm::cast<mlir::MemRefType>(memref.getType()));
}
mlir::Attribute memorySpaceAttr(mlir::MLIRContext *context, MemorySpace space);

/// The bytes that one element takes in memory.
int64_t storageBytes(mlir::Type element);

/// The bytes from the first element of a static memref to the end of its last.
int64_t spanBytes(mlir::MemRefType type);

} // namespace sluice
