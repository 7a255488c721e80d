#include "lowering/verify/Footprint.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

namespace sluice::verifying {

void Footprint::repeat(int64_t stride, int64_t count) {
  if (stride == 0 || count == 1)
    return;
  // Past any memory, so that absurd operands cannot overflow the sums.
  constexpr int64_t farthest = int64_t{1} << 40;
  int64_t magnitude = std::min(std::abs(stride), farthest);
  count = std::min(count, farthest / magnitude + 1);
  int64_t reach = magnitude * (count - 1);
  start -= stride < 0 ? reach : 0;
  extent += reach;
  dimensions.push_back({magnitude, count});
}

/// Whether steps along the dimensions, which are sorted from the longest, can add up to `target`.
bool Footprint::canReach(llvm::ArrayRef<Dimension> dimensions, int64_t extent, int64_t target,
                         int &stepsLeft) {
  if (dimensions.empty())
    return target == 0;
  auto [stride, count] = dimensions.front();
  int64_t rest = extent - stride * (count - 1);
  int64_t fewest = std::max<int64_t>(llvm::divideCeilSigned(target - rest, stride), 0);
  for (int64_t n = fewest; n < count && n * stride <= target && --stepsLeft > 0; ++n)
    if (canReach(dimensions.drop_front(), rest, target - n * stride, stepsLeft))
      return true;
  return false;
}

bool Footprint::provablyOverlaps(const Footprint &other) const {
  if (last() < other.first() || other.last() < first())
    return false;
  // Count up from this one's first byte and down from the other's last, until they meet.
  llvm::SmallVector<Dimension, 12> all(dimensions.begin(), dimensions.end()), merged;
  all.append(other.dimensions);
  llvm::sort(all, [](Dimension a, Dimension b) { return a.stride < b.stride; });
  for (Dimension next : all) {
    Dimension *inner = merged.empty() ? nullptr : &merged.back();
    if (inner && next.stride % inner->stride == 0 && next.stride / inner->stride <= inner->count)
      inner->count += next.stride / inner->stride * (next.count - 1);
    else
      merged.push_back(next);
  }
  std::reverse(merged.begin(), merged.end());
  int stepsLeft = 256;
  return canReach(merged, extent + other.extent, other.last() - first(), stepsLeft);
}

} // namespace sluice::verifying
