// Chooses the rewrites of a region's loops by planning what they give.
#pragma once

#include "lowering/plan/Planner.h"
#include "lowering/schedule/PlanAttribute.h"

namespace sluice {

struct PlannedRegion {
  RegionPlan plan;
  double cycles = 0; ///< Of its first version.
};

PlannedRegion searchRewrites(const Model &model, const CompileOptions &options, int64_t capacity);

} // namespace sluice
