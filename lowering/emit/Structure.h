// Loops and branches in LLVM IR.
#pragma once

#include "lowering/emit/Emitter.h"

namespace sluice::emit {

/// Both kinds of body give the values that they yield, or anything once an op has been refused.
using LoopBody = llvm::function_ref<Values(const IndexForm &counter, const Values &carried)>;
using BranchBody = llvm::function_ref<Values()>;

/// Runs `body` for `first`, `first + step` and so on below `end`, and gives the carried values.
Values emitLoop(Emitter &e, const IndexForm &first, const IndexForm &end, const IndexForm &step,
                const Values &initial, LoopBody body, bool isUnsigned = false);

/// Runs `body` while it gives true. Either way it replaces `carried`, whose last values remain.
void emitRepeat(Emitter &e, Values &carried, llvm::function_ref<llvm::Value *()> body);

/// `otherwise` may be null where nothing is yielded.
Values emitBranch(Emitter &e, llvm::Value *condition, BranchBody then, BranchBody otherwise);

/// Emits a block of one region and gives the flattened operands of its terminator.
Values emitBody(Emitter &e, mlir::Block &block);

/// Emit an op whose regions have one block each, and bind its results.
void emitLoopOp(Emitter &e, mlir::Operation *op, const IndexForm &first, const IndexForm &end,
                const IndexForm &step, mlir::ValueRange initial, bool isUnsigned = false);
void emitIfOp(Emitter &e, mlir::Operation *op, llvm::Value *condition);

/// Binds the results of `op` unless something has been refused.
void bindResults(Emitter &e, mlir::Operation *op, const Values &flat);

} // namespace sluice::emit
