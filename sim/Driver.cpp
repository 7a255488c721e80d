#include "sim/Driver.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

namespace sluice::sim {

static std::string describeFault(uint32_t cause, uint32_t pc, uint32_t value, uint32_t tag) {
  auto words = [&]() -> const char * {
    switch (cause) {
    case control::FetchMisaligned:
      return "misaligned instruction address {1:x8} at pc {0:x8}";
    case control::FetchFault:
      return "instruction fetch from unmapped address {1:x8}";
    case control::IllegalInstruction:
      return "illegal instruction {1:x8} at pc {0:x8}";
    case control::Breakpoint:
      return "breakpoint at pc {0:x8}";
    case control::LoadMisaligned:
      return "misaligned load from {1:x8} at pc {0:x8}";
    case control::LoadFault:
      return "load from unmapped address {1:x8} at pc {0:x8}";
    case control::StoreMisaligned:
      return "misaligned store to {1:x8} at pc {0:x8}";
    case control::StoreFault:
      return "store to unmapped address {1:x8} at pc {0:x8}";
    case control::EnvironmentCall:
      return "environment call at pc {0:x8}";
    case control::VectorAddress:
      return "vector access to misaligned or unmapped address {1:x8} at pc {0:x8}";
    case control::AccessBusError:
      return "bus error on a direct access to {1:x8} at pc {0:x8}";
    case control::BadDescriptor:
      return "bad descriptor with tag {2}, started at pc {0:x8}: address {1:x8}";
    case control::TransferInFlight:
      return "the program ended at pc {0:x8} with a transfer in flight; the last had tag {2}";
    case control::TransferBusError:
      return "bus error at {1:x8} in a transfer with tag {2}";
    case control::Watchdog:
      return "the watchdog expired at pc {0:x8}";
    case control::Aborted:
      return "aborted at pc {0:x8}";
    default:
      return "unknown cause {3} at pc {0:x8}";
    }
  };
  return llvm::formatv(/*Validate=*/false, words(), pc, value, tag, cause);
}

void Driver::writeRegister(uint32_t offset, uint32_t value) {
  uint8_t bytes[4];
  llvm::support::endian::write32le(bytes, value);
  writeControl(offset, bytes);
}

uint32_t Driver::readRegister(uint32_t offset) {
  uint8_t bytes[4] = {};
  readControl(offset, bytes);
  return llvm::support::endian::read32le(bytes);
}

llvm::Expected<uint32_t> Driver::controlAddress(uint32_t address, size_t length) const {
  if (target.code.contains(address, length))
    return control::codeWindow + (address - target.code.base);
  if (target.scratchpad.contains(address, length))
    return control::scratchpadWindow + (address - target.scratchpad.base);
  return llvm::createStringError(
      llvm::formatv("error: the {0} bytes at {1:x8} are not within one of the device's memories",
                    length, address));
}

Counters Driver::readCounters() {
  auto counter = [&](uint32_t index) {
    uint8_t bytes[8] = {};
    readControl(control::counters + 8 * index, bytes);
    return llvm::support::endian::read64le(bytes);
  };
  return {.cycles = counter(control::Cycles),
          .instructions = counter(control::Instructions),
          .vectorArithmeticCycles = counter(control::VectorArithmetic),
          .vectorMemoryCycles = counter(control::VectorMemory),
          .tagStallCycles = counter(control::TagStalls),
          .bankConflicts = counter(control::BankConflicts),
          .dmaBytes = counter(control::DmaBytes),
          .directAccesses = counter(control::DirectAccesses),
          .busCycles = counter(control::BusBeats)};
}

void Driver::launch(const RunRequest &request, bool halted) {
  writeRegister(control::command, control::Acknowledge);
  writeRegister(control::bootAddress, request.entry);
  writeRegister(control::tohostAddress, request.tohost);
  writeRegister(control::watchdog, request.cycleLimit);
  writeRegister(control::watchdog + 4, request.cycleLimit >> 32);
  writeRegister(control::command, halted ? control::Start | control::Halt : control::Start);
}

RunResult Driver::readResult(bool interrupted) {
  using Status = RunResult::Status;
  RunResult result{.counters = readCounters()};
  if (!interrupted) {
    result.status = Status::TimedOut;
    result.fault = "the device does not stop";
  } else if (readRegister(control::status) & control::Faulted) {
    uint32_t cause = readRegister(control::faultCause);
    result.status = cause == control::Watchdog ? Status::TimedOut : Status::Faulted;
    result.fault =
        describeFault(cause, readRegister(control::pc), readRegister(control::faultValue),
                      readRegister(control::faultTag));
  } else if (uint32_t value = readRegister(control::result); value != 1) {
    result.status = Status::Failed;
    result.failureCode = value >> 1;
  }
  return result;
}

} // namespace sluice::sim
