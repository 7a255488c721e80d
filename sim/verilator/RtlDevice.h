// The device as its RTL behaves, simulated by Verilator, with a DRAM model on its AXI4 port.
#pragma once

#include "sim/Device.h"

#include <memory>
#include <string>

namespace sluice::sim {

class TraceSink;

/// Makes DRAM misbehave as far as AXI4 allows. The default is the target's steady DRAM.
struct DramDisturbance {
  uint64_t seed = 1;
  uint32_t stallPercent = 0; ///< How often each channel holds back its handshake.
  uint32_t extraLatency = 0; ///< Each burst waits up to this many further cycles.
  MemoryRegion faulty;       ///< Accesses here get an error response.
};

struct RtlOptions {
  /// Where to write an FST waveform of the cycles [waveStart, waveEnd) of a run; empty for none.
  std::string wavePath;
  uint64_t waveStart = 0;
  uint64_t waveEnd = UINT64_MAX;

  /// Receives each retirement, vector write and transfer. It must outlive the device.
  TraceSink *trace = nullptr;

  /// A Verilator file list whose top has the ports of `sluice_top`; empty for the project's RTL.
  std::string fileList;

  DramDisturbance disturbance;
};

/// The first use of a target, file list or waveform build verilates it into the user's cache.
llvm::Expected<std::unique_ptr<Device>> createRtlDevice(const Target &target,
                                                        const RtlOptions &options);

} // namespace sluice::sim
