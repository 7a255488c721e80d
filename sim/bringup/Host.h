// Carries out a test's host steps at the pins of the control port.
#pragma once

#include "sim/bringup/Test.h"
#include "sim/verilator/RtlBench.h"

namespace sluice::bringup {

/// Stops at the first step that fails.
std::optional<Failure> playHost(const Test &test, sim::RtlBench &bench);

/// Whether the interrupt comes within `cycles`, and before any protocol violation.
bool awaitInterrupt(sim::RtlBench &bench, uint64_t cycles);

} // namespace sluice::bringup
