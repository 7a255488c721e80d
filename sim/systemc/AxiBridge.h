// An AXI4 slave on the pins of the device's DRAM port, which makes a TLM transaction of each burst.
#pragma once

#include "sim/systemc/Protocol.h"
#include "sim/verilator/RtlModel.h"

#include <deque>
#include <memory>

namespace sluice::systemc {

/// The port moves one beat a cycle in all, for the oldest burst that can use it. Responses go back
/// in the order of the requests, whatever order they come in.
class AxiBridge {
public:
  AxiBridge(uint32_t busBytes, Transport forward);

  /// Drives the slave's pins for the coming edge.
  void drive(sim::DramPins &pins);
  /// Carries out the handshakes of that edge.
  void advance(const sim::DramPins &pins);

  Requester requester;

private:
  struct Burst {
    Burst(const sim::axi::Address &request, tlm::tlm_command command);

    uint32_t beatBytes() const { return 1U << request.size; }
    uint32_t offset() const { return beat << request.size; }
    /// Of the current beat, aligned to its size.
    uint32_t address() const { return (request.address & -beatBytes()) + offset(); }
    bool isLastBeat() const { return beat == request.length; }
    bool isAnswered() const { return answeredAt <= sc_core::sc_time_stamp(); }
    uint8_t response() const;

    struct Release {
      void operator()(Packet *held) const { held->release(); }
    };

    sim::axi::Address request;
    std::unique_ptr<Packet, Release> packet;
    uint32_t beat = 0;
    Time arrival = sc_core::sc_time_stamp();
    Time answeredAt = sc_core::sc_max_time();
  };

  void takeBeat(const sim::axi::WriteData &beat);

  uint32_t busBytes;
  bool isReadOffered = false;
  std::deque<Burst> reads, collecting, writes;
};

} // namespace sluice::systemc
