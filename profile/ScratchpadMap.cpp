#include "profile/ScratchpadMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace sluice::profile {

constexpr uint32_t mostBands = 1024;

void ScratchpadMap::Snapshot::merge(const Snapshot &later) {
  for (auto [cell, other] : llvm::zip(cells, later.cells))
    cell.merge(other);
}

ScratchpadMap::ScratchpadMap(MemoryRegion scratchpad)
    : memory(scratchpad), bandBytes(llvm::divideCeil(scratchpad.bytes, mostBands)),
      bands(llvm::divideCeil(scratchpad.bytes, bandBytes)) {
  advanceTo(0);
}

void ScratchpadMap::advanceTo(uint64_t cycle) {
  if (!history.endsBefore(cycle))
    return;
  Snapshot next;
  for (const Band &band : bands)
    next.cells.push_back({band.transfers ? Cell::Moving : band.cell.use, band.cell.array});
  history.append(std::move(next));
}

std::pair<size_t, size_t> ScratchpadMap::bandsOf(iss::Extent extent) const {
  auto offset = [&](int64_t address) {
    return uint64_t(std::clamp<int64_t>(address - memory.base, 0, memory.bytes));
  };
  if (offset(extent.begin) == offset(extent.end))
    return {};
  return {offset(extent.begin) / bandBytes, llvm::divideCeil(offset(extent.end), bandBytes)};
}

void ScratchpadMap::mark(size_t band, Cell::Use use, unsigned array) {
  bands[band].cell = {Cell::Held, array};
  history.intervals.back().cells[band].merge({use, array});
}

void ScratchpadMap::reserve(MemoryRegion region, unsigned array) {
  for (auto [band, end] = bandsOf({region.base, int64_t{region.base} + region.bytes}); band < end;
       ++band) {
    bands[band].resident = array;
    mark(band, Cell::Held, array);
  }
}

void ScratchpadMap::store(uint32_t address) {
  if (!memory.contains(address))
    return;
  size_t band = (address - memory.base) / bandBytes;
  mark(band, Cell::Stored, bands[band].resident);
}

void ScratchpadMap::beginFill(iss::Extent extent, unsigned array) {
  for (auto [band, end] = bandsOf(extent); band < end; ++band) {
    ++bands[band].transfers;
    mark(band, Cell::Moving, array);
  }
}

void ScratchpadMap::beginDrain(iss::Extent extent, unsigned array) {
  for (auto [band, end] = bandsOf(extent); band < end; ++band) {
    // Only now is it known which array the earlier stores were for.
    bool isNamed = bands[band].cell.array != temporaries;
    for (Snapshot &past : llvm::reverse(history.intervals)) {
      Cell &cell = past.cells[band];
      if (isNamed || array == temporaries || cell.use == Cell::Empty || cell.array != temporaries)
        break;
      cell.array = array;
    }
    ++bands[band].transfers;
    mark(band, Cell::Moving, isNamed ? bands[band].cell.array : array);
  }
}

void ScratchpadMap::endTransfer(iss::Extent extent) {
  for (auto [band, end] = bandsOf(extent); band < end; ++band)
    --bands[band].transfers;
}

} // namespace sluice::profile
