#include "sim/systemc/Platform.h"

#include "sim/systemc/PlatformDevice.h"

using namespace llvm;

/// SystemC's library refers to this from its own `main`, which a program with a `main` never runs.
[[gnu::weak]] int sc_main(int, char **) { return 1; }

namespace sluice::systemc {

/// The host sees device n's control port in the (n + 1)th such window, above all of DRAM.
constexpr uint64_t controlBytes = uint64_t{1} << 32;

Expected<std::unique_ptr<Platform>> Platform::create(const Target &target,
                                                     ArrayRef<sim::DeviceOptions> devices,
                                                     sim::Observer *observer) {
  if (sc_core::sc_start_of_simulation_invoked())
    return createStringError("error: SystemC has started, and can build no further platform");
  Error error = Error::success();
  std::unique_ptr<Platform> platform(new Platform("platform", target, devices, observer, error));
  if (error)
    return error;
  return platform;
}

Platform::Platform(const sc_core::sc_module_name &name, const Target &target,
                   ArrayRef<sim::DeviceOptions> options, sim::Observer *observer, Error &error)
    : sc_module(name), dram("dram", target.dram, period), target(target),
      traffic("traffic", target.dram, period) {
  ErrorAsOutParameter checked(error);
  attachInitiator("host", hostSocket);
  attachInitiator("traffic", traffic.socket);
  attachTarget("dram", dram.socket, target.dram.base, target.dram.bytes);
  for (size_t index = 0; index < options.size(); ++index) {
    std::string label = "device" + std::to_string(index);
    sim::Observer *listener = index == 0 ? observer : nullptr;
    error = DeviceModule::create(label.c_str(), target, options[index], period, listener)
                .moveInto(devices.emplace_back());
    if (error)
      return;
    DeviceModule &device = *devices.back();
    uint64_t base = (index + 1) * controlBytes;
    attachInitiator(label + "_dram", device.dram);
    attachTarget(label + "_control", device.control, base, controlBytes);
    device.interrupt.bind(interrupts.emplace_back((label + "_interrupt").c_str()));
    drivers.emplace_back(target, TlmDriver::Connection{hostSocket, base, interrupts.back(), period,
                                                       [this, index] { return diagnose(index); },
                                                       listener});
  }
  SC_THREAD(host);
  set_stack_size(threadStackBytes);
}

void Platform::attachInitiator(const std::string &name, tlm::tlm_initiator_socket<> &socket) {
  ProtocolChecker &checker = protocolCheckers.emplace_back((name + "_checker").c_str());
  socket.bind(checker.in);
  checker.out.bind(interconnect.initiators);
}

void Platform::attachTarget(const std::string &name, tlm::tlm_target_socket<> &socket,
                            uint64_t base, uint64_t bytes) {
  ProtocolChecker &checker = protocolCheckers.emplace_back((name + "_checker").c_str());
  interconnect.map(checker.in, base, bytes);
  checker.out.bind(socket);
}

std::string Platform::diagnose(size_t device) const {
  for (const ProtocolChecker &checker : protocolCheckers)
    if (!checker.violation().empty())
      return checker.violation();
  return devices[device]->diagnosis();
}

void Platform::configure(const sim::PlatformOptions &options) {
  dram.latency = options.dramLatency ? options.dramLatency : target.dram.latency;
  dram.bytesPerCycle =
      options.dramBytesPerCycle ? options.dramBytesPerCycle : target.dram.bytesPerCycle;
  traffic.setBytesPerCycle(dram.bytesPerCycle * (options.trafficPercent / 100.0));
}

void Platform::host() {
  for (;; wait(hasWork)) {
    std::exchange(pending, nullptr)();
    sc_core::sc_pause();
  }
}

void Platform::execute(function_ref<void()> software) {
  pending = software;
  if (sc_core::sc_start_of_simulation_invoked())
    hasWork.notify(sc_core::SC_ZERO_TIME);
  sc_core::sc_start();
}

namespace {

/// Lets a caller outside the simulation use the first device's driver.
struct PlatformDevice final : sim::Device {
  template <typename Call>
  auto onHost(Call call) {
    std::optional<decltype(call(platform->driver()))> result;
    platform->execute([&] { result.emplace(call(platform->driver())); });
    return std::move(*result);
  }

  Error write(uint32_t address, ArrayRef<uint8_t> bytes) override {
    return onHost([&](TlmDriver &driver) { return driver.write(address, bytes); });
  }
  Error read(uint32_t address, MutableArrayRef<uint8_t> bytes) override {
    return onHost([&](TlmDriver &driver) { return driver.read(address, bytes); });
  }
  sim::RunResult run(const sim::RunRequest &request) override {
    return onHost([&](TlmDriver &driver) { return driver.run(request); });
  }

  std::unique_ptr<Platform> platform;
};

} // namespace

Expected<std::unique_ptr<sim::Device>> createPlatformDevice(const Target &target,
                                                            const sim::DeviceOptions &options,
                                                            sim::Observer *observer) {
  auto device = std::make_unique<PlatformDevice>();
  if (Error error = Platform::create(target, options, observer).moveInto(device->platform))
    return error;
  device->platform->configure(options.platform);
  return device;
}

} // namespace sluice::systemc
