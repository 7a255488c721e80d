// The DMA engine's 32-bit registers, as byte offsets from `Target::Dma::base`.
#pragma once

#include <stdint.h> // Programs for the device have no C++ library.

namespace sluice::dma {

// Descriptor fields. Each keeps its value until it is written again. Strides are signed bytes.
// Row (i2, i1) goes from `source + i1 * sourceStride1 + i2 * sourceStride2` to the like address.
constexpr uint32_t source = 0x00;
constexpr uint32_t destination = 0x04;
constexpr uint32_t rowBytes = 0x08;
constexpr uint32_t count1 = 0x0c;
constexpr uint32_t sourceStride1 = 0x10;
constexpr uint32_t destinationStride1 = 0x14;
constexpr uint32_t count2 = 0x18;
constexpr uint32_t sourceStride2 = 0x1c;
constexpr uint32_t destinationStride2 = 0x20;

// Storing a tag here queues the descriptor. The counts above the given rank are taken as 1.
constexpr uint32_t start1d = 0x24;
constexpr uint32_t start2d = 0x28;
constexpr uint32_t start3d = 0x2c;

/// A load from `tagCount + 4 * tag` gives the number of unfinished transfers with that tag.
constexpr uint32_t tagCount = 0x100;
/// A load from `tagWait + 4 * tag` stalls until that number is zero, and gives zero.
constexpr uint32_t tagWait = 0x200;

constexpr uint32_t windowBytes = 0x300;

} // namespace sluice::dma
