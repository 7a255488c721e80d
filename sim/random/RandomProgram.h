// Seeded random programs over the whole instruction set.
#pragma once

#include "target/Target.h"

#include <vector>

namespace sluice::random {

struct RandomOptions {
  uint64_t seed = 1;
  /// The program is shorter where code memory or its log is full first.
  uint32_t instructions = UINT32_MAX;
  /// Keeps to what a Linux process can do, and logs each result in the scratchpad. Otherwise the
  /// program also uses DMA, machine mode and addresses that trap.
  bool portable = false;
};

struct RandomProgram {
  /// One logged result.
  struct Entry {
    uint32_t address;
    uint32_t pc; ///< Of the instruction that gave it.
    std::string what;
    uint32_t instruction, vtype, lengthBound;
  };

  std::vector<uint8_t> elf;
  /// The same with another entry point. Under Linux it ends by printing the whole scratchpad.
  std::vector<uint8_t> linuxElf;
  std::vector<Entry> log;
  /// The instructions drawn at random, without those that prepare operands or log results.
  std::vector<uint32_t> drawn;
};

/// Refuses a target whose memories are too small for `generate`.
llvm::Error checkRoom(const Target &target);

/// The program passes on a right device: only a comparison with another model finds a fault.
RandomProgram generate(const Target &target, const RandomOptions &options);

} // namespace sluice::random
