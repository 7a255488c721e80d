// Chooses tile sizes and the order of the tile loops.
#pragma once

#include "lowering/plan/TileCost.h"

namespace sluice {

struct PlannedStep {
  Step step;
  double cycles = INFINITY;
  double idealCycles = 0; ///< With no waiting and no data moved twice.
  bool isDirect = false;  ///< Some array found no room.
  std::vector<CrossingAccess> crossings;
};

/// The best step with these statements in the nests of one band of tile loops. Arrays for which no
/// tiling has room are accessed directly.
PlannedStep searchTiles(const Dependences &dependences, const std::vector<int> &statements,
                        const Edges &edges, const NestChoice &nests, const Surroundings &around,
                        const CompileOptions &options);

} // namespace sluice
