#include "sim/CreateDevice.h"

#include "sim/iss/IssDevice.h"

namespace sluice::sim {

llvm::Expected<std::unique_ptr<Device>> createDevice(const Target &target,
                                                     const DeviceOptions &options) {
  if (options.model == DeviceOptions::Model::Iss && !options.cosim)
    return iss::IssDevice::create(target, options);
  return createRtlDevice(target, {.wave = options.wave});
}

} // namespace sluice::sim
