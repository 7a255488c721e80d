#include "sim/iss/DmaEngine.h"

#include "target/DmaRegisters.h"

#include <cstring>

namespace sluice::iss {

void DmaEngine::reset() {
  random.seed(seed.value_or(0));
  fields = {};
  pending.clear();
  moved = lastProgress = 0;
}

uint32_t DmaEngine::tagAt(uint32_t offset) {
  return (offset - (offset < dma::tagWait ? dma::tagCount : dma::tagWait)) / 4;
}

uint32_t DmaEngine::readRegister(uint32_t offset) {
  if (offset < dma::tagCount)
    return offset < dma::start1d ? fields[offset / 4] : 0;
  auto hasTag = [&](const sim::Transfer &transfer) { return transfer.tag == tagAt(offset); };
  if (offset < dma::tagWait) {
    finishOneIn(4);
    return llvm::count_if(pending, hasTag);
  }
  llvm::shuffle(pending.begin(), pending.end(), random);
  for (const sim::Transfer &transfer : llvm::make_filter_range(pending, hasTag))
    copy(transfer);
  llvm::erase_if(pending, hasTag);
  return 0;
}

std::optional<sim::Transfer> DmaEngine::writeRegister(uint32_t offset, uint32_t value) {
  if (offset < dma::start1d)
    fields[offset / 4] = value;
  if (offset < dma::start1d || offset > dma::start3d)
    return std::nullopt;
  auto field = [&](uint32_t at) { return fields[at / 4]; };
  sim::Transfer transfer{
      field(dma::source), field(dma::destination), field(dma::rowBytes), {}, value};
  if (offset >= dma::start2d)
    transfer.outer[0] = {field(dma::count1), int32_t(field(dma::sourceStride1)),
                         int32_t(field(dma::destinationStride1))};
  if (offset == dma::start3d)
    transfer.outer[1] = {field(dma::count2), int32_t(field(dma::sourceStride2)),
                         int32_t(field(dma::destinationStride2))};
  return transfer;
}

Report DmaEngine::findBrokenLimit(const sim::Transfer &transfer) const {
  const Target::Dma &limits = target.dma;
  auto exceeds = [](int64_t value, uint32_t limit) {
    return limit != Target::Dma::unlimited && std::abs(value) > limit;
  };
  if (exceeds(transfer.rowBytes, limits.maxRowBytes))
    return "the row is longer than dma.max_row_bytes";
  uint32_t lowBits = transfer.source | transfer.destination | transfer.rowBytes;
  for (auto [count, sourceStride, destinationStride] : transfer.outer) {
    if (exceeds(count, limits.maxCount))
      return "a count is above dma.max_count";
    if (exceeds(sourceStride, limits.maxStride) || exceeds(destinationStride, limits.maxStride))
      return "a stride is beyond dma.max_stride";
    lowBits |= sourceStride | destinationStride;
  }
  if (lowBits % limits.alignment)
    return "an address, length or stride is no multiple of dma.alignment";
  return std::nullopt;
}

Report DmaEngine::findFlaw(const sim::Transfer &transfer, uint32_t rank) const {
  if (rank > target.dma.rank)
    return "the engine has fewer dimensions";
  if (transfer.tag >= target.dma.tags)
    return "the tag does not exist";
  if (!rowCount(transfer))
    return std::nullopt;
  auto holds = [](const MemoryRegion &region, Extent extent) {
    return extent.begin >= 0 && region.contains(extent.begin, extent.end - extent.begin);
  };
  Extent from = sourceExtent(transfer), to = destinationExtent(transfer);
  if (!holds(target.scratchpad, from) && !holds(target.dram, from) && !holds(target.code, from))
    return "the source is not within one memory";
  if (!holds(target.scratchpad, to) && !holds(target.dram, to))
    return "the destination is not within the scratchpad or DRAM";
  if (holds(target.dram, from) && holds(target.dram, to))
    return "both sides are in DRAM";
  return findBrokenLimit(transfer);
}

void DmaEngine::start(const sim::Transfer &transfer) {
  if (!seed || !rowCount(transfer))
    return copy(transfer);
  pending.push_back(transfer);
  finishOneIn(8);
}

void DmaEngine::letTimePass(uint64_t steps) {
  // So that software which watches the data and not the tag gets there in the end.
  constexpr uint64_t patience = 1 << 16;
  if (steps - lastProgress >= patience) {
    lastProgress = steps;
    finishOneIn(2);
  }
}

void DmaEngine::finishOneIn(unsigned chances) {
  if (pending.empty() || random() % chances)
    return;
  std::swap(pending[random() % pending.size()], pending.back());
  copy(pending.back());
  pending.pop_back();
}

void DmaEngine::copy(const sim::Transfer &transfer) {
  uint32_t bytes = transfer.rowBytes;
  forEachRow(transfer, [&](uint32_t source, uint32_t destination) {
    std::memmove(memory.find(destination, bytes), memory.find(source, bytes), bytes);
    moved += bytes;
  });
}

} // namespace sluice::iss
