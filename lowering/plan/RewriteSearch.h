// Chooses the rewrites of a region's loops by planning what they give.
#pragma once

#include "lowering/plan/Planner.h"
#include "lowering/schedule/PlanAttribute.h"

namespace sluice {

struct PlannedRegion {
  RegionPlan plan;
  double cycles = 0; ///< For large sizes.
};

PlannedRegion searchRewrites(const Model &source, const CompileOptions &options, int64_t capacity);

} // namespace sluice
