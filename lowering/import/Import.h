#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Leaves one function of loops on root memrefs, and the globals that it uses.
///
/// - Tensors become identity-layout memrefs, and each returned array a trailing argument (see
///   Source.h). Integers become signless; an `index` in memory or in a result becomes an i64.
/// - Every access is on an argument, an allocation or a global's one handle, so different memref
///   values never alias.
/// - Loops, conditions and accesses are affine wherever they can be, with no `affine.apply` among
///   their operands. Loops that provably run at most once are gone.
/// - `index` arithmetic gives the source's results when it is done in 32 bits.
mlir::LogicalResult importProgram(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
