// The instruction-set simulator under GDB's control.
#pragma once

#include "sim/CreateDevice.h"

namespace sluice::gdb {

/// Its first run waits for GDB on `options.gdbPort`, and says so on standard error.
llvm::Expected<std::unique_ptr<sim::Device>>
createDebuggedDevice(const Target &target, const sim::DeviceOptions &options);

} // namespace sluice::gdb
