#include "sim/cosim/CosimDevice.h"

#include "sim/cosim/Lockstep.h"

using namespace llvm;

namespace sluice::cosim {
namespace {

struct CosimDevice final : sim::Device {
  explicit CosimDevice(std::unique_ptr<iss::IssDevice> device)
      : simulator(std::move(device)), lockstep(*simulator) {}

  Error write(uint32_t address, ArrayRef<uint8_t> bytes) override {
    if (Error error = simulator->write(address, bytes))
      return error;
    return model->write(address, bytes);
  }

  Error read(uint32_t address, MutableArrayRef<uint8_t> bytes) override {
    return model->read(address, bytes);
  }

  sim::RunResult run(const sim::RunRequest &request) override {
    lockstep.start(request);
    return lockstep.conclude(model->run(request), *model);
  }

  std::unique_ptr<iss::IssDevice> simulator;
  Lockstep lockstep;
  std::unique_ptr<sim::Device> model;
};

} // namespace

Expected<std::unique_ptr<sim::Device>>
createCosimDevice(const Target &target, sim::DeviceOptions options, ModelFactory createModel) {
  // The model decides when transfers finish, so the simulator's must be there by then.
  options.transferSeed.reset();
  auto simulator = iss::IssDevice::create(target, options);
  if (!simulator)
    return simulator.takeError();
  auto device = std::make_unique<CosimDevice>(std::move(*simulator));
  if (Error error = createModel(device->lockstep).moveInto(device->model))
    return error;
  return device;
}

} // namespace sluice::cosim
