// What each part of the scratchpad holds as a run goes on, as its stores and transfers show.
#pragma once

#include "profile/Series.h"
#include "sim/iss/Transfers.h"
#include "target/Target.h"

namespace sluice::profile {

/// The array of whatever the core stores and no transfer takes to DRAM.
constexpr unsigned temporaries = 0;

class ScratchpadMap {
public:
  /// One band of addresses in one interval.
  struct Cell {
    enum Use : uint8_t { Empty, Held, Stored, Moving };
    Use use = Empty;
    unsigned array = temporaries;

    bool operator==(const Cell &) const = default;
    /// Keeps the busier use.
    void merge(Cell other) { *this = other.use >= use ? other : *this; }
  };
  struct Snapshot {
    std::vector<Cell> cells;
    void merge(const Snapshot &later);
  };

  explicit ScratchpadMap(MemoryRegion scratchpad);

  void advanceTo(uint64_t cycle);
  /// Sets addresses aside for an array that lives there.
  void reserve(MemoryRegion region, unsigned array);
  void store(uint32_t address);
  void beginFill(iss::Extent extent, unsigned array);
  void beginDrain(iss::Extent extent, unsigned array);
  void endTransfer(iss::Extent extent);

  MemoryRegion memory;
  uint32_t bandBytes;
  Series<Snapshot, 1024> history;

private:
  struct Band {
    Cell cell; ///< Empty or held.
    unsigned resident = temporaries;
    unsigned transfers = 0;
  };

  std::pair<size_t, size_t> bandsOf(iss::Extent extent) const;
  void mark(size_t band, Cell::Use use, unsigned array);

  std::vector<Band> bands;
};

} // namespace sluice::profile
