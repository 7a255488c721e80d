// The kernel's C calling convention, and the two callers that the compiler supplies.
#pragma once

#include "target/Launch.h"

#include "llvm/IR/IRBuilder.h"

namespace sluice::emit {

/// The name of the word in which a kernel that can fail leaves its KernelFailure.
constexpr llvm::StringLiteral failureVariable = "sluice.failure";

/// As an `i32`. A name that the module does not define is left to the linker.
llvm::Constant *addressOfSymbol(llvm::Module &module, llvm::StringRef name);

llvm::Function *declareKernel(llvm::Module &module, const Signature &signature,
                              const llvm::Twine &name);

/// Stores a scalar as the C type that holds it.
void storeResult(llvm::IRBuilder<> &ir, llvm::Value *value, llvm::Value *pointer);

/// Defines `_start`, which calls `kernel` with the launch block's arguments and ends the program.
void defineLaunch(llvm::Function &kernel, const Signature &signature, const Target &target);

/// Defines the function with the kernel's own name. It refuses arrays that overlap and areas that
/// are too small, passes every result through a pointer, and returns 0 or a KernelFailure.
void defineCheckedEntry(llvm::Function &kernel, const Signature &signature,
                        const KernelNeeds &needs);

} // namespace sluice::emit
