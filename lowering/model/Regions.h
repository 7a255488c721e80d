// The steps of the model stage that rewrite IR.
#pragma once

#include "mlir/IR/Operation.h"

namespace sluice {

/// Wraps each run of plannable ops of `function` in a `sluice.region`. Values that are used after
/// their region leave it through the stack.
void carveRegions(mlir::Operation *function);

/// Rewrites a region to loops, conditions and statements. Carried values, values that cross
/// statements and arrays that only the region uses become `sluice.temporary`.
void formStatements(mlir::Operation *region);

/// Gives a store a statement of its own where it shares no arithmetic with the others and suits
/// other loops: it is indexed by other counters, or it lies between two loops.
void splitStatements(mlir::Operation *region);

/// Gives each iteration of the loops around a temporary its own copy, as deep as no value flows
/// between iterations.
void privatizeTemporaries(mlir::Operation *region);

/// Where a recurrence has to run on the scalar core, gives the work that does not depend on it a
/// statement of its own. A vector has `lanes` words.
void splitRecurrences(mlir::Operation *region, int64_t lanes);

/// Rewrites the affine loops, conditions and accesses in and under `op` to scf and memref ops,
/// with one `affine.apply` for each subscript.
void lowerAffineStructure(mlir::Operation *op);

} // namespace sluice
