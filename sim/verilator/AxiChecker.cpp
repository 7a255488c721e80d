#include "sim/verilator/AxiChecker.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace sluice::sim {

void AxiChecker::require(bool holds, const char *channel, const char *rule) {
  if (!holds && firstViolation.empty())
    firstViolation = llvm::formatv("{0} at clock edge {1}: {2}", channel, cycle, rule);
}

template <typename Payload>
void AxiChecker::checkSteady(const char *name, const Channel<Payload> &channel,
                             std::optional<Payload> &held) {
  if (held) {
    require(channel.valid, name, "valid fell before the handshake");
    require(channel.payload == *held, name, "the payload changed before the handshake");
    held.reset();
  }
  if (channel.valid && !channel.ready)
    held = channel.payload;
}

void AxiChecker::checkAddress(const char *channel, const axi::Address &request) {
  uint32_t beatBytes = 1U << request.size;
  require(request.burst == axi::incrementing, channel, "the burst is not incrementing");
  require(beatBytes <= busBytes, channel, "a beat is wider than the bus");
  require((request.address & -beatBytes) % 4096 + (request.length + 1) * beatBytes <= 4096, channel,
          "the burst crosses a 4 KiB boundary");
}

void AxiChecker::checkReads(const DramPins &pins) {
  checkSteady("AR", pins.ar, heldAr);
  checkSteady("R", pins.r, heldR);
  if (pins.r.valid) {
    auto read = std::ranges::find(reads, pins.r.payload.id,
                                  [](const Burst &burst) { return burst.request.id; });
    if (read == reads.end())
      return require(false, "R", "data came for no read");
    bool last = read->beat == read->request.length;
    require(pins.r.payload.last == last, "R", "last does not match the burst's length");
    if (pins.r.ready && last)
      reads.erase(read);
    else if (pins.r.ready)
      ++read->beat;
  }
  if (pins.ar.fires()) {
    checkAddress("AR", pins.ar.payload);
    reads.push_back({pins.ar.payload});
  }
}

void AxiChecker::checkWrites(const DramPins &pins) {
  checkSteady("AW", pins.aw, heldAw);
  checkSteady("W", pins.w, heldW);
  checkSteady("B", pins.b, heldB);
  if (pins.b.valid) {
    auto write = std::ranges::find(unanswered, pins.b.payload.id);
    if (write == unanswered.end())
      return require(false, "B", "a response came before a write's address and last beat");
    if (pins.b.ready)
      unanswered.erase(write);
  }
  if (pins.aw.fires()) {
    checkAddress("AW", pins.aw.payload);
    writes.push_back({pins.aw.payload});
  }
  if (pins.w.fires())
    earlyBeats.push_back({pins.w.payload.strobes, pins.w.payload.last});
  for (; !writes.empty() && !earlyBeats.empty(); earlyBeats.pop_front()) {
    auto &[request, beat] = writes.front();
    uint32_t beatBytes = std::min(1U << request.size, busBytes);
    uint32_t first = ((request.address & -beatBytes) + beat * beatBytes) % busBytes;
    uint32_t skipped = beat == 0 ? request.address % beatBytes : 0;
    uint64_t lanes = llvm::maskTrailingOnes<uint64_t>(beatBytes - skipped) << (first + skipped);
    require(!(earlyBeats.front().strobes & ~lanes), "W", "a strobe lies outside the beat's bytes");
    bool last = beat++ == request.length;
    require(earlyBeats.front().last == last, "W", "last does not match the burst's length");
    if (last) {
      unanswered.push_back(request.id);
      writes.pop_front();
    }
  }
}

void AxiChecker::checkControl(const ControlPins &pins) {
  checkSteady("control AW", pins.aw, heldLiteAw);
  checkSteady("control W", pins.w, heldLiteW);
  checkSteady("control B", pins.b, heldLiteB);
  checkSteady("control AR", pins.ar, heldLiteAr);
  checkSteady("control R", pins.r, heldLiteR);
  if (pins.b.valid)
    require(liteAddresses > 0 && liteData > 0, "control B", "a response came for no write");
  if (pins.r.valid)
    require(liteReads > 0, "control R", "data came for no read");
  liteAddresses += pins.aw.fires() - pins.b.fires();
  liteData += pins.w.fires() - pins.b.fires();
  liteReads += pins.ar.fires() - pins.r.fires();
}

void AxiChecker::check(const DramPins &dram, const ControlPins &control) {
  checkReads(dram);
  checkWrites(dram);
  checkControl(control);
  ++cycle;
}

void AxiChecker::checkDrained() {
  require(burstsInFlight() == 0 && earlyBeats.empty() && !heldAw && !heldAr && !heldW, "the bus",
          "the device was done with a burst unfinished");
}

} // namespace sluice::sim
