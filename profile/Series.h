// A run of any length in a bounded number of equal intervals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sluice::profile {

/// `Interval` needs `merge(const Interval &later)`.
template <typename Interval, std::size_t Most>
struct Series {
  static_assert(Most % 2 == 0);

  /// Whether the intervals end before this cycle.
  bool endsBefore(uint64_t cycle) const { return cycle >= intervals.size() * intervalCycles; }

  void append(Interval interval) {
    if (intervals.size() == Most) {
      for (std::size_t pair = 0; pair < Most / 2; ++pair) {
        Interval merged = std::move(intervals[2 * pair]);
        merged.merge(intervals[2 * pair + 1]);
        intervals[pair] = std::move(merged);
      }
      intervals.resize(Most / 2);
      intervalCycles *= 2;
    }
    intervals.push_back(std::move(interval));
  }

  std::vector<Interval> intervals;
  uint64_t intervalCycles = 4;
};

} // namespace sluice::profile
