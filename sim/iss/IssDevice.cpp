#include "sim/iss/IssDevice.h"

namespace sluice::iss {

llvm::Expected<std::unique_ptr<IssDevice>> IssDevice::create(const Target &target,
                                                             const sim::DeviceOptions &options) {
  std::unique_ptr<IssDevice> device(new IssDevice(target, options));
  if (llvm::Error error = CommitLog::open(options.tracePath).moveInto(device->log))
    return error;
  return device;
}

Effects IssDevice::step() {
  Effects effects = hart.step();
  if (log)
    log->write(effects, hart);
  return effects;
}

sim::RunResult IssDevice::conclude(sim::RunResult result) {
  if (log)
    log->flush(result);
  return result;
}

sim::RunResult IssDevice::runOn(const sim::RunRequest &request) {
  constexpr uint64_t slice = 1 << 16;
  while (!hart.isStopped()) {
    if (log)
      step();
    else
      hart.run(slice - hart.steps % slice);
    if (request.progress && hart.steps % slice == 0)
      request.progress(hart.steps);
  }
  return conclude(hart.result());
}

} // namespace sluice::iss
