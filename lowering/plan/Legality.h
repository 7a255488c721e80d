#pragma once

#include "lowering/Options.h"
#include "lowering/model/Dependences.h"
#include "lowering/schedule/Plan.h"

namespace sluice {

/// Checks, without the search, that a plan computes what its region does. An error names the rule
/// and the statements or the array.
mlir::LogicalResult checkPlan(Dependences &dependences, const Step &plan,
                              const CompileOptions &options);

} // namespace sluice
