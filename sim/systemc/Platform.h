// A virtual platform: a host, an interconnect, DRAM and one or more devices that share it.
#pragma once

#include "sim/systemc/DeviceModule.h"
#include "sim/systemc/Dram.h"
#include "sim/systemc/Interconnect.h"
#include "sim/systemc/ProtocolChecker.h"
#include "sim/systemc/TlmDriver.h"

namespace sluice::systemc {

/// SystemC elaborates once in a process, so a process has one platform.
class Platform final : public sc_core::sc_module {
public:
  /// One device for each of `devices`. The first reports to `observer`, where one is given.
  static llvm::Expected<std::unique_ptr<Platform>>
  create(const Target &target, llvm::ArrayRef<sim::DeviceOptions> devices,
         sim::Observer *observer = nullptr);

  /// Simulates until `software` has run on the host's thread, where it may use the drivers.
  void execute(llvm::function_ref<void()> software);

  TlmDriver &driver(size_t index = 0) { return drivers[index]; }
  /// Changes DRAM and the competing traffic, at any time.
  void configure(const sim::PlatformOptions &options);
  /// One on each socket between the interconnect and another module.
  const std::deque<ProtocolChecker> &checkers() const { return protocolCheckers; }

  const Time period{1, sc_core::SC_NS};
  Dram dram;

private:
  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name &name, const Target &target,
           llvm::ArrayRef<sim::DeviceOptions> options, sim::Observer *observer, llvm::Error &error);

  void attachInitiator(const std::string &name, tlm::tlm_initiator_socket<> &socket);
  void attachTarget(const std::string &name, tlm::tlm_target_socket<> &socket, uint64_t base,
                    uint64_t bytes);
  std::string diagnose(size_t device) const;
  void host();

  Target target;
  tlm_utils::simple_initiator_socket<Platform> hostSocket{"socket"};
  Interconnect interconnect{"interconnect"};
  Traffic traffic;
  std::deque<ProtocolChecker> protocolCheckers;
  std::vector<std::unique_ptr<DeviceModule>> devices;
  std::deque<sc_core::sc_signal<bool>> interrupts;
  std::deque<TlmDriver> drivers;

  llvm::function_ref<void()> pending;
  sc_core::sc_event hasWork;
};

} // namespace sluice::systemc
