// The two ends of the TLM-2.0 base protocol's four phases, for modules to share.
#pragma once

#include <tlm>
#include <tlm_utils/peq_with_get.h>

#include <functional>
#include <vector>

namespace sluice::systemc {

using Payload = tlm::tlm_generic_payload;
using Time = sc_core::sc_time;
using Transport = std::function<tlm::tlm_sync_enum(Payload &, tlm::tlm_phase &, Time &)>;
/// Is handed a request or a response, which takes effect after the delay.
using Handler = std::function<void(Payload &, const Time &delay)>;

/// Makes `payload` a fresh access to `bytes` bytes at `data`.
void prepare(Payload &payload, tlm::tlm_command command, uint64_t address, uint8_t *data,
             size_t bytes);

/// A payload that owns its data, and deletes itself when its last holder releases it.
class Packet final : public Payload, tlm::tlm_mm_interface {
public:
  /// The caller holds the result.
  static Packet &create(tlm::tlm_command command, uint64_t address, size_t bytes);

  std::vector<uint8_t> data, enables;

private:
  Packet() : Payload(this) {}
  void free(Payload *) override { delete this; }
};

/// Sends one of the two opening phases for one payload at a time, as the exclusion rules demand.
class Outbox : public sc_core::sc_module {
public:
  /// Holds `payload` until the other side has taken it.
  void send(Payload &payload, const Time &delay = sc_core::SC_ZERO_TIME);

protected:
  Outbox(const sc_core::sc_module_name &name, tlm::tlm_phase_enum opening, Transport transport);

  /// The other side has answered the open payload on the return path.
  virtual void answered(Payload &, tlm::tlm_sync_enum, const tlm::tlm_phase &, const Time &) {}
  /// Lets the next payload go after `delay`, if `payload` is the open one.
  void close(Payload &payload, const Time &delay);

  Transport transport;

private:
  SC_HAS_PROCESS(Outbox);
  void pump();

  tlm::tlm_phase_enum opening;
  tlm_utils::peq_with_get<Payload> waiting{"waiting"};
  Payload *open = nullptr;
  Time reopensAt;
};

/// An initiator's end: `send` a request, and get its response.
class Requester final : public Outbox {
public:
  Requester(const sc_core::sc_module_name &name, Transport forward, Handler onResponse)
      : Outbox(name, tlm::BEGIN_REQ, std::move(forward)), onResponse(std::move(onResponse)) {}

  tlm::tlm_sync_enum backward(Payload &payload, tlm::tlm_phase &phase, Time &delay);

private:
  void answered(Payload &payload, tlm::tlm_sync_enum status, const tlm::tlm_phase &phase,
                const Time &delay) override;

  Handler onResponse;
};

/// A target's end: get a request, and `send` its response.
class Responder final : public Outbox {
public:
  Responder(const sc_core::sc_module_name &name, Transport backward, Handler onRequest)
      : Outbox(name, tlm::BEGIN_RESP, std::move(backward)), onRequest(std::move(onRequest)) {}

  tlm::tlm_sync_enum forward(Payload &payload, tlm::tlm_phase &phase, Time &delay);

private:
  Handler onRequest;
};

} // namespace sluice::systemc
