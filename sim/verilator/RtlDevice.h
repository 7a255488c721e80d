// The device as its RTL behaves, simulated by Verilator, with a DRAM model on its AXI4 port.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/Device.h"
#include "sim/Trace.h"

#include <memory>
#include <string>

namespace sluice::sim {

/// Makes DRAM misbehave as far as AXI4 allows. The default is the target's steady DRAM.
struct DramDisturbance {
  uint64_t seed = 1;
  uint32_t stallPercent = 0; ///< How often each channel holds back its handshake.
  uint32_t extraLatency = 0; ///< Each burst waits up to this many further cycles.
  MemoryRegion faulty;       ///< Accesses here get an error response.
};

struct RtlOptions {
  WaveOptions wave;
  /// Receives each retirement, write and transfer. It must outlive the device.
  Observer *observer = nullptr;
  /// A file list whose top is a `sluice_top`, one path a line; empty for the project's RTL.
  std::string fileList;
  DramDisturbance disturbance;
  /// If set, the model counts the lines that it runs, and leaves Verilator's record here.
  std::string lineCoveragePath;
  /// Unless it is 0, flip-flops and memories start with random bits from this seed, not zeros.
  int powerUpSeed = 0;
};

/// The first use of a target, of a file list or of waveforms verilates a model into the cache.
llvm::Expected<std::unique_ptr<Device>> createRtlDevice(const Target &target,
                                                        const RtlOptions &options);

} // namespace sluice::sim
