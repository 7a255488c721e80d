// The control port's address map. The RTL gets these numbers from here.
#pragma once

#include <cstdint>

namespace sluice::control {

// Identity and configuration, read only.
constexpr uint32_t identity = 0x00;
constexpr uint32_t registerBits = 0x04;
constexpr uint32_t datapathBits = 0x08;
constexpr uint32_t codeBytes = 0x0c;
constexpr uint32_t scratchpadBytes = 0x10;
constexpr uint32_t banks = 0x14;
constexpr uint32_t busBytes = 0x18;
constexpr uint32_t tags = 0x1c;

constexpr uint32_t bootAddress = 0x20;
constexpr uint32_t tohostAddress = 0x24;
constexpr uint32_t watchdog = 0x28; ///< 64 bits: the cycles that a run may take, or 0 for any.
constexpr uint32_t command = 0x30;  ///< Write only: a set of `Command`s.

// The state of the current or last run, read only.
constexpr uint32_t status = 0x34; ///< A set of `Status` bits.
constexpr uint32_t result = 0x38; ///< What the program stored to `tohost`.
constexpr uint32_t pc = 0x3c;     ///< The next instruction; after a run, the one that ended it.
constexpr uint32_t faultCause = 0x40;
constexpr uint32_t faultValue = 0x44; ///< As `mtval`: an address or an instruction.
constexpr uint32_t faultTag = 0x48;
constexpr uint32_t counters = 0x80; ///< 64 bits for each `Counter`; a start clears them.

// The two memories, from their first bytes.
constexpr uint32_t codeWindow = 0x4000'0000;
constexpr uint32_t scratchpadWindow = 0x8000'0000;

constexpr uint32_t identityValue = 0x534c'4301; ///< "SLC" and the version of this map.

enum Command : uint32_t {
  Start = 1, ///< Together with `Halt`, stops before the first instruction.
  Halt = 2,
  Resume = 4,
  Step = 8, ///< Runs one instruction of a halted device.
  Abort = 16,
  Acknowledge = 32, ///< Lowers the interrupt line.
};

enum Status : uint32_t { Running = 1, Halted = 2, Done = 4, Faulted = 8 };

enum Counter : uint32_t {
  Cycles,
  Instructions,
  VectorArithmetic,
  VectorMemory,
  TagStalls,
  BankConflicts,
  DmaBytes,
  DirectAccesses,
  BusBeats,
  CounterCount,
};

/// Those below 16 are the `mcause` of a trap taken while `mtvec` was 0.
enum Cause : uint32_t {
  FetchMisaligned = 0,
  FetchFault = 1,
  IllegalInstruction = 2,
  Breakpoint = 3,
  LoadMisaligned = 4,
  LoadFault = 5,
  StoreMisaligned = 6,
  StoreFault = 7,
  EnvironmentCall = 11,
  VectorAddress = 16,
  AccessBusError = 17,
  BadDescriptor = 18,
  TransferInFlight = 19,
  Watchdog = 20,
  Aborted = 21,
  TransferBusError = 22,
};

} // namespace sluice::control
