// Changes to the loops of a Model, which a plan makes before it tiles them. No IR changes: the
// statements keep their bodies, and get other loops, domains and subscripts.
#pragma once

#include "lowering/model/Model.h"
#include "lowering/schedule/Plan.h"

#include "llvm/Support/Error.h"

namespace sluice {

struct Rewrite {
  enum class Kind {
    Clip,   ///< Bounds the run-time sizes by the arrays that they index.
    Stage,  ///< The array of `access`, which is in the scratchpad, may be copied like any other.
    Split,  ///< The loop becomes two: one below `at`, and one from there on.
    Strip,  ///< The loop becomes one over blocks of `size`, counted from `at`, around one in a
            ///< block.
    Hoist,  ///< The statements of `axis` run under a new loop along it, at `depth`.
    Unfold, ///< The array of `access` counts as frames that start `size` apart.
  };
  Kind kind = Kind::Clip;
  int statement = 0; ///< With `depth`, it names a loop.
  unsigned depth = 0;
  Linear at; ///< Over the loops around that one, and parameters.
  int64_t size = 1;
  Axis axis;
  int access = 0;
};

/// In one plan.
constexpr size_t mostRewrites = 32;

/// Statements, accesses and loops are numbered afresh. A rewrite that would change the result is
/// refused, and leaves the model as it was.
llvm::Error applyRewrite(Model &model, const Rewrite &rewrite);

/// What a version of a plan takes for granted, and the generated code tests.
struct Premise {
  bool unflattens = false;       ///< Arrays can be seen as `unflatten` sees them.
  std::map<Var, int64_t> limits; ///< The most that each of these parameters is.

  bool isEmpty() const { return !unflattens && limits.empty(); }
  System facts() const {
    System all;
    for (auto [parameter, most] : limits)
      all.push_back(most - Linear::of(parameter));
    return all;
  }
};

/// For a model that has not been rewritten. Fails if the premise changes nothing or lets nothing
/// run.
llvm::Error applyPremise(Model &model, const Premise &premise);

} // namespace sluice
