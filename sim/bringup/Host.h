// Carries out a test's host steps at the pins of the control port.
#pragma once

#include "sim/bringup/Test.h"
#include "sim/verilator/RtlBench.h"

namespace sluice::bringup {

/// Stops at the first step that fails.
std::optional<Failure> playHost(const Test &test, sim::RtlBench &bench);

/// Where to look after `RtlBench::breakdown`, in a test of the block `user`.
Block blockOfBreakdown(llvm::StringRef cause, Block user);

/// Whether the interrupt comes within `cycles`, and before any protocol violation.
bool awaitInterrupt(sim::RtlBench &bench, uint64_t cycles);

} // namespace sluice::bringup
