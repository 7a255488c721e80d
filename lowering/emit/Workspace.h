// The DRAM workspace, which temporary arrays share when their lifetimes do not meet. Arrays of
// static size come first, at fixed offsets. The others follow, and are placed at run time.
#pragma once

#include "lowering/allocate/Packing.h"
#include "lowering/emit/Emitter.h"

namespace sluice::emit {

/// Whether an allocation is of one element that is only loaded and stored, and so needs no memory.
bool isVariable(mlir::Operation *allocation);

class Workspace {
public:
  /// Places the `memref.alloc` and `memref.alloca` ops under `function`.
  mlir::LogicalResult plan(mlir::Operation *function, const Target &target);

  /// Emits one of those ops, and binds its result.
  void allocate(Emitter &e, mlir::Operation *op);

  uint32_t staticBytes() const { return fixedBytes; }
  bool isDynamic() const;

private:
  struct Temporary {
    mlir::Operation *op;
    Lifetime lifetime; ///< In positions among the ops at the top of the function.
    std::optional<int64_t> bytes;
    int64_t offset = 0;
    llvm::AllocaInst *end = nullptr; ///< For a dynamic size: holds the offset past the array.
  };

  mlir::LogicalResult placeStatic(const Target &target);
  llvm::Value *placeDynamic(Emitter &e, Temporary &temporary, const Array &array);

  std::vector<Temporary> temporaries;
  uint32_t fixedBytes = 0;
};

} // namespace sluice::emit
