// A normal form for affine expressions that keeps `mod` and divisions as the source wrote them.
#pragma once

#include "lowering/import/Ranges.h"

namespace sluice::importing {

/// Collects like terms, and removes divisions and remainders that the operands' ranges decide,
/// as in `(i * 64 + j) floordiv 64` for j below 64. Null where a coefficient outgrows 32 bits.
mlir::AffineExpr simplifyWithRanges(mlir::AffineExpr expr,
                                    llvm::function_ref<Interval(mlir::AffineExpr)> rangeOf);

} // namespace sluice::importing
