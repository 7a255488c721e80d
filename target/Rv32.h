// What RV32 and its vector extension fix for every target.
#pragma once

#include <cstdint>

namespace sluice::rv32 {

constexpr int64_t wordBits = 32, wordBytes = 4;

/// The most registers in a group, and in all the fields of a segment access.
constexpr int64_t largestGroup = 8;
constexpr int64_t mostFields = 8;

} // namespace sluice::rv32
