#pragma once

#include "mlir/IR/Operation.h"

namespace sluice {

/// Moves the wait for a fetched buffer down to the first instruction that needs it, and starts
/// neighbouring fetches in the order that they are then needed. Only vector code shows that order.
void waitLate(mlir::Operation *root);

} // namespace sluice
