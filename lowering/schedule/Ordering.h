// How an axis orders the two ends of dependences.
#pragma once

#include "lowering/model/Dependences.h"
#include "lowering/schedule/Plan.h"

namespace sluice {

enum class Ordering {
  Parallel, ///< Every dependence stays at one position.
  Forward,  ///< None goes backwards, so the axis can be tiled in any order with its like.
  Broken,
};

Ordering orderingOf(const Dependences &dependences, const Edge &edge, const Axis &axis);
Ordering orderingOf(const Dependences &dependences, const Edges &edges, const Axis &axis);

/// The parts of `edges` that stay within one position of `axis`.
Edges atOnePosition(Dependences &dependences, const Edges &edges, const Axis &axis);

/// The edges among `statements` that stay within one iteration of their outer `depth` loops.
Edges edgesInside(Dependences &dependences, const std::vector<int> &statements, unsigned depth);

std::vector<int> merged(std::vector<int> statements, llvm::ArrayRef<int> more);

} // namespace sluice
