// Makes a test of a compiled kernel and its data.
#pragma once

#include "sim/bringup/Test.h"

namespace sluice::bringup {

/// A program as its host sets it up, and the memory that holds its results.
struct KernelRun {
  std::vector<Segment> writes;
  uint32_t entry = 0, tohost = 0;
  std::vector<MemoryRegion> outputs;
};

/// Turns the program's last store to `tohost` into a jump to code that compares its outputs with
/// what the simulator gives.
llvm::Expected<Test> checkKernel(const Target &target, const KernelRun &run);

} // namespace sluice::bringup
