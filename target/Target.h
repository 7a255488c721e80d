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
    bool hasFloats = false; ///< From `isa`, as are the vector unit's abilities.
  } core;

  struct Vector {
    uint32_t registerBits = 0;
    uint32_t datapathBits = 0;
    uint32_t queueDepth = 0;
    bool hasIntegers = false;
    bool hasFloats = false;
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

    /// How a kernel drives the engine: by the registers of DmaRegisters.h, by C functions, or by
    /// the instructions of Xdma.h.
    enum class Binding { Registers, Call, Xdma };
    Binding binding = Binding::Registers;
    static constexpr uint32_t unlimited = INT32_MAX;
    uint32_t maxRowBytes = unlimited;
    uint32_t maxCount = unlimited;
    uint32_t maxStride = unlimited; ///< In bytes, of either sign.
    uint32_t alignment = 1;         ///< Of addresses, row lengths and strides.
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
