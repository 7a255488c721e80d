// The SystemC platform as a device, for callers that know nothing of SystemC.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/Trace.h"

namespace sluice::systemc {

/// At most once in a process. `observer` may be null.
llvm::Expected<std::unique_ptr<sim::Device>> createPlatformDevice(const Target &target,
                                                                  const sim::DeviceOptions &options,
                                                                  sim::Observer *observer);

} // namespace sluice::systemc
