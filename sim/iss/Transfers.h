// The geometry of a DMA descriptor.
#pragma once

#include "sim/Trace.h"

#include <optional>
#include <string>

namespace sluice::iss {

/// What is wrong, in words; nothing where all is well.
using Report = std::optional<std::string>;

inline uint64_t rowCount(const sim::Transfer &transfer) {
  return transfer.rowBytes ? uint64_t{transfer.outer[0].count} * transfer.outer[1].count : 0;
}

/// Calls `visit(source, destination)` for each row.
template <typename Visit>
void forEachRow(const sim::Transfer &transfer, Visit visit) {
  const auto &[inner, outer] = transfer.outer;
  if (!rowCount(transfer))
    return;
  for (uint32_t plane = 0; plane < outer.count; ++plane)
    for (uint32_t row = 0; row < inner.count; ++row)
      visit(transfer.source + plane * outer.sourceStride + row * inner.sourceStride,
            transfer.destination + plane * outer.destinationStride + row * inner.destinationStride);
}

/// The addresses from `begin` up to `end` that one side of a transfer spans.
struct Extent {
  int64_t begin, end;
};
Extent sourceExtent(const sim::Transfer &transfer);
Extent destinationExtent(const sim::Transfer &transfer);

/// Leaves out the dimensions that count 1, so equal texts mean the same rows.
std::string toString(const sim::Transfer &transfer);

} // namespace sluice::iss
