// The buffers that one tiling of some statements needs, and the cycles that it takes.
#pragma once

#include "lowering/plan/NestSearch.h"

#include <set>

namespace sluice {

/// What the enclosing steps have settled.
struct Surroundings {
  unsigned depth = 0;     ///< Of source loops that they run one iteration at a time.
  int64_t capacity = 0;   ///< Bytes of scratchpad that are left.
  std::set<int> homed;    ///< Temporaries that have storage in DRAM, or are to get it.
  std::set<int> resident; ///< Temporaries that have storage in the scratchpad.

  auto operator<=>(const Surroundings &) const = default;
};

struct TilingCost {
  double cycles = 0;
  double computeCycles = 0, transferCycles = 0;
  int64_t bytes = 0;
  std::vector<Buffer> buffers;
  int largestArray = -1;
};

/// The levels of the outer `depth` loops of `statements`, one iteration at a time.
struct FixedLevels {
  FixedLevels(const Model &model, const std::vector<int> &statements, unsigned depth);
  FixedLevels(const FixedLevels &) = delete;

  std::vector<Axis> axes;
  llvm::SmallVector<Level> levels;
};

class TileCostModel {
public:
  TileCostModel(const Dependences &dependences, const std::vector<int> &statements,
                const Edges &edges, const NestChoice &nests, const Surroundings &around,
                const Target &target);

  /// The bytes may exceed the capacity, even with one slot for each buffer.
  TilingCost evaluate(const Tiling &tiling) const;

  /// Arrays that get no buffer, so that the core goes to DRAM for each element.
  std::set<int> direct;

private:
  /// Accesses to one array that may share a buffer.
  struct Use {
    int array = 0;
    std::vector<int> accesses, writes;
    bool isLocal = false; ///< A temporary that nothing outside these statements sees.
    bool needsFill = false;
    double touches = 0; ///< Elements accessed, over all tiles.
    double density = 0; ///< Of those elements in the box around them.
  };
  struct Candidate {
    Buffer buffer;
    Box box;
    double in = 0, out = 0; ///< Cycles of one transfer, at its largest.
    double count = 0;       ///< Of transfers each way.
    double fullness = 1;    ///< Of the average transfer.
    double restarts = 1;    ///< Of the loop along which it slides.
    double handOver = 0;    ///< Cycles to pass on what one tile shares with the next.
  };

  bool leavesHoles(llvm::ArrayRef<int> writes) const;
  void addUse(Use use);
  void addBuffers(const Use &use, const Tiling &tiling, llvm::ArrayRef<Level> levels,
                  const ChosenNests &chosen, std::vector<Candidate> &candidates) const;
  Candidate bufferAt(unsigned depth, const Use &use, const std::vector<int> &accesses,
                     const Box &box, const Tiling &tiling, llvm::ArrayRef<Level> levels,
                     const ChosenNests &chosen) const;
  Candidate placeBuffer(const Use &use, const std::vector<int> &accesses, const Box &box,
                        const Tiling &tiling, llvm::ArrayRef<Level> levels,
                        const ChosenNests &chosen) const;
  bool isVariable(const Use &use, const Tiling &tiling, const ChosenNests &chosen) const;
  bool carries(const Axis &axis, int array) const;
  bool slide(Candidate &candidate, const Tiling &tiling, const Level &level) const;

  double transferCycles(const Buffer &buffer, const Box &box) const;
  double stolenCycles(const Candidate &candidate, const ChosenNests &chosen) const;
  void fitSlots(std::vector<Candidate> &candidates, TilingCost &cost) const;
  void addTime(llvm::ArrayRef<Candidate> candidates, const Tiling &tiling, double tiles,
               TilingCost &cost) const;

  const Dependences &dependences;
  const Model &model;
  const Edges &edges;
  const NestChoice &nests;
  const Surroundings &around;
  const Target &target;
  FixedLevels fixed;
  std::vector<Use> uses;
  mutable std::map<std::pair<const Axis *, int>, bool> knownCarries;
};

} // namespace sluice
