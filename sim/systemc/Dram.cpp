#include "sim/systemc/Dram.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemAlloc.h"

using namespace sc_core;
using namespace tlm;

namespace sluice::systemc {

constexpr uint32_t burstBytes = 4096, bufferedBursts = 2;

Dram::Dram(const sc_module_name &name, const Target::Dram &dram, const Time &period)
    : sc_module(name), latency(dram.latency), bytesPerCycle(dram.bytesPerCycle), bytes(dram.bytes),
      beatBytes(dram.bytesPerCycle), period(period),
      storage(static_cast<uint8_t *>(llvm::safe_calloc(bytes, 1)), std::free),
      responder(
          "responder", [this](auto &...call) { return socket->nb_transport_bw(call...); },
          [this](Payload &payload, const Time &delay) { admit(payload, delay); }) {
  socket.register_b_transport(this, &Dram::blocking);
  socket.register_nb_transport_fw(this, &Dram::forward);
  socket.register_transport_dbg(this, &Dram::access);
  socket.register_get_direct_mem_ptr(this, &Dram::grantPointer);
  SC_METHOD(serveReads);
  sensitive << changed;
  dont_initialize();
}

Time Dram::duration(const Payload &payload, uint32_t width) const {
  // A partial beat costs a whole one.
  return period * (double(llvm::alignTo(payload.get_data_length(), beatBytes)) / width);
}

unsigned Dram::access(Payload &payload) {
  uint64_t address = payload.get_address();
  unsigned length = payload.get_data_length();
  if (address > bytes || length > bytes - address) {
    payload.set_response_status(TLM_ADDRESS_ERROR_RESPONSE);
    return 0;
  }
  // Debug accesses leave the streaming width at zero.
  if (unsigned width = payload.get_streaming_width(); width && width < length) {
    payload.set_response_status(TLM_BURST_ERROR_RESPONSE);
    return 0;
  }
  payload.set_response_status(TLM_OK_RESPONSE);
  if (payload.get_command() == TLM_IGNORE_COMMAND)
    return 0;
  uint8_t *from = payload.get_data_ptr(), *to = storage.get() + address;
  if (payload.is_read())
    std::swap(from, to);
  if (const uint8_t *enables = payload.get_byte_enable_ptr()) {
    for (unsigned index = 0; index < length; ++index)
      if (enables[index % payload.get_byte_enable_length()])
        to[index] = from[index];
  } else {
    std::copy_n(from, length, to);
  }
  return length;
}

void Dram::blocking(Payload &payload, Time &delay) {
  access(payload);
  payload.set_dmi_allowed(true);
  delay += period * latency + duration(payload, bytesPerCycle);
}

bool Dram::grantPointer(Payload &, tlm_dmi &region) {
  region.allow_read_write();
  region.set_dmi_ptr(storage.get());
  region.set_start_address(0);
  region.set_end_address(bytes - 1);
  region.set_read_latency(period * latency);
  region.set_write_latency(period * latency);
  return true;
}

// DRAM works half a cycle early, so that an answer is in place before the edge that it is due at.
void Dram::admit(Payload &payload, const Time &delay) {
  ++requests;
  busyTime += duration(payload, bytesPerCycle);
  Time answerDelay = delay + period * latency - period / 2;
  if (payload.is_write())
    return responder.send(payload, answerDelay + bufferWrite(payload));
  reads.push_back({&payload, sc_time_stamp() + answerDelay});
  changed.notify(answerDelay);
}

Time Dram::bufferWrite(Payload &payload) {
  access(payload);
  const Time &now = sc_time_stamp();
  const Time burstTime = period * (double(burstBytes) / bytesPerCycle);
  noteIdleTime();
  // As far as the bus was free, it carried the data while the initiator was still sending.
  Time left = duration(payload, bytesPerCycle);
  for (auto &[from, until] : idleTimes) {
    from = std::clamp(now - std::min(now, burstTime), from, until);
    Time part = std::min(until - from, left);
    from += part;
    left -= part;
  }
  busFreeAt += left;
  Time stall = busFreeAt - std::min(busFreeAt, now + bufferedBursts * burstTime);
  queuedTime += stall;
  return stall;
}

void Dram::noteIdleTime() {
  constexpr size_t mostKept = 256;
  if (busFreeAt < sc_time_stamp())
    idleTimes.emplace_back(std::exchange(busFreeAt, sc_time_stamp()), sc_time_stamp());
  while (!idleTimes.empty() &&
         (idleTimes.size() > mostKept || idleTimes.front().first == idleTimes.front().second))
    idleTimes.pop_front();
}

void Dram::serveReads() {
  const Time &now = sc_time_stamp();
  for (; !reads.empty(); reads.pop_front()) {
    auto [payload, due] = reads.front();
    if (Time start = std::max(busFreeAt, due); start > now)
      return changed.notify(start - now);
    access(*payload);
    noteIdleTime();
    Time carrying = duration(*payload, bytesPerCycle);
    busFreeAt += carrying;
    queuedTime += now - due;
    responder.send(*payload, carrying - std::min(carrying, duration(*payload, beatBytes)));
  }
}

Traffic::Traffic(const sc_module_name &name, const MemoryRegion &region, const Time &period)
    : sc_module(name), region(region), period(period),
      requester(
          "requester", [this](auto &...call) { return socket->nb_transport_fw(call...); },
          [](Payload &payload, const Time &) { payload.release(); }) {
  socket.register_nb_transport_bw(this, &Traffic::backward);
  SC_METHOD(issue);
  sensitive << due;
}

void Traffic::setBytesPerCycle(double rate) {
  bytesPerCycle = rate;
  if (sc_start_of_simulation_invoked())
    due.notify(SC_ZERO_TIME);
}

void Traffic::issue() {
  constexpr uint32_t lineBytes = 64, steps = 1000;
  if (bytesPerCycle <= 0)
    return;
  uint64_t address = region.base + random() % (region.bytes / lineBytes) * lineBytes;
  requester.send(Packet::create(TLM_READ_COMMAND, address, lineBytes));
  double meanGap = lineBytes / bytesPerCycle;
  due.notify(period * (2 * meanGap * double(1 + random() % steps) / (steps + 1)));
}

} // namespace sluice::systemc
