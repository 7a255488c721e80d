// How long the planner has worked on one region, in measures that are the same in every run.
#pragma once

#include "lowering/model/Polyhedra.h"

namespace sluice {

class Effort {
public:
  void addAccesses(size_t count) { accesses += count; }

  /// No further form of the loops is planned, and the first form gets a simpler plan.
  bool isLong() const { return polyhedralWork() - start > mostWork; }
  bool isUsedUp() const { return isLong() || accesses > mostAccesses; }
  /// The plan in the making is not worth finishing.
  bool abandons() const { return hasPlan && isUsedUp(); }

  bool hasPlan = false;

private:
  static constexpr uint64_t mostWork = 3'000'000, mostAccesses = 2000;
  uint64_t start = polyhedralWork();
  size_t accesses = 0; ///< That tile searches have covered.
};

} // namespace sluice
