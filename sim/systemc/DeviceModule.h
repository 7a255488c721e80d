// The device as one SystemC module.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/Trace.h"
#include "sim/systemc/Protocol.h"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

namespace sluice::systemc {

class DeviceModule : public sc_core::sc_module {
public:
  /// `options.model` chooses the instruction-set simulator or else the RTL, which reports to
  /// `observer` where one is given. The module makes its own clock of `period`.
  static llvm::Expected<std::unique_ptr<DeviceModule>>
  create(const char *name, const Target &target, const sim::DeviceOptions &options,
         const Time &period, sim::Observer *observer = nullptr);

  /// What the model knows about a fault that the control registers cannot say; else empty.
  virtual std::string diagnosis() const = 0;

  /// The control port: see `ControlRegisters.h`. It takes no byte enables and no streaming.
  tlm_utils::simple_target_socket<DeviceModule> control{"control"};
  /// Carries the device's own addresses.
  tlm_utils::simple_initiator_socket<DeviceModule> dram{"dram"};
  /// High from the end of a run until the host acknowledges it.
  sc_core::sc_out<bool> interrupt{"interrupt"};

protected:
  DeviceModule(const sc_core::sc_module_name &name, const Time &period);

  /// Carries out an access on the control port, waiting as it must. False where it is refused.
  virtual bool accessControl(bool isWrite, uint32_t address,
                             llvm::MutableArrayRef<uint8_t> bytes) = 0;
  virtual tlm::tlm_sync_enum backward(Payload &, tlm::tlm_phase &, Time &) {
    return tlm::TLM_ACCEPTED;
  }
  virtual void revokePointer(sc_dt::uint64, sc_dt::uint64) {}

  Time period;

private:
  void blocking(Payload &payload, Time &delay);

  sc_core::sc_mutex oneAtATime;
};

// What `create` chooses between.
llvm::Expected<std::unique_ptr<DeviceModule>>
createRtlModule(const char *name, const Target &target, const sim::DeviceOptions &options,
                const Time &period, sim::Observer *observer);
std::unique_ptr<DeviceModule> createIssModule(const char *name, const Target &target,
                                              const sim::DeviceOptions &options,
                                              const Time &period);

/// Enough for a thread that reports a fault, which reads debug information and disassembles.
constexpr size_t threadStackBytes = 4 << 20;

} // namespace sluice::systemc
