// Runs random programs on several models and compares them.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/random/RandomProgram.h"

namespace sluice::random {

struct QemuRun {
  std::vector<uint8_t> output;
  double cpuSeconds = 0;
};

/// Runs a Linux program under `qemu-riscv32`, set up as `target`'s core.
llvm::Expected<QemuRun> runOnQemu(const Target &target, llvm::ArrayRef<uint8_t> elf);

// Both give the instructions that retired, or an error that describes the first difference.

/// Compares the log of a portable program between the instruction-set simulator and QEMU.
llvm::Expected<uint64_t> compareWithQemu(const Target &target, const RandomProgram &program);

/// Runs a program to its end on the device that `options` describe.
llvm::Expected<uint64_t> runToEnd(const Target &target, const RandomProgram &program,
                                  sim::DeviceOptions options);

} // namespace sluice::random
