#pragma once

#include "lowering/plan/TileSearch.h"

namespace sluice {

/// The plan with the fewest estimated cycles whose buffers take at most `capacity` bytes. The
/// cycles are infinite if there is none.
PlannedStep planRegion(Dependences &dependences, const CompileOptions &options, int64_t capacity,
                       Effort &effort);

} // namespace sluice
