// The DMA engine without its timing.
#pragma once

#include "sim/iss/Sanitizer.h"

#include <random>

namespace sluice::iss {

/// Without a seed a transfer finishes as it starts. With one it finishes at a random later moment,
/// most often when software waits for it, and in a random order among the others.
class DmaEngine {
public:
  DmaEngine(const Target &target, Memory &memory, std::optional<uint64_t> seed)
      : target(target), memory(memory), seed(seed) {}

  void reset();
  uint32_t readRegister(uint32_t offset);
  /// Gives the descriptor where the register is one that starts a transfer.
  std::optional<sim::Transfer> writeRegister(uint32_t offset, uint32_t value);
  /// `rank` is that of the descriptor as it was started.
  Report findFlaw(const sim::Transfer &transfer, uint32_t rank) const;
  void start(const sim::Transfer &transfer);
  /// Moves the bytes now.
  void copy(const sim::Transfer &transfer);
  void letTimePass(uint64_t steps);

  bool isBusy() const { return !pending.empty(); }
  bool isLate() const { return seed.has_value(); }
  uint64_t bytesMoved() const { return moved; }
  /// The tag that a register in either window of the tag memory stands for.
  static uint32_t tagAt(uint32_t offset);

private:
  Report findBrokenLimit(const sim::Transfer &transfer) const;
  void finishOneIn(unsigned chances);

  const Target &target;
  Memory &memory;
  std::optional<uint64_t> seed;
  std::mt19937_64 random;
  std::array<uint32_t, 9> fields{};
  std::vector<sim::Transfer> pending;
  uint64_t moved = 0, lastProgress = 0;
};

} // namespace sluice::iss
