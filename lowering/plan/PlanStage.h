#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// On the module after planning: the text of a plan file, and the cost model's cycles.
constexpr llvm::StringLiteral planTextAttribute = "sluice.plan";
constexpr llvm::StringLiteral estimatedCyclesAttribute = "sluice.estimated_cycles";

/// On the module before planning: bytes to leave for the gaps between buffers.
constexpr llvm::StringLiteral marginAttribute = "sluice.margin";

/// Gives each region a plan: its own, the one in the options' plan file, or the best one found.
/// Checks every plan, and changes no other IR.
mlir::LogicalResult plan(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
