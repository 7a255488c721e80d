#include "sim/CreateDevice.h"

#include "sim/cosim/CosimDevice.h"
#include "sim/iss/IssDevice.h"
#include "sim/verilator/RtlDevice.h"

namespace sluice::sim {

llvm::Expected<std::unique_ptr<Device>> createDevice(const Target &target,
                                                     const DeviceOptions &options) {
  if (options.model == DeviceOptions::Model::Iss && !options.cosim)
    return iss::IssDevice::create(target, options);
  if (!options.cosim && options.tracePath.empty())
    return createRtlDevice(target, {.wave = options.wave});
  // The commit log is written by the simulator that follows the RTL.
  return cosim::createCosimDevice(target, options, [&](Observer &observer) {
    return createRtlDevice(target, {.wave = options.wave, .observer = &observer});
  });
}

} // namespace sluice::sim
