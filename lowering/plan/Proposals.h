// Rewrites that may lead to a better plan. Each function returns what is worth planning, and
// nothing where the loops lack the shape that it looks for.
#pragma once

#include "lowering/schedule/Rewrite.h"

namespace sluice {

struct RewrittenModel {
  Model model;
  std::vector<Rewrite> rewrites;

  /// False, with nothing changed, if the rewrite is refused.
  bool apply(const Rewrite &rewrite) {
    if (rewrites.size() == mostRewrites || llvm::errorToBool(applyRewrite(model, rewrite)))
      return false;
    rewrites.push_back(rewrite);
    return true;
  }
};
using Proposals = std::vector<RewrittenModel>;

// Splits.cpp

/// Cuts loops until the `mod` and `floordiv` in subscripts are linear in each part.
Proposals settlingDivisions(const RewrittenModel &given);
/// Peels the few iterations at an edge for which a guard, a bound or a clamp matters.
Proposals peelingEdges(const RewrittenModel &given);
/// Splits a loop where what it writes passes an element that it reads throughout.
Proposals splittingAtCrossings(const RewrittenModel &given);
/// Cuts a triangular nest into blocks, and each block into a small triangle and rectangles.
Proposals blockingTriangles(const RewrittenModel &given);

// Reorderings.cpp

/// Brings an inner loop of statements that depend on one another to the outside.
Proposals pivoting(const RewrittenModel &given);
/// Runs a statement that adds to `y[i + j]` along `i + j`.
Proposals gathering(const RewrittenModel &given);
/// Lets each nest trail the one before, and each time step the last, so that they share tiles.
Proposals skewing(const RewrittenModel &given);

} // namespace sluice
