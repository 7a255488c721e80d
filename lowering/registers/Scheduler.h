// Orders a Graph's nodes so that both pipes stay busy and the vector registers suffice.
#pragma once

#include "lowering/registers/Graph.h"

#include "llvm/ADT/BitVector.h"

namespace sluice {

struct Schedule {
  bool fits = true;
  llvm::BitVector needsCopy; ///< By node: every register that it could overwrite is still in use.
};

/// Reorders each block of `graph` in place, for at most `registers` vector registers.
Schedule schedule(Graph &graph, int64_t registers, const Target &target);

/// The cycles of one pass through a block, apart from the bodies of its loops and branches.
double blockCycles(const Graph &graph, const Schedule &schedule, BlockId block, int64_t length,
                   const Target &target);

} // namespace sluice
