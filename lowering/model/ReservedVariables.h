// The numbers of the variables that are not a Model's own, which count from zero.
#pragma once

#include "lowering/model/Linear.h"

#include <limits>

namespace sluice {

/// Variables from here up stand for generated loops.
constexpr Var firstGenerated = 1 << 20;

/// An element's subscript in one dimension.
constexpr Var subscriptVariable(unsigned dimension) { return (1 << 27) + dimension; }

// These exist only inside one question: a second instance's loops, the element that two instances
// share, and the value that is asked for.
constexpr Var firstTwin = 1 << 28, firstElement = 1 << 29;
constexpr Var objective = std::numeric_limits<Var>::max();

} // namespace sluice
