// The run-time test that chooses between the versions of a plan.
#pragma once

#include "lowering/schedule/PlanAttribute.h"

#include "mlir/IR/Builders.h"

namespace sluice {

/// An `i1` that says whether the version's premise, which is not empty, holds.
mlir::Value testPremise(const Version &version, mlir::OpBuilder &builder);

} // namespace sluice
