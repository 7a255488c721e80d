// Running a program on a model of the device.
#pragma once

#include "driver/Kernel.h"
#include "lowering/Compiler.h"
#include "sim/CreateDevice.h"

namespace sluice::profile {
struct Profile;
} // namespace sluice::profile

namespace sluice::driver {

struct RunOptions {
  sim::DeviceOptions device;
  std::string program; ///< An ELF file from elsewhere, to run in place of the compiled source.
  /// In cycles; the instruction-set simulator counts instructions instead. Zero is for ever.
  uint64_t timeout = 100'000'000;
  std::function<void(uint64_t)> progress;
  /// Arrays start at any multiple of their element's size, not on a bus beat.
  bool misalign = false;
  /// Where set, it stands between the driver and the device.
  std::function<std::unique_ptr<sim::Device>(std::unique_ptr<sim::Device>)> intercept;
  bool profiles = false; ///< Only on the RTL.
};

struct DeviceRun {
  sim::Counters counters;
  bool hasFinished = false;
  /// A trap, a hang, or a write to where the kernel has no business.
  std::vector<std::string> problems;
  /// Once finished: each argument as the kernel left it, and then each result.
  std::vector<Array> values;
  std::shared_ptr<const profile::Profile> profile;
};

/// Runs any bare-metal program.
llvm::Expected<DeviceRun> runProgram(const sim::Program &program, const Target &target,
                                     RunOptions options);

/// Runs a kernel's ELF on a scratchpad full of noise, with guard bytes around each array.
/// `arrays` holds the arguments, and then an array of the right shape for each returned one.
mlir::FailureOr<DeviceRun> runKernel(const Kernel &kernel, const Compilation &compilation,
                                     const Target &target, llvm::ArrayRef<Array> arrays,
                                     RunOptions options, uint64_t seed);

} // namespace sluice::driver
