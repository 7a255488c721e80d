// A read or write of any length on the control port's pins, a word a cycle.
#pragma once

#include "sim/Driver.h"
#include "sim/verilator/RtlModel.h"

#include "llvm/Support/FormatVariadic.h"

namespace sluice::sim {

class ControlTransaction {
public:
  static ControlTransaction write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) {
    return {address, bytes, nullptr};
  }
  static ControlTransaction read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) {
    return {address, bytes, bytes.data()};
  }

  /// Sets the master's pins for the coming edge, and takes what that edge delivers.
  void drive(ControlPins &pins) {
    Channel<uint32_t> &request = into ? pins.ar : pins.aw;
    request.valid = addressed < words;
    request.payload = address - skip + 4 * addressed;
    addressed += request.fires();
    ++idleCycles;
    if (into)
      receive(pins.r);
    else
      send(pins);
  }

  bool isDone() const { return answered == words || idleCycles > patience; }
  /// Once done: what went wrong, or nothing.
  std::string failure() const {
    if (answered < words)
      return "the control port does not answer";
    if (!refused)
      return "";
    return llvm::formatv("the control port refused a {0} at {1:x8}", into ? "read" : "write",
                         address);
  }

private:
  ControlTransaction(uint32_t address, llvm::ArrayRef<uint8_t> bytes, uint8_t *into)
      : address(address), skip(address % 4), words((skip + bytes.size() + 3) / 4), bytes(bytes),
        into(into) {}

  void send(ControlPins &pins) {
    pins.w.valid = sent < words;
    pins.w.payload = {};
    for (uint32_t lane = 0; lane < 4; ++lane)
      if (uint32_t at = 4 * sent + lane - skip; at < bytes.size()) {
        pins.w.payload.data |= uint32_t{bytes[at]} << 8 * lane;
        pins.w.payload.strobes |= 1 << lane;
      }
    sent += pins.w.fires();
    if (pins.b.fires())
      answer(pins.b.payload);
  }

  void receive(const Channel<axi::LiteReadData> &channel) {
    if (!channel.fires())
      return;
    for (uint32_t lane = 0; lane < 4; ++lane)
      if (uint32_t at = 4 * answered + lane - skip; at < bytes.size())
        into[at] = channel.payload.data >> 8 * lane;
    answer(channel.payload.response);
  }

  void answer(uint8_t response) {
    refused |= response != axi::okay;
    ++answered;
    idleCycles = 0;
  }

  uint32_t address, skip, words;
  llvm::ArrayRef<uint8_t> bytes;
  uint8_t *into; ///< Null for a write.
  uint32_t addressed = 0, sent = 0, answered = 0;
  uint64_t idleCycles = 0;
  bool refused = false;
};

} // namespace sluice::sim
