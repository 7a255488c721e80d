#pragma once

#include "lowering/Options.h"
#include "lowering/model/Model.h"
#include "lowering/schedule/Plan.h"

namespace sluice {

/// Describes each step in remarks that start with "plan: ", and says in plain remarks where the
/// plan is slow and why.
void explainPlan(const Model &model, const Step &plan, const CompileOptions &options);

} // namespace sluice
