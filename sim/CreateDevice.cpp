#include "sim/CreateDevice.h"

#include "sim/cosim/CosimDevice.h"
#include "sim/gdb/Stub.h"
#include "sim/iss/IssDevice.h"
#include "sim/systemc/PlatformDevice.h"
#include "sim/verilator/RtlDevice.h"

namespace sluice::sim {

llvm::Expected<std::unique_ptr<Device>> createDevice(const Target &target,
                                                     const DeviceOptions &options) {
  if (options.model == DeviceOptions::Model::Iss && !options.cosim) {
    if (options.gdbPort)
      return gdb::createDebuggedDevice(target, options);
    return iss::IssDevice::create(target, options);
  }
  if (options.model == DeviceOptions::Model::SystemCIss)
    return systemc::createPlatformDevice(target, options, nullptr);
  auto createRtl = [&](Observer *observer) {
    if (options.model == DeviceOptions::Model::SystemC)
      return systemc::createPlatformDevice(target, options, observer);
    return createRtlDevice(target, {options.wave, observer, options.rtlFileList});
  };
  if (!options.cosim && options.tracePath.empty())
    return createRtl(options.watcher);
  // The commit log is written by the simulator that follows the RTL. Asking for one must not
  // change how a run ends, so the sanitizer comes with lockstep alone.
  DeviceOptions follower = options;
  follower.sanitizer.enabled &= options.cosim;
  return cosim::createCosimDevice(target, follower,
                                  [&](Observer &observer) { return createRtl(&observer); });
}

} // namespace sluice::sim
