// DRAM as an AXI4 slave: one beat a cycle in all, given to the oldest burst that can use it.
// A read's first beat comes `latency` cycles after its address, and a write's response `latency`
// cycles after its last beat.
#pragma once

#include "sim/verilator/RtlDevice.h"
#include "sim/verilator/RtlModel.h"

#include "llvm/Support/Memory.h"

#include <deque>
#include <random>

namespace sluice::sim {

class DramModel {
public:
  static llvm::Expected<DramModel> create(const Target::Dram &dram,
                                          const DramDisturbance &disturbance);

  /// The storage of an address within DRAM.
  uint8_t *at(uint32_t address) {
    return static_cast<uint8_t *>(storage.base()) + (address - dram.base);
  }

  /// Drives the slave's pins for the coming edge.
  void drive(DramPins &pins);
  /// Carries out the handshakes of that edge.
  void advance(const DramPins &pins);

private:
  struct Burst {
    axi::Address request;
    uint64_t arrival = 0, due = 0;
    uint32_t beat = 0;
    uint8_t response = axi::okay;

    uint32_t address() const { return request.address + (beat << request.size); }
  };

  DramModel(const Target::Dram &dram, const DramDisturbance &disturbance,
            llvm::sys::MemoryBlock block)
      : dram(dram), disturbance(disturbance), storage(block), random(disturbance.seed) {}

  bool willing() { return !disturbance.stallPercent || random() % 100 >= disturbance.stallPercent; }
  uint64_t dueTime();
  uint8_t responseAt(uint32_t address) const;
  uint8_t *beatAt(uint32_t address) { return at(address & -dram.bytesPerCycle); }

  Target::Dram dram;
  DramDisturbance disturbance;
  llvm::sys::OwningMemoryBlock storage;
  std::mt19937_64 random;
  std::deque<Burst> reads, writes, responses;
  uint64_t now = 0;
  bool readOffered = false, responseOffered = false;
};

} // namespace sluice::sim
