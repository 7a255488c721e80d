// Functional coverage: which instructions, shapes, hazards and transfers a run reached.
#pragma once

#include "sim/iss/Hart.h"

#include <deque>
#include <set>

namespace sluice::bringup {

/// Every point there is, as `group: point`.
std::vector<std::string> coveragePoints(const Target &target);

class CoverageWatch {
public:
  /// Takes each instruction that the simulator ran, in order.
  void see(const iss::Hart &hart, const iss::Effects &effects);
  /// Other code ran in between, so nothing that follows meets what came before.
  void interrupt() { recent.clear(); }

  std::set<std::string> points;

private:
  struct Use {
    llvm::StringRef unit;           ///< Empty for a scalar instruction.
    uint32_t reads = 0, writes = 0; ///< Sets of vector registers.
    llvm::StringRef access;
    uint64_t low = UINT64_MAX, high = 0;
  };

  Use seeVector(const iss::Hart &hart, iss::Instruction instruction);
  void seeTransfer(const Target &target, const sim::Transfer &transfer);

  std::deque<Use> recent;
  std::set<uint32_t> tagsInFlight;
};

} // namespace sluice::bringup
