// Protocol assertions on both sides of both AXI ports.
#pragma once

#include "sim/verilator/RtlModel.h"

#include <deque>
#include <optional>
#include <string>

namespace sluice::sim {

class AxiChecker {
public:
  explicit AxiChecker(uint32_t busBytes) : busBytes(busBytes) {}

  /// Looks at the pins as a clock edge sees them.
  void check(const DramPins &dram, const ControlPins &control);
  /// Asserts that every burst has ended.
  void checkDrained();

  /// The first rule broken; empty if none was.
  const std::string &violation() const { return firstViolation; }
  uint64_t edges() const { return cycle; }
  size_t burstsInFlight() const { return reads.size() + writes.size() + unanswered.size(); }

private:
  struct Burst {
    axi::Address request;
    uint32_t beat = 0;
  };
  struct WriteBeat {
    uint64_t strobes;
    bool last;
  };

  void require(bool holds, const char *channel, const char *rule);
  template <typename Payload>
  void checkSteady(const char *name, const Channel<Payload> &channel, std::optional<Payload> &held);
  void checkAddress(const char *channel, const axi::Address &request);
  void checkReads(const DramPins &pins);
  void checkWrites(const DramPins &pins);
  void checkControl(const ControlPins &pins);

  uint32_t busBytes;
  uint64_t cycle = 0;
  std::string firstViolation;

  // What each channel offered without a handshake at the last edge.
  std::optional<axi::Address> heldAw, heldAr;
  std::optional<axi::WriteData> heldW;
  std::optional<axi::WriteResponse> heldB;
  std::optional<axi::ReadData> heldR;
  std::optional<uint32_t> heldLiteAw, heldLiteAr;
  std::optional<axi::LiteWriteData> heldLiteW;
  std::optional<uint8_t> heldLiteB;
  std::optional<axi::LiteReadData> heldLiteR;

  std::deque<Burst> reads, writes;
  std::deque<WriteBeat> earlyBeats; ///< Write data may come before its address.
  std::deque<uint8_t> unanswered;   ///< The IDs of writes whose data is complete.
  int liteAddresses = 0, liteData = 0, liteReads = 0;
};

} // namespace sluice::sim
