#include "sim/bringup/Test.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace sluice::bringup {

llvm::StringRef nameOf(Block block) {
  static constexpr const char *names[] = {"control", "core", "float", "memory", "dma", "vector"};
  return names[int(block)];
}

std::vector<Segment> flatten(llvm::ArrayRef<Segment> segments) {
  std::vector<std::pair<uint64_t, uint64_t>> spans;
  for (const Segment &segment : segments)
    if (segment.memoryBytes)
      spans.emplace_back(segment.address & ~3U,
                         llvm::alignTo(uint64_t{segment.address} + segment.memoryBytes, 4));
  llvm::sort(spans);
  std::vector<Segment> flat;
  for (auto [begin, end] : spans) {
    if (flat.empty() || begin >= uint64_t{flat.back().address} + flat.back().memoryBytes)
      flat.push_back({uint32_t(begin)});
    Segment &last = flat.back();
    last.memoryBytes = std::max<uint32_t>(last.memoryBytes, end - last.address);
    last.bytes.resize(last.memoryBytes);
  }
  for (const Segment &segment : segments) {
    if (segment.bytes.empty())
      continue;
    Segment &home = llvm::partition_point(
        flat, [&](const Segment &other) { return other.address <= segment.address; })[-1];
    llvm::copy(segment.bytes, home.bytes.begin() + (segment.address - home.address));
  }
  return flat;
}

} // namespace sluice::bringup
