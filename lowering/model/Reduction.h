#pragma once

#include "mlir/IR/Operation.h"

#include <optional>

namespace sluice {

/// If the value that `load` gives only feeds a chain of one associative op, and the chain's end
/// only feeds `store`: that op, as `sluice.reduce` names it.
std::optional<llvm::StringRef> reductionOpcode(mlir::Operation *load, mlir::Operation *store);

/// Whether combining a value with itself changes it, so that lanes must start from zero.
bool startsFromZero(llvm::StringRef opcode);

} // namespace sluice
