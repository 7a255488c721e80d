// The host's side of the control port, whatever carries its accesses.
#pragma once

#include "sim/Device.h"
#include "sim/verilator/ControlRegisters.h"

namespace sluice::sim {

/// The cycles for which a broken device may ignore the control port, or take to drain the bus.
constexpr uint64_t patience = 1 << 20;

class Driver : public Device {
public:
  void writeRegister(uint32_t offset, uint32_t value);
  uint32_t readRegister(uint32_t offset);
  Counters readCounters();

protected:
  explicit Driver(Target target) : target(std::move(target)) {}

  virtual void writeControl(uint32_t address, llvm::ArrayRef<uint8_t> bytes) = 0;
  virtual void readControl(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) = 0;

  /// Where the control port shows a range of code memory or the scratchpad.
  llvm::Expected<uint32_t> controlAddress(uint32_t address, size_t length) const;
  /// Lowers the interrupt line, sets the registers of a run and starts it.
  void launch(const RunRequest &request, bool halted);
  RunResult readResult(bool interrupted);

  Target target;
};

} // namespace sluice::sim
