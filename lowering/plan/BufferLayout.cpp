#include "lowering/plan/BufferLayout.h"

#include "lowering/registers/Timing.h"
#include "target/Rv32.h"

using llvm::ArrayRef;

namespace sluice {

int64_t bytesOf(const Model &model, const Buffer &buffer, const Box &box) {
  int64_t elements = std::min(stridesOf(box, buffer.padding).front(), largestBuffer);
  return llvm::alignTo(elements * model.arrays[buffer.array].elementBytes, 8) * buffer.slots;
}

int64_t laneStrideOf(const CrossingAccess &crossing, const Buffer &buffer, const Box &box) {
  int64_t stride = 0;
  llvm::SmallVector<int64_t> strides = stridesOf(box, buffer.padding);
  for (auto [dimension, step] : llvm::enumerate(crossing.steps))
    stride += step * strides[dimension + 1];
  return stride;
}

void padRows(const Model &model, Buffer &buffer, const Box &box, ArrayRef<CrossingAccess> crossings,
             const Target &target) {
  constexpr int64_t mostPaddingWords = 4;
  int64_t bytes = model.arrays[buffer.array].elementBytes;
  for (const CrossingAccess &crossing : crossings) {
    if (!llvm::is_contained(buffer.accesses, crossing.access) || volumeOf(box) >= largestBuffer)
      continue;
    auto conflicts = [&] {
      return bankConflicts(laneStrideOf(crossing, buffer, box) * bytes, target);
    };
    int64_t fewest = conflicts();
    if (fewest == 1)
      continue;
    size_t dimension = crossing.steps.size() - 2;
    while (!crossing.steps[dimension])
      --dimension;
    buffer.padding.resize(crossing.steps.size());
    int64_t &padding = buffer.padding[dimension], best = padding;
    for (int64_t tries = mostPaddingWords * rv32::wordBytes / bytes; tries > 0 && fewest > 1;
         --tries) {
      ++padding;
      if (int64_t now = conflicts(); now < fewest)
        std::tie(fewest, best) = std::pair(now, padding);
    }
    padding = best;
  }
}

} // namespace sluice
