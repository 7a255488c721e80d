#pragma once

#include "lowering/registers/Graph.h"

namespace sluice {

/// Unlists overwritten stores and unused values, joins interleaved accesses into segments where
/// that is faster, and records which accesses must keep their order.
void simplify(Graph &graph, const Target &target);

} // namespace sluice
