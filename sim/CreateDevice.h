// The one place where a model of the device is chosen and put together.
#pragma once

#include "sim/Device.h"
#include "sim/Program.h"

#include <memory>
#include <optional>
#include <vector>

namespace sluice::sim {

class Observer;

/// A piece of DRAM that the program may use.
struct DramRange : MemoryRegion {
  std::string name; ///< For reports, such as "argument 2".
  bool writable = true;
};

/// The sanitizer runs in the instruction-set simulator, alone or in lockstep.
struct SanitizerOptions {
  bool enabled = true;
  /// When set, DRAM outside these ranges and the program's own segments is out of bounds.
  std::optional<std::vector<DramRange>> dramRanges;
  /// When set, host writes initialise only the scratchpad bytes in these ranges and in the
  /// program's own segments, so that filling the rest with noise hides nothing.
  std::optional<std::vector<MemoryRegion>> initialisedScratchpad;
};

struct WaveOptions {
  std::string path; ///< An FST file; empty for none.
  uint64_t firstCycle = 0;
  uint64_t lastCycle = UINT64_MAX;
};

/// The SystemC platform's DRAM. Zero stands for the target's own figure.
struct PlatformOptions {
  uint32_t dramLatency = 0;
  uint32_t dramBytesPerCycle = 0;
  uint32_t trafficPercent = 0; ///< Of the bandwidth, taken by another initiator; below 100.
};

struct DeviceOptions {
  /// The last two are the platform around the first two.
  enum class Model { Rtl, Iss, SystemC, SystemCIss };
  Model model = Model::Rtl;
  bool cosim = false;    ///< Runs the RTL with the instruction-set simulator in lockstep.
  std::string tracePath; ///< A commit log in Spike's format; empty for none.
  WaveOptions wave;
  SanitizerOptions sanitizer;
  /// When set, the instruction-set simulator's transfers finish late and out of order.
  std::optional<uint64_t> transferSeed;
  /// Gives reports their source lines and the sanitizer its segments. It must outlive the device.
  const Program *program = nullptr;
  std::string rtlFileList; ///< Verilog to use in place of the project's; see `RtlOptions`.
  PlatformOptions platform;
  /// When set, the instruction-set simulator alone waits for GDB on this port; 0 is any free one.
  std::optional<uint16_t> gdbPort;
  /// Is told all that the RTL does. It must outlive the device.
  Observer *watcher = nullptr;
};

/// The device starts with empty memories: see `Program::loadInto`. A sanitizer report or a lockstep
/// difference ends a run as `Faulted`. The instruction-set simulator keeps no time: its `cycles` is
/// 0, and its watchdog counts instructions.
llvm::Expected<std::unique_ptr<Device>> createDevice(const Target &target,
                                                     const DeviceOptions &options);

} // namespace sluice::sim
