// The target description: the one home of every hardware number.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>

namespace sluice {

struct MemoryRegion {
  uint32_t base = 0;
  uint32_t bytes = 0;

  bool contains(uint64_t address, uint64_t length = 1) const {
    return address >= base && address + length <= uint64_t{base} + bytes;
  }
};

struct Target {
  std::string name;

  struct Core {
    std::string isa;
    uint32_t floatLatency = 0;
  } core;

  struct Vector {
    uint32_t registerBits = 0;
    uint32_t datapathBits = 0;
    uint32_t queueDepth = 0;
  } vector;

  MemoryRegion code;

  struct Scratchpad : MemoryRegion {
    uint32_t banks = 0; ///< Of 32-bit words, interleaved.
  } scratchpad;

  struct Dma {
    uint32_t base = 0;
    uint32_t rank = 0; ///< Dimensions of one descriptor, the row included.
    uint32_t tags = 0;
    uint32_t queueDepth = 0;
    uint32_t burstsInFlight = 0;
    uint32_t descriptorCycles = 0;
    uint32_t rowCycles = 0;
  } dma;

  struct Dram : MemoryRegion {
    uint32_t bytesPerCycle = 0;
    uint32_t latency = 0;
  } dram;
};

/// Reads a built-in profile (`base`, `tiny`, `wide`) or a TOML file.
/// An error reads `file:line:column: error: cause`.
llvm::Expected<Target> loadTarget(llvm::StringRef nameOrPath);

} // namespace sluice
