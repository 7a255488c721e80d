// How a kernel starts and awaits one descriptor, under each binding of the target description.
#pragma once

#include "target/Target.h"

#include "llvm/IR/IRBuilder.h"

namespace sluice::emit {

/// All values are `i32`, and lengths and strides are in bytes.
struct Descriptor {
  struct Level {
    llvm::Value *count, *sourceStride, *destinationStride;
  };
  llvm::Value *source, *destination, *rowBytes, *tag;
  llvm::SmallVector<Level, 2> levels; ///< Around the row, innermost first.
};

/// Emits into one function.
class DmaBinding {
public:
  virtual ~DmaBinding() = default;

  virtual void start(const Descriptor &descriptor) = 0;
  virtual void wait(llvm::Value *tag) = 0;
};

/// `ir` must be in the entry block of a function that uses the first `tags` tags.
std::unique_ptr<DmaBinding> bindDma(llvm::IRBuilder<> &ir, const Target &target, uint32_t tags);

/// Gives the functions of the `call` binding that `module` uses a body for the reference engine.
void defineDmaFunctions(llvm::Module &module, const Target &target);

/// Removes each store to a descriptor field that holds the value already, and each fence that no
/// load or store can have preceded since the last one.
void removeNeedlessDmaWork(llvm::Function &function, const Target &target);

} // namespace sluice::emit
