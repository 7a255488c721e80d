#pragma once

#include "lowering/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace sluice {

/// Refuses a schedule that provably exceeds a capacity, leaves an array, touches data in flight or
/// returns before its transfers are finished. It reads the IR alone and changes nothing.
mlir::LogicalResult verifySchedule(mlir::ModuleOp module, const CompileOptions &options);

} // namespace sluice
