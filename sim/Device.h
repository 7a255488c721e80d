// What every model of the device offers to the host.
#pragma once

#include "target/Target.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <functional>
#include <string>

namespace sluice::sim {

struct Counters {
  uint64_t cycles = 0;
  uint64_t instructions = 0;
  uint64_t vectorArithmeticCycles = 0;
  uint64_t vectorMemoryCycles = 0;
  uint64_t tagStallCycles = 0;
  uint64_t bankConflicts = 0;
  uint64_t dmaBytes = 0;
  uint64_t directAccesses = 0;
  uint64_t busCycles = 0; ///< Cycles in which a DRAM beat moved.
};

struct RunRequest {
  uint32_t entry = 0;
  uint32_t tohost = 0;
  uint64_t cycleLimit = 0; ///< The watchdog; 0 turns it off.
  /// Called every so often with the cycles run so far.
  std::function<void(uint64_t)> progress;
};

struct RunResult {
  enum class Status { Passed, Failed, Faulted, TimedOut };
  Status status = Status::Passed;
  uint32_t failureCode = 0; ///< `tohost >> 1`, when failed.
  std::string fault;        ///< The cause and its addresses in words, when faulted.
  Counters counters;
};

class Device {
public:
  virtual ~Device() = default;

  /// Host access to code memory, the scratchpad and DRAM, while the device is not running.
  virtual llvm::Error write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) = 0;
  virtual llvm::Error read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) = 0;

  /// Runs from `entry` until the device stops.
  virtual RunResult run(const RunRequest &request) = 0;
};

} // namespace sluice::sim
