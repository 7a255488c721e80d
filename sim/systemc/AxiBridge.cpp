#include "sim/systemc/AxiBridge.h"

using namespace tlm;

namespace sluice::systemc {

AxiBridge::Burst::Burst(const sim::axi::Address &request, tlm_command command) : request(request) {
  packet.reset(&Packet::create(command, address(), (request.length + 1) * beatBytes()));
}

uint8_t AxiBridge::Burst::response() const {
  if (packet->is_response_ok())
    return sim::axi::okay;
  return packet->get_response_status() == TLM_ADDRESS_ERROR_RESPONSE ? sim::axi::decodeError
                                                                     : sim::axi::slaveError;
}

AxiBridge::AxiBridge(uint32_t busBytes, Transport forward)
    : requester("requester", std::move(forward),
                [this](Payload &payload, const Time &delay) {
                  for (Burst &burst : payload.is_read() ? reads : writes)
                    if (burst.packet.get() == &payload)
                      burst.answeredAt = sc_core::sc_time_stamp() + delay;
                }),
      busBytes(busBytes) {}

void AxiBridge::drive(sim::DramPins &pins) {
  pins.ar.ready = pins.aw.ready = true;
  bool canWrite = !collecting.empty() && pins.w.valid;
  isReadOffered |= !reads.empty() && reads.front().isAnswered() &&
                   !(canWrite && collecting.front().arrival < reads.front().arrival);
  pins.r.valid = isReadOffered;
  pins.w.ready = canWrite && !pins.r.fires();
  if (pins.r.valid) {
    const Burst &read = reads.front();
    pins.r.payload = {{}, read.request.id, read.response(), read.isLastBeat()};
    std::copy_n(&read.packet->data[read.offset()], read.beatBytes(),
                &pins.r.payload.data[read.address() % busBytes]);
  }
  pins.b.valid = !writes.empty() && writes.front().isAnswered();
  if (pins.b.valid)
    pins.b.payload = {writes.front().request.id, writes.front().response()};
}

void AxiBridge::takeBeat(const sim::axi::WriteData &beat) {
  Burst &write = collecting.front();
  Packet &packet = *write.packet;
  for (uint32_t byte = 0, lane = write.address() % busBytes; byte < write.beatBytes();
       ++byte, ++lane) {
    packet.data[write.offset() + byte] = beat.data[lane];
    packet.enables.push_back(beat.strobes >> lane & 1 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED);
  }
  if (write.beat++ < write.request.length)
    return;
  if (std::ranges::count(packet.enables, TLM_BYTE_DISABLED)) {
    packet.set_byte_enable_ptr(packet.enables.data());
    packet.set_byte_enable_length(packet.enables.size());
  }
  writes.push_back(std::move(write));
  collecting.pop_front();
  requester.send(packet);
}

void AxiBridge::advance(const sim::DramPins &pins) {
  isReadOffered &= !pins.r.fires();
  if (pins.r.fires() && reads.front().beat++ == reads.front().request.length)
    reads.pop_front();
  if (pins.b.fires())
    writes.pop_front();
  if (pins.w.fires())
    takeBeat(pins.w.payload);
  // A beat wider than the bus is a violation that the AXI checker reports.
  auto fits = [&](const sim::axi::Address &request) { return 1U << request.size <= busBytes; };
  if (pins.ar.fires() && fits(pins.ar.payload))
    requester.send(*reads.emplace_back(pins.ar.payload, TLM_READ_COMMAND).packet);
  if (pins.aw.fires() && fits(pins.aw.payload))
    collecting.emplace_back(pins.aw.payload, TLM_WRITE_COMMAND);
}

} // namespace sluice::systemc
