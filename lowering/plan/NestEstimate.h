// The cost of one way to run a nest, for any tile sizes.
#pragma once

#include "lowering/Options.h"
#include "lowering/plan/BufferLayout.h"
#include "lowering/plan/Workload.h"
#include "lowering/registers/GraphBuilder.h"
#include "lowering/registers/Scheduler.h"

#include "mlir/IR/OwningOpRef.h"

namespace sluice {

class NestEstimate {
public:
  /// For a nest that runs on the scalar core.
  NestEstimate(const Model &model, const Target &target, Nest nest, unsigned outerLoops,
               std::vector<int> variables);

  /// In an average tile, for one iteration of the outer loops.
  double cycles(const Tiling &tiling) const;
  bool isVector() const { return !graph.blocks.empty(); }
  /// The most iterations of the outer loops.
  double outerTrips() const;
  /// What `cycles` would be if only the arithmetic or the stores counted, whichever take longer.
  double pipeCycles(const Tiling &tiling) const;

  /// The first `outerLoops` of its loops belong to enclosing steps and nests.
  Nest nest;
  unsigned outerLoops = 0;
  std::vector<int> variables; ///< Temporaries that need no memory unless a tile loop cuts them.
  std::vector<CrossingAccess> crossings;
  int64_t laneLimit = 0;
  size_t instructions = 0;

private:
  friend class NestPricer;

  struct Loop {
    int statement = -1; ///< Negative for a loop or branch inside a statement.
    Var var = 0;
    int64_t step = 1;
    bool isVector = false;
    double fixedRepeats = 1;
    BlockId body = 0;
    std::vector<Loop> inner;
  };
  struct Trips {
    int64_t usual, last, tiles;
    double average() const { return static_cast<double>(usual * (tiles - 1) + last) / tiles; }
  };

  int64_t sharedExtentOf(int statement, Var loop) const;
  Trips tripsOf(int statement, Var loop, const Tiling &tiling) const;
  double cyclesOf(const Loop &loop, int64_t length, const Tiling &tiling, bool pipeOnly) const;
  double bodyCycles(const Loop &loop, int64_t length, const Tiling &tiling, bool pipeOnly) const;
  double total(const Tiling &tiling, bool pipeOnly) const;
  double scalarTotal(const Tiling &tiling) const;

  const Model &model;
  const Target &target;
  std::vector<double> densities, scalarCosts; ///< By position in the nest's statements.
  double density = 0;                         ///< Of the statements in the most loops.
  double fetchWaits = 0;
  Graph graph;
  Schedule order;
  Loop root;
  std::vector<Var> aroundRoot; ///< Loops of `root.statement`.
  std::vector<std::pair<int, Var>> unrolled;
  mutable llvm::DenseMap<std::pair<BlockId, int64_t>, double> knownCycles;
};

} // namespace sluice
