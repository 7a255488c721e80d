// The host's driver, over TLM.
#pragma once

#include "sim/Driver.h"
#include "sim/Trace.h"
#include "sim/systemc/Protocol.h"

namespace sluice::systemc {

/// Every call waits, so it must come from a SystemC thread.
class TlmDriver final : public sim::Driver {
public:
  struct Connection {
    /// The host's socket. It reaches DRAM at the device's own addresses.
    tlm::tlm_initiator_socket<> &bus;
    uint64_t controlBase; ///< Where it reaches the control port.
    const sc_core::sc_signal_in_if<bool> &interrupt;
    Time period;
    /// Optional: explains a fault better than the registers do, or gives nothing.
    std::function<std::string()> diagnosis;
    /// Optional: a run is aborted once it wants that.
    const sim::Observer *observer = nullptr;
  };

  TlmDriver(const Target &target, Connection connection)
      : Driver(target), connection(std::move(connection)) {}

  llvm::Error write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override;
  llvm::Error read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override;
  sim::RunResult run(const sim::RunRequest &request) override;

  // The steps of `run`, for a host that does something else meanwhile.
  void start(const sim::RunRequest &request, bool halted = false) { launch(request, halted); }
  /// False if the interrupt line is still low after so many cycles.
  bool awaitInterrupt(uint64_t cycles);
  /// Returns once the device has drained the bus and stopped.
  void abort();
  sim::RunResult result();

private:
  void writeControl(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override;
  void readControl(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override;
  llvm::Error accessMemory(tlm::tlm_command command, uint32_t address,
                           llvm::ArrayRef<uint8_t> bytes);
  void transport(tlm::tlm_command command, uint64_t address, llvm::ArrayRef<uint8_t> bytes);

  Connection connection;
  std::string busFailure; ///< The first since the last one was reported.
};

} // namespace sluice::systemc
