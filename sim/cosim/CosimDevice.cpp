#include "sim/cosim/CosimDevice.h"

#include "sim/cosim/Lockstep.h"

using namespace llvm;

namespace sluice::cosim {
namespace {

/// Hands each event to two observers.
class Both final : public sim::Observer {
public:
  Both(Observer &first, Observer &second) : first(first), second(second) {}

  void retire(sim::Sequence sequence, uint32_t pc, uint32_t instruction) override {
    tell(&Observer::retire, sequence, pc, instruction);
  }
  void trap(sim::Sequence sequence, uint32_t pc, uint32_t cause, uint32_t value) override {
    tell(&Observer::trap, sequence, pc, cause, value);
  }
  void writeScalar(sim::Sequence sequence, sim::RegisterFile file, unsigned index,
                   uint32_t value) override {
    tell(&Observer::writeScalar, sequence, file, index, value);
  }
  void writeVector(sim::Sequence sequence, uint32_t offset, ArrayRef<uint8_t> bytes) override {
    tell(&Observer::writeVector, sequence, offset, bytes);
  }
  void store(sim::Sequence sequence, uint32_t address, ArrayRef<uint8_t> bytes) override {
    tell(&Observer::store, sequence, address, bytes);
  }
  void finishVector(sim::Sequence sequence) override { tell(&Observer::finishVector, sequence); }
  void transfer(const sim::Transfer &transfer) override { tell(&Observer::transfer, transfer); }
  void finishTransfer(uint32_t tag, bool toDram) override {
    tell(&Observer::finishTransfer, tag, toDram);
  }
  void cycle(const sim::Activity &activity) override { tell(&Observer::cycle, activity); }
  bool needsCycles() const override { return first.needsCycles() || second.needsCycles(); }
  bool wantsStop() const override { return first.wantsStop() || second.wantsStop(); }

private:
  void tell(auto event, const auto &...details) {
    (first.*event)(details...);
    (second.*event)(details...);
  }

  Observer &first, &second;
};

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
  std::optional<Both> watched;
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
  sim::Observer *observer = &device->lockstep;
  if (options.watcher)
    observer = &device->watched.emplace(*observer, *options.watcher);
  if (Error error = createModel(*observer).moveInto(device->model))
    return error;
  return device;
}

} // namespace sluice::cosim
