// DRAM as a TLM target, and an initiator that competes for it.
#pragma once

#include "sim/systemc/Protocol.h"
#include "target/Target.h"

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <random>

namespace sluice::systemc {

/// Reads and writes share one data bus. A read is answered when its initiator can start to take a
/// beat a cycle, at least `latency` after it came. A write goes into a buffer, which drains ahead
/// of the waiting reads, and is answered `latency` after there was room for it.
class Dram final : public sc_core::sc_module {
public:
  /// `dram` gives the size, the initiators' beat and the first values of the settings.
  Dram(const sc_core::sc_module_name &name, const Target::Dram &dram, const Time &period);

  tlm_utils::simple_target_socket<Dram> socket{"socket"};

  // Settings, which may change at any time. Both are at least 1.
  uint32_t latency;
  uint32_t bytesPerCycle;

  // Over all non-blocking requests so far.
  uint64_t requests = 0;
  Time busyTime;
  Time queuedTime; ///< Spent ready, but waiting for the bus.

private:
  struct Read {
    Payload *payload;
    Time due;
  };

  SC_HAS_PROCESS(Dram);
  void serveReads();
  /// Gives how long the write must wait for room.
  Time bufferWrite(Payload &payload);
  void noteIdleTime();
  void admit(Payload &payload, const Time &delay);
  Time duration(const Payload &payload, uint32_t width) const;
  unsigned access(Payload &payload);

  void blocking(Payload &payload, Time &delay);
  tlm::tlm_sync_enum forward(Payload &payload, tlm::tlm_phase &phase, Time &delay) {
    return responder.forward(payload, phase, delay);
  }
  bool grantPointer(Payload &payload, tlm::tlm_dmi &region);

  uint32_t bytes, beatBytes;
  Time period;
  std::unique_ptr<uint8_t, void (*)(void *)> storage;
  Responder responder;
  std::deque<Read> reads;
  Time busFreeAt;
  std::deque<std::pair<Time, Time>> idleTimes; ///< The latest gaps in the use of the bus.
  sc_core::sc_event changed;
};

/// Reads random lines of DRAM at random times.
class Traffic final : public sc_core::sc_module {
public:
  Traffic(const sc_core::sc_module_name &name, const MemoryRegion &region, const Time &period);

  /// On average; 0 stops it.
  void setBytesPerCycle(double rate);

  tlm_utils::simple_initiator_socket<Traffic> socket{"socket"};

private:
  SC_HAS_PROCESS(Traffic);
  void issue();
  tlm::tlm_sync_enum backward(Payload &payload, tlm::tlm_phase &phase, Time &delay) {
    return requester.backward(payload, phase, delay);
  }

  MemoryRegion region;
  Time period;
  double bytesPerCycle = 0;
  std::mt19937_64 random{1};
  Requester requester;
  sc_core::sc_event due;
};

} // namespace sluice::systemc
