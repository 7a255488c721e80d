// Runs one test on a model of the device, and says what went wrong.
#pragma once

#include "sim/bringup/Test.h"

namespace sluice::bringup {

struct Outcome {
  std::string skipped; ///< Why the test did not run.
  std::optional<Failure> failure;
  uint64_t cycles = 0; ///< Of the program and of the host's steps, without loading.
  std::vector<std::string> measurements;
};

bool keepsTime(const sim::DeviceOptions &options);

/// Only the plain RTL harness lets a host do more than load and run, so the other models skip the
/// tests that have host steps. An error is the model's, not the device's.
llvm::Expected<Outcome> runTest(const Test &test, const Target &target,
                                const sim::DeviceOptions &options,
                                const std::string &lineCoveragePath = "");

} // namespace sluice::bringup
