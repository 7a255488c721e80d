// Which accesses to a written array can have buffers of their own. All of this holds for one
// iteration of the outer `depth` loops.
#pragma once

#include "lowering/schedule/Footprint.h"

namespace sluice {

/// Bounds on each subscript of all that the accesses touch. The outer loop at depth `d` appears as
/// the variable `firstGenerated + d`.
System reachOf(const Model &model, llvm::ArrayRef<int> accesses, unsigned depth);

/// Whether transfers for either set of accesses leave alone what the other set writes. Where both
/// write, the transfers of each must stay within its reach.
bool areApart(const Model &model, llvm::ArrayRef<int> left, llvm::ArrayRef<int> right,
              unsigned depth);

/// Splits accesses to one array into sets that are apart, where they lie far from one another.
std::vector<std::vector<int>> separate(const Model &model, const std::vector<int> &accesses,
                                       unsigned depth);

/// How many of `levels` run the outer loops of `statements`, one iteration at a time.
unsigned fixedDepthOf(const Model &model, llvm::ArrayRef<int> statements,
                      llvm::ArrayRef<Level> levels);

} // namespace sluice
