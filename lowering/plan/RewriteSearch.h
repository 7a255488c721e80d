// Chooses the rewrites of a region's loops by planning what they give.
#pragma once

#include "lowering/plan/Planner.h"
#include "lowering/schedule/Rewrite.h"

namespace sluice {

struct PlannedRegion {
  std::vector<Rewrite> rewrites;
  PlannedStep planned; ///< For the model that the rewrites give.
};

PlannedRegion searchRewrites(const Model &model, const CompileOptions &options, int64_t capacity);

} // namespace sluice
