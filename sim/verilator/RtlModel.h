// A verilated device at its pins. Models are shared libraries, built apart from the rest of the
// project, so this header needs nothing but the standard library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace sluice::sim {

/// One AXI channel. A payload moves at each clock edge that sees both `valid` and `ready`.
template <typename Payload>
struct Channel {
  bool valid = false;
  bool ready = false;
  Payload payload{};

  bool fires() const { return valid && ready; }
};

namespace axi {

constexpr uint8_t okay = 0, slaveError = 2, decodeError = 3;
constexpr uint8_t incrementing = 1;
constexpr size_t mostBusBytes = 64;
using BusData = std::array<uint8_t, mostBusBytes>;

struct Address {
  uint32_t address;
  uint8_t id, length, size, burst; ///< Beats less one; log2 of a beat's bytes.
  bool operator==(const Address &) const = default;
};
struct WriteData {
  BusData data;
  uint64_t strobes;
  bool last;
  bool operator==(const WriteData &) const = default;
};
struct WriteResponse {
  uint8_t id, response;
  bool operator==(const WriteResponse &) const = default;
};
struct ReadData {
  BusData data;
  uint8_t id, response;
  bool last;
  bool operator==(const ReadData &) const = default;
};
struct LiteWriteData {
  uint32_t data;
  uint8_t strobes;
  bool operator==(const LiteWriteData &) const = default;
};
struct LiteReadData {
  uint32_t data;
  uint8_t response;
  bool operator==(const LiteReadData &) const = default;
};

} // namespace axi

/// The device is the master here.
struct DramPins {
  Channel<axi::Address> aw, ar;
  Channel<axi::WriteData> w;
  Channel<axi::WriteResponse> b;
  Channel<axi::ReadData> r;
};

/// The device is the slave here.
struct ControlPins {
  Channel<uint32_t> aw, ar;
  Channel<axi::LiteWriteData> w;
  Channel<uint8_t> b;
  Channel<axi::LiteReadData> r;
};

/// What one cycle of a run is spent on.
struct Activity {
  bool arithmeticBusy; ///< The arithmetic pipe works on the instruction `arithmeticSerial`.
  bool memoryBusy;     ///< The memory pipe works, or a direct access is under way.
  bool vectorQueued;   ///< Some vector instruction has beats left to begin.
  bool dmaStall;       ///< The core waits for a tag, or for room in the engine's queue.
  bool bankStall;      ///< The vector unit or the core is refused a bank.
  bool busRead, busWrite;
  uint32_t pc; ///< Of the instruction that the core executes or fetches.
  uint32_t arithmeticSerial;
  uint32_t arithmeticBits; ///< Of all that instruction's elements, in its last cycle; else 0.
};

/// What the trace ports show in one cycle. Effects come before the retirement or trap of that
/// cycle, and its activity last. A serial number is the low 32 bits of an instruction's place in
/// program order.
class TracePorts {
public:
  virtual ~TracePorts() = default;

  /// Registers are numbered x0 to x31, then f0 to f31. A `late` value belongs to the instruction
  /// that last retired with that destination, any other to the one now retiring.
  virtual void writeScalar(unsigned index, uint32_t value, bool late) = 0;
  virtual void writeRow(uint32_t serial, uint32_t row, const uint8_t *bytes, size_t size) = 0;
  virtual void storeScalar(uint32_t address, uint32_t data, unsigned strobes) = 0;
  virtual void storeVector(uint32_t serial, uint32_t address, uint32_t data, unsigned strobes) = 0;
  virtual void finishVector(uint32_t serial) = 0;
  /// The descriptor's registers in address order, then its tag.
  virtual void transfer(const uint32_t *words) = 0;
  virtual void retire(uint32_t pc, uint32_t instruction, unsigned destination) = 0;
  virtual void trap(uint32_t pc, uint32_t cause, uint32_t value) = 0;
  virtual void finishTransfer(uint32_t tag, bool toDram) = 0;
  virtual void cycle(const Activity &activity) = 0;
};

/// Set the inputs, then `tick`. The outputs depend on no input, so between two ticks the pins show
/// which handshakes the next edge completes.
class RtlModel {
public:
  virtual ~RtlModel() = default;

  virtual void tick() = 0;

  virtual bool hasTracePorts() const = 0;
  virtual bool hasActivityPorts() const = 0;
  /// Only a model built for waveforms can open one.
  virtual bool openWave(const char *path) = 0;
  /// Makes the next tick record itself as this cycle.
  virtual void recordWave(uint64_t cycle) = 0;

  /// Has a model that was built for it write its line coverage here at its end.
  virtual void keepCoverage(const char *path) = 0;

  bool reset = false; ///< Must be held for two ticks.
  bool interrupt = false;
  ControlPins control;
  DramPins dram;
  TracePorts *trace = nullptr;
  /// The first `$finish`, `$stop`, `$error` or `$fatal` that the design ran, in words; else empty.
  std::string complaint;
};

} // namespace sluice::sim

/// The one symbol of a model library.
extern "C" sluice::sim::RtlModel *sluiceCreateRtlModel(int powerUpSeed);
