#include "sim/CreateDevice.h"

namespace sluice::sim {

llvm::Expected<std::unique_ptr<Device>> createDevice(const Target &, const DeviceOptions &) {
  return llvm::createStringError("error: this build has no model of the device");
}

} // namespace sluice::sim
