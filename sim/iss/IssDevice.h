// The instruction-set simulator as a device.
#pragma once

#include "sim/iss/CommitLog.h"

namespace sluice::iss {

class IssDevice final : public sim::Device {
public:
  static llvm::Expected<std::unique_ptr<IssDevice>> create(const Target &target,
                                                           const sim::DeviceOptions &options);

  llvm::Error write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override {
    return hart.hostWrite(address, bytes);
  }
  llvm::Error read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override {
    return hart.hostRead(address, bytes);
  }
  sim::RunResult run(const sim::RunRequest &request) override {
    hart.start(request);
    return runOn(request);
  }

  /// Runs one instruction of a run that `hart.start` began, and traces it.
  Effects step();
  /// Runs all that is left of such a run.
  sim::RunResult runOn(const sim::RunRequest &request);
  /// Ends one that has stopped.
  sim::RunResult conclude(sim::RunResult result);

  Hart hart;

private:
  IssDevice(const Target &target, const sim::DeviceOptions &options) : hart(target, options) {}

  std::unique_ptr<CommitLog> log;
};

} // namespace sluice::iss
