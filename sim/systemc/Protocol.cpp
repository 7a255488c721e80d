#include "sim/systemc/Protocol.h"

using namespace sc_core;
using namespace tlm;

namespace sluice::systemc {

void prepare(Payload &payload, tlm_command command, uint64_t address, uint8_t *data, size_t bytes) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(data);
  payload.set_data_length(bytes);
  payload.set_streaming_width(bytes);
}

Packet &Packet::create(tlm_command command, uint64_t address, size_t bytes) {
  auto *packet = new Packet;
  packet->data.resize(bytes);
  prepare(*packet, command, address, packet->data.data(), bytes);
  packet->acquire();
  return *packet;
}

Outbox::Outbox(const sc_module_name &name, tlm_phase_enum opening, Transport transport)
    : sc_module(name), transport(std::move(transport)), opening(opening) {
  SC_METHOD(pump);
  sensitive << waiting.get_event();
  dont_initialize();
}

void Outbox::send(Payload &payload, const Time &delay) {
  payload.acquire();
  waiting.notify(payload, delay);
}

void Outbox::close(Payload &payload, const Time &delay) {
  if (open != &payload)
    return;
  open = nullptr;
  reopensAt = sc_time_stamp() + delay;
  waiting.get_event().notify(delay);
  payload.release();
}

void Outbox::pump() {
  while (!open) {
    if (reopensAt > sc_time_stamp())
      return waiting.get_event().notify(reopensAt - sc_time_stamp());
    Payload *payload = open = waiting.get_next_transaction();
    if (!payload)
      return;
    tlm_phase phase = opening;
    Time delay;
    if (tlm_sync_enum status = transport(*payload, phase, delay); status != TLM_ACCEPTED) {
      answered(*payload, status, phase, delay);
      close(*payload, delay);
    }
  }
}

void Requester::answered(Payload &payload, tlm_sync_enum status, const tlm_phase &phase,
                         const Time &delay) {
  if (status == TLM_UPDATED && phase == END_REQ)
    return;
  if (status == TLM_UPDATED) {
    tlm_phase ending = END_RESP;
    Time later = delay;
    transport(payload, ending, later);
  }
  onResponse(payload, delay);
}

tlm_sync_enum Requester::backward(Payload &payload, tlm_phase &phase, Time &delay) {
  close(payload, delay);
  if (phase != BEGIN_RESP)
    return TLM_ACCEPTED;
  onResponse(payload, delay);
  return TLM_COMPLETED;
}

tlm_sync_enum Responder::forward(Payload &payload, tlm_phase &phase, Time &delay) {
  if (phase == END_RESP) {
    close(payload, delay);
    return TLM_COMPLETED;
  }
  if (phase != BEGIN_REQ)
    return TLM_ACCEPTED;
  onRequest(payload, delay);
  phase = END_REQ;
  return TLM_UPDATED;
}

} // namespace sluice::systemc
