// The stages of the compiler, in order.
#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

#include <functional>

namespace sluice {

struct Stage {
  llvm::StringLiteral name; ///< Its flag in sluice-opt.
  llvm::StringLiteral summary;
  mlir::LogicalResult (*run)(mlir::ModuleOp, const CompileOptions &);
};

llvm::ArrayRef<Stage> stages();

/// The pass that runs one stage. It asks for its options each time it runs.
std::unique_ptr<mlir::Pass> createStagePass(const Stage &stage,
                                            std::function<const CompileOptions &()> options);

} // namespace sluice
