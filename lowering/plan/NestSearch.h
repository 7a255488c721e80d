// The ways to run statements inside a tile. Which is best depends on the tile, so they are kept
// as a tree of choices.
#pragma once

#include "lowering/plan/Axes.h"
#include "lowering/plan/Effort.h"
#include "lowering/plan/RegisterTiles.h"

namespace sluice {

struct NestChoice {
  enum class Kind {
    Leaf, ///< `estimate`.
    Any,  ///< The cheapest of `parts`.
    All,  ///< Each of `parts` in turn.
    Loop, ///< The one part, at each position of `axis`.
  };
  Kind kind = Kind::Leaf;
  std::shared_ptr<const NestEstimate> estimate;
  std::vector<std::shared_ptr<const NestChoice>> parts;
  Axis axis;
};

/// What a tree of choices comes to under one tiling.
struct ChosenNests {
  double cycles = 0; ///< In an average tile.
  llvm::SmallVector<const NestEstimate *, 4> leaves;
};

ChosenNests chooseNests(const Model &model, const NestChoice &choice, const Tiling &tiling);
std::vector<Nest> extractNests(const Model &model, const NestChoice &choice, const Tiling &tiling);

/// The most lanes that a nest whose one loop is the innermost of all `statements` may have.
int64_t safeLanes(const Dependences &dependences, llvm::ArrayRef<int> statements, unsigned depth);

/// Whether the innermost loop of `statement` carries only reductions that may be reordered.
bool isReductionLoop(Dependences &dependences, int statement, Edges edges, FloatMode floatMode);

class NestSearch {
public:
  NestSearch(Dependences &dependences, const CompileOptions &options, const Effort &effort);

  /// The outer `depth` source loops are fixed, and `edges` are those that stay within them.
  std::shared_ptr<const NestChoice> search(const std::vector<int> &statements, const Edges &edges,
                                           unsigned depth);

  /// From now on, statements are not fused or rearranged, only vectorized.
  bool isHurried = false;

private:
  using Choice = std::shared_ptr<const NestChoice>;
  using Key = std::pair<std::vector<int>, unsigned>;

  std::vector<Axis> parallelAxes(const std::vector<int> &statements, const Edges &edges,
                                 unsigned depth) const;
  Choice asOneNest(const std::vector<int> &statements, const Edges &edges, unsigned depth);
  Choice asCycle(const std::vector<int> &statements, const Edges &edges, unsigned depth);
  Choice asWavefront(const std::vector<int> &statements, const Edges &edges, unsigned depth);
  Choice asRun(llvm::ArrayRef<std::vector<int>> units, const Edges &edges, unsigned depth);
  Choice fuseGreedily(llvm::ArrayRef<std::vector<int>> units, const Edges &edges, unsigned depth);
  NestEstimate scalarNest(const std::vector<int> &statements, unsigned depth,
                          llvm::ArrayRef<Axis> axes, unsigned outerAxes) const;
  double untiledCycles(const Choice &choice) const {
    return chooseNests(model, *choice, {}).cycles;
  }

  Dependences &dependences;
  const Model &model;
  const CompileOptions &options;
  const Effort &effort;
  RegisterSearch registers;
  std::map<Key, Choice> knownSearches, knownNests, knownCycles;
};

} // namespace sluice
