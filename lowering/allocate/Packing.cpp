#include "lowering/allocate/Packing.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace sluice {

/// Takes reservations in rising order of `rank` and gives each the lowest gap that holds it.
static Packing firstFit(ArrayRef<Reservation> reservations,
                        function_ref<int64_t(const Reservation &)> rank) {
  auto order = to_vector(seq(reservations.size()));
  sort(order, [&](size_t a, size_t b) {
    return std::pair(rank(reservations[a]), a) < std::pair(rank(reservations[b]), b);
  });

  Packing packing{std::vector<int64_t>(reservations.size())};
  SmallVector<size_t> placedByOffset;
  for (size_t index : order) {
    const Reservation &wanted = reservations[index];
    int64_t offset = 0;
    for (size_t other : placedByOffset) {
      if (!reservations[other].lifetime.overlaps(wanted.lifetime))
        continue;
      if (offset + wanted.size <= packing.offsets[other])
        break;
      int64_t end = packing.offsets[other] + reservations[other].size;
      offset = std::max<int64_t>(offset, alignTo(end, wanted.alignment));
    }
    packing.offsets[index] = offset;
    packing.size = std::max(packing.size, offset + wanted.size);
    auto lower = [&](size_t other) { return packing.offsets[other] <= offset; };
    placedByOffset.insert(partition_point(placedByOffset, lower), index);
  }
  return packing;
}

Packing pack(ArrayRef<Reservation> reservations) {
  // The problem is NP-hard. The first order leaves no gaps where lifetimes nest, and the others
  // do well where they form chains.
  std::array candidates = {
      firstFit(reservations, [](const Reservation &r) { return -r.lifetime.length(); }),
      firstFit(reservations, [](const Reservation &r) { return -r.size; }),
      firstFit(reservations, [](const Reservation &r) { return r.lifetime.first; }),
      firstFit(reservations, [](const Reservation &r) { return -r.lifetime.last; })};
  return *min_element(candidates,
                      [](const Packing &a, const Packing &b) { return a.size < b.size; });
}

} // namespace sluice
