#pragma once

#include "mlir/IR/Block.h"

namespace sluice::verifying {

/// Runs a function's control flow without its data, and reports the first rule that it breaks.
///
/// Loops that start or wait for transfers run iteration by iteration; a long one runs only at its
/// start and its end. Any other loop runs once, for all of its iterations together. What depends
/// on data or on run-time sizes is skipped. So the work is bounded whatever the arrays' sizes.
mlir::LogicalResult rehearse(mlir::Block &body);

} // namespace sluice::verifying
