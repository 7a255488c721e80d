// The steps of the narrow stage. Each leaves the ops that it replaced for the caller to remove.
#pragma once

#include "lowering/Options.h"
#include "lowering/narrow/Ranges.h"

namespace sluice::narrowing {

/// Computes again what a loop only hands from one iteration to the next few.
void recomputeDelays(mlir::Operation *root, const CompileOptions &options);

/// Makes two reductions of a loop that looks for the largest or smallest key and where it is.
void splitSearches(mlir::Operation *root, const CompileOptions &options);

/// Gives conditional sums and flags the form of plain reductions.
void exposeReductions(mlir::Operation *root, const CompileOptions &options);

/// Carries i64 sums as two or three sums of words.
void splitWideSums(mlir::Operation *root, const CompileOptions &options);

/// Replaces counts of ones and of leading or trailing zeros with shifts and masks.
void expandBitCounts(mlir::Operation *root, Ranges &ranges);

/// Removes what the ranges decide, and gives each other integer op one spelling.
void simplifyIntegers(mlir::Operation *root, Ranges &ranges);

/// Finds saturation, rounding, scaled products, averages and division by constants.
void matchIdioms(mlir::Operation *root, Ranges &ranges);

/// Gives each sum that a loop carries the narrowest type that holds it.
void narrowAccumulators(mlir::Operation *root, Ranges &ranges);

/// Computes each integer in as few bits as its range and its users allow.
void chooseWidths(mlir::Operation *root, Ranges &ranges);

/// Computes in pairs of words the i64 values that come from narrower ones and go to narrower ones.
void splitWideIntegers(mlir::Operation *root, Ranges &ranges);

/// Writes float ops that lanes lack as others that give the same bits.
void respellFloats(mlir::Operation *root);

/// Writes each op on 16-bit floats as the f32 op between conversions.
void widenHalves(mlir::Operation *root);

/// Fuses f32 multiplies with adds as the mode allows, and makes a few float ops cheaper.
void rewriteFloats(mlir::Operation *root, const CompileOptions &options);

/// Replaces f32 `exp`, `log` and the like with branch-free arithmetic.
void expandMath(mlir::Operation *root);

} // namespace sluice::narrowing
