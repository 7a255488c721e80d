#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Leaves one function of loops on root memrefs, and the globals that it uses.
///
/// - Tensors become identity-layout memrefs, and each returned array a trailing argument (see
///   below). Integers become signless; an `index` in memory or in a result becomes an i64.
/// - Every access is on an argument, an allocation or a global's one handle, so different memref
///   values never alias.
/// - Loops, conditions and accesses are affine wherever they can be, with no `affine.apply` among
///   their operands. Loops that provably run at most once are gone.
/// - `index` arithmetic gives the source's results when it is done in 32 bits.
mlir::LogicalResult importProgram(mlir::ModuleOp module, const CompileOptions &options);

/// On a trailing argument of the imported function: the number of the source's result that it
/// receives. Scalar results stay results, in their order.
constexpr llvm::StringLiteral resultAttrName = "sluice.result";

/// On such an argument where its shape is dynamic: an affine map that gives all of its sizes. The
/// map's symbols follow the source's arguments in order: one for each dynamic size of an array,
/// and one for each integer or index.
constexpr llvm::StringLiteral resultShapeAttrName = "sluice.shape";

/// On an integer argument that loop bounds or subscripts are computed from: the largest magnitude,
/// as an i64, for which they fit in 32 bits. A larger value must be refused before the kernel runs.
constexpr llvm::StringLiteral argumentLimitAttrName = "sluice.limit";

/// On an argument or result of the imported function whose integers the source declares unsigned.
constexpr llvm::StringLiteral unsignedAttrName = "sluice.unsigned";

} // namespace sluice
