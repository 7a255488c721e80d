// From a scheduled module to LLVM IR.
#pragma once

#include "lowering/Options.h"
#include "target/Launch.h"

#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace sluice::emit {

enum class Packaging {
  Program, ///< With `_start` and the code that reads the launch block.
  Object,  ///< With a C function that checks its arguments.
};

struct Translation {
  std::unique_ptr<llvm::Module> module;
  Signature signature;
  KernelNeeds needs; ///< All but the stack, which is not known yet.
};

mlir::FailureOr<Translation> translate(mlir::ModuleOp source, const CompileOptions &options,
                                       Packaging packaging, llvm::LLVMContext &context);

/// Marks each variable global that several public functions reach, so that their objects share it.
/// This must see the source whole, before the other functions are dropped.
void markSharedGlobals(mlir::ModuleOp source);

/// The function that `module` defines, or null.
mlir::Operation *kernelOf(mlir::ModuleOp module);

} // namespace sluice::emit
