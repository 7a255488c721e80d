// Turns what the RTL's trace ports show into an `Observer`'s events.
#pragma once

#include "sim/Trace.h"
#include "sim/verilator/RtlModel.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/Endian.h"

namespace sluice::sim {

/// For one run.
class TraceAdapter final : public TracePorts {
public:
  explicit TraceAdapter(Observer &observer) : observer(observer) {}

  void writeScalar(unsigned index, uint32_t value, bool late) override {
    observer.writeScalar(late ? owners[index] : next,
                         index < 32 ? RegisterFile::Integer : RegisterFile::Float, index % 32,
                         value);
  }

  void writeRow(uint32_t serial, uint32_t row, const uint8_t *bytes, size_t size) override {
    observer.writeVector(widen(serial), row * size, {bytes, size});
  }

  void storeScalar(uint32_t address, uint32_t data, unsigned strobes) override {
    storeVector(next, address, data, strobes);
  }

  void storeVector(uint32_t serial, uint32_t address, uint32_t data, unsigned strobes) override {
    uint8_t bytes[4];
    llvm::support::endian::write32le(bytes, data);
    while (strobes) {
      unsigned first = llvm::countr_zero(strobes);
      unsigned count = llvm::countr_one(strobes >> first);
      observer.store(widen(serial), (address & ~3U) + first, {bytes + first, count});
      strobes &= ~0U << (first + count);
    }
  }

  void finishVector(uint32_t serial) override { observer.finishVector(widen(serial)); }

  void transfer(const uint32_t *words) override {
    auto dimension = [](const uint32_t *at) {
      return Transfer::Dimension{at[0], static_cast<int32_t>(at[1]), static_cast<int32_t>(at[2])};
    };
    observer.transfer(
        {words[0], words[1], words[2], {dimension(words + 3), dimension(words + 6)}, words[9]});
  }

  void retire(uint32_t pc, uint32_t instruction, unsigned destination) override {
    owners[destination] = next;
    observer.retire(next++, pc, instruction);
  }

  void trap(uint32_t pc, uint32_t cause, uint32_t value) override {
    observer.trap(next++, pc, cause, value);
  }

  void finishTransfer(uint32_t tag, bool toDram) override { observer.finishTransfer(tag, toDram); }
  void cycle(const Activity &activity) override { observer.cycle(activity); }

private:
  Sequence widen(uint32_t serial) const { return next - (static_cast<uint32_t>(next) - serial); }

  Observer &observer;
  Sequence next = 0;
  std::array<Sequence, 64> owners{}; ///< The last instruction to name each register.
};

} // namespace sluice::sim
