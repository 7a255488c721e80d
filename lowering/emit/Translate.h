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

/// The function that `module` defines, or null.
mlir::Operation *kernelOf(mlir::ModuleOp module);

} // namespace sluice::emit
