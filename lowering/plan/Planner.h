#pragma once

#include "lowering/plan/TileSearch.h"

namespace sluice {

/// The accesses that tile searches have covered, over all forms of one region.
struct Effort {
  size_t spent = 0, allowed = SIZE_MAX;

  bool isUsedUp() const { return spent > allowed; }
};

/// The plan with the fewest estimated cycles whose buffers take at most `capacity` bytes. The
/// cycles are infinite if there is none.
PlannedStep planRegion(Dependences &dependences, const CompileOptions &options, int64_t capacity,
                       Effort &effort);

} // namespace sluice
