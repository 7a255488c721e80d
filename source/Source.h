// Reading a user's file: what the compiler and the host reference share.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace sluice {

/// Parses and verifies a text or bytecode file, registering the dialects that it may use.
/// On failure the result is null, and the context's diagnostic handler has been told why.
mlir::OwningOpRef<mlir::ModuleOp> parseSource(llvm::StringRef path, mlir::MLIRContext &context);

/// The function named `entry`, or the only public one where `entry` is empty.
/// On failure the result is null, and an error has been emitted.
mlir::func::FuncOp findEntry(mlir::ModuleOp module, llvm::StringRef entry);

/// Takes TOSA and tensors to linalg on identity-layout memrefs by upstream's steps alone, with no
/// optimisation. Tensor arguments are never overwritten, and a returned tensor becomes a returned
/// memref, which may be an argument or a global. Does nothing to a module without tensors.
mlir::LogicalResult lowerTensorsToMemrefs(mlir::ModuleOp module);

} // namespace sluice
