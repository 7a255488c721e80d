// Small passes over LLVM's machine code.
#pragma once

#include "target/CodeGen.h"

namespace llvm {
class Pass;
} // namespace llvm

namespace sluice {

/// Between these two, vector instructions stay where they are, while scalar ones may be hoisted
/// and merged. A hoisted vector would hold registers that a register tile has counted on.
llvm::Pass *createPinVectorsPass();
llvm::Pass *createUnpinVectorsPass();

/// Moves a scalar load one instruction earlier, where its user would otherwise stall on it.
llvm::Pass *createHideLoadLatencyPass();

/// Carries out `savesNothingAttribute`.
llvm::Pass *createSkipSavesPass();

/// Adds each function's frame and vector spills to `code`.
llvm::Pass *createMeasureFramePass(MachineCode &code);

} // namespace sluice
