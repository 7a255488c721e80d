// Snitch's Xdma extension: R-type instructions in the custom-1 opcode, with `funct3` zero.
#pragma once

#include <cstdint>

namespace sluice::xdma {

constexpr uint32_t opcode = 0x2b;
constexpr uint32_t rank = 2;

/// The values of `funct7`. The immediate forms hold their five bits in place of `rs2`.
enum class Function : uint8_t {
  Source,          ///< `dmsrc low, high`
  Destination,     ///< `dmdst low, high`
  CopyImmediate,   ///< `dmcpyi id, rowBytes, config`
  Copy,            ///< `dmcpy id, rowBytes, config`
  StatusImmediate, ///< `dmstati value, status`
  Status,          ///< `dmstat value, status`
  Strides,         ///< `dmstr source, destination`
  Repetitions,     ///< `dmrep count`
};

// The bits of a copy's configuration.
constexpr uint32_t decoupled = 1;
constexpr uint32_t twoDimensional = 2;

enum class Status : uint8_t { CompletedId, NextId, Busy, WouldBlock };

} // namespace sluice::xdma
