#include "sim/bringup/Windows.h"

#include "sim/iss/Transfers.h"

namespace sluice::bringup {

uint32_t Windows::source(Memory memory) {
  return filled(memory == Memory::Code   ? b.target.code.base + b.target.code.bytes - bytes
                : memory == Memory::Dram ? b.dram(0x0c00)
                                         : b.scratchpad(0x0c00));
}

uint32_t Windows::destination(Memory memory) {
  return filled(memory == Memory::Dram ? b.dram(0x1c00) : b.scratchpad(0x1c00));
}

void Windows::start(Route route, Transfer transfer) {
  transfer.source += source(route.from);
  transfer.destination += destination(route.to);
  b.transfer(transfer);
  started.push_back(transfer);
  tags.insert(transfer.tag);
}

void Windows::waitForAll() {
  for (uint32_t tag : std::exchange(tags, {}))
    b.wait(tag);
}

void Windows::check(Memory memory, uint32_t from, uint32_t to) {
  uint32_t window = destination(memory), seen = window;
  if (memory == Memory::Dram) {
    seen = b.scratchpad(0x2800);
    uint32_t piece = std::min(to - from, std::bit_floor(b.target.dma.maxRowBytes));
    for (uint32_t at = from; at < to; at += piece)
      b.transfer({window + at, seen + at, std::min(piece, to - at)});
    b.wait();
  }
  b.checkMemory(seen + from, to - from, [=, started = started](uint32_t address) {
    address += window - seen;
    for (const Transfer &transfer : llvm::reverse(started))
      if (auto [begin, end] = iss::destinationExtent(transfer);
          address + 4 > begin && address < end)
        return text("the word at {0:x8}, after {1}", address, iss::toString(transfer));
    return text("the word at {0:x8}, which no transfer should touch", address);
  });
}

void Windows::finish(Route route, uint32_t from, uint32_t to) {
  waitForAll();
  check(route.to, from, to);
}

Transfer Windows::draw(uint32_t destination, uint32_t room) {
  random::Dice &dice = b.dice;
  Transfer transfer{.tag = dice.below(64)};
  uint32_t rows = 1;
  for (auto &dimension : transfer.outer)
    rows *= dimension.count = dice.percent(30) ? 1 : dice.between(2, room >= 512 ? 5 : 3);
  transfer.rowBytes = dice.between(1, int((room - 64) / rows - 4));
  auto layOut = [&](int32_t Transfer::Dimension::*stride) {
    uint32_t first = dice.below(32), extent = transfer.rowBytes;
    for (auto &dimension : transfer.outer) {
      int32_t pitch = llvm::alignTo(extent + dice.below(3), b.target.dma.alignment);
      bool backwards = dice.percent(35) && b.target.dma.alignment == 1;
      dimension.*stride = backwards ? -pitch : pitch;
      first += backwards ? (dimension.count - 1) * pitch : 0;
      extent = dimension.count * pitch;
    }
    return first;
  };
  transfer.source = dice.below(bytes - room + 1);
  transfer.source += layOut(&Transfer::Dimension::sourceStride);
  transfer.destination = destination + layOut(&Transfer::Dimension::destinationStride);
  if (iss::destinationExtent(transfer).end > destination + room)
    transfer.outer = {};
  return transfer;
}

uint32_t Windows::filled(uint32_t address) {
  if (placed.insert(address).second)
    b.noise(address, bytes);
  return address;
}

void holdBank(Builder &b, uint32_t address, uint32_t loads) {
  b("vsetvli a2, zero, e8, m8, tu, mu; li a0, {0}; .rept {1}; vlse8.v v8, (a0), zero; .endr",
    address, loads);
}

std::function<void(Builder &)> stalled(std::function<void(Builder &)> write) {
  return [write = std::move(write)](Builder &b) {
    b.test.disturbance.stallPercent = 60;
    b.test.disturbance.extraLatency = 40;
    write(b);
  };
}

} // namespace sluice::bringup
