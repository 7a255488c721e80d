// Tag memory, and transfers by themselves.
#include "sim/bringup/Tests.h"
#include "sim/bringup/Windows.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

void descriptorRegisters(Builder &b) {
  auto checkAll = [&] {
    for (uint32_t offset = 0; offset <= dma::start3d + 4; offset += 4) {
      b.begin(text("the DMA register at {0:x}", offset));
      b("lw a2, {0}(s2)", offset);
      b.check("a2");
    }
  };
  checkAll();
  for (uint32_t flip : {0U, ~0U}) {
    for (uint32_t offset = 0; offset < dma::start1d; offset += 4)
      b.code.storeConstant(b.target.dma.base + offset, (offset + 1) * 0x9e37'79b9 ^ flip);
    b("sw s0, {0}(s2); sw s0, {1}(s2)", dma::tagCount, dma::tagWait);
    checkAll();
  }
  for (uint32_t tag = 0; tag < 64; ++tag) {
    b.begin(text("tag {0} at the start", tag));
    b("lw a2, {0}(s2); lw a3, {1}(s2); or a2, a2, a3", dma::tagCount + 4 * tag,
      dma::tagWait + 4 * tag);
    b.check("a2");
  }
}

/// Starts the last row again.
void restart(Builder &b, uint32_t tag) { b("li t6, {0}; sw t6, {1}(s2)", tag, dma::start1d); }

void tagCounts(Builder &b, Route route) {
  const Target::Dma &dma = b.target.dma;
  // The transfers repeat, and overlap each other.
  b.sanitizes = false;
  b.test.isTimed = true;
  Windows windows(b);
  uint32_t rowBytes = std::min(32 * b.target.dram.bytesPerCycle, Windows::bytes);
  bool lasts = dma.maxRowBytes >= rowBytes && dma.queueDepth >= 2;
  for (uint32_t tag = 0; tag < dma.tags; ++tag) {
    b.begin(text("the count of tag {0}", tag));
    windows.start(route, {0, 0, rowBytes, {}, tag});
    restart(b, tag);
    uint32_t other = (tag ^ 1 << tag % 6) % dma.tags;
    b("lw a2, {0}(s2); lw a3, {1}(s2); lw a4, {2}(s2); lw a5, {0}(s2)", dma::tagCount + 4 * tag,
      dma::tagCount + 4 * other, dma::tagWait + 4 * tag);
    b.expect("a2", lasts ? 2 : 0, 2);
    if (other != tag)
      b.expect("a3", 0, 0);
    b.check("a4");
    b.check("a5");
  }
  // Each takes a burst, and the first is not back before the last has started.
  uint32_t most = std::min(dma.queueDepth + dma.burstsInFlight - 2, b.target.dram.latency / 2);
  for (uint32_t count = 1; count < most; count += 1 + count / 4) {
    b.begin(text("the count of {0} transfers", count));
    windows.start(route, {0, 0, dma.alignment});
    b(".rept {0}; sw zero, {1}(s2); .endr; lw a2, {2}(s2); lw a3, {3}(s2); lw a3, {2}(s2)",
      count - 1, dma::start1d, dma::tagCount, dma::tagWait);
    b.expect("a2", count, count);
    b.check("a3");
  }
  b.begin("a tag that is used hundreds of times, and polled");
  windows.start(route, {0, 0, 4 * dma.alignment});
  b("li a0, 300; 1: sw zero, {0}(s2); addi a0, a0, -1; bnez a0, 1b\n"
    "2: lw a2, {1}(s2); bnez a2, 2b",
    dma::start1d, dma::tagCount);
}

void emptyTransfers(Builder &b) {
  Windows windows(b);
  for (Transfer empty : {Transfer{0, 0, 0},
                         {0, 0, 64, {{{0, 64, 64}}}},
                         {0, 0, 64, {{{2, 64, 64}, {0, 128, 128}}}}}) {
    if (b.target.dma.rank < 3 && empty.rowBytes)
      continue;
    b.begin("an empty transfer");
    windows.start(in, empty);
    b("lw a2, {0}(s2)", dma::tagCount);
    b.check("a2");
  }
  b.begin("counts of zero above a transfer's rank");
  b("sw zero, {0}(s2); sw zero, {1}(s2)", dma::count1, dma::count2);
  windows.start(in, {0, 256, 64});
  windows.start(in, {0, 512, 64, {{{2, 64, 64}}}});
  windows.finish(in, 0, 768);
}

/// Every offset into a beat on one side, beside every offset into a word on the other.
void alignments(Builder &b, Route route) {
  Windows windows(b);
  uint32_t beat = b.target.dram.bytesPerCycle, next = 0;
  uint32_t lengths[] = {1, 2, 3, 4, 5, beat - 1, beat, beat + 1, 2 * beat, 2 * beat + 3};
  b.begin("rows at each alignment");
  for (uint32_t far = 0; far < beat; ++far)
    for (uint32_t near = 0; near < 4; ++near) {
      uint32_t length = near == far % 4 ? beat - far : b.dice.pick(lengths);
      auto [from, to] = route.from == Memory::Dram ? std::pair(far, near) : std::pair(near, far);
      uint32_t end = llvm::alignTo(to + length + 1, std::max(beat, b.target.dma.alignment));
      if (next + end > Windows::bytes)
        windows.finish(route, 0, std::exchange(next, 0));
      windows.start(route,
                    {from + b.dice.below(Windows::bytes / beat - 4) * beat, next + to, length});
      next += end;
    }
  windows.finish(route, 0, next);
}

void edges(Builder &b, Route route) {
  Windows windows(b);
  constexpr uint32_t edge = Windows::bytes / 2;
  uint32_t beat = b.target.dram.bytesPerCycle;
  b.begin("rows that end at a 4 KiB boundary, start at one or cross one");
  for (auto [before, length] : {std::pair{1U, 1U},
                                {1, 2},
                                {0, 3},
                                {beat, beat},
                                {beat, beat + 1},
                                {beat + 3, 2 * beat},
                                {7, 6},
                                {100, 200}}) {
    uint32_t skew = b.dice.below(8);
    bool isInbound = route.from == Memory::Dram;
    windows.start(route, {edge - before - (isInbound ? 0 : skew),
                          edge - before - (isInbound ? skew : 0), length});
    uint32_t reach = llvm::alignTo(std::max(before + 8, length), 64);
    windows.finish(route, edge - reach, edge + reach);
  }
  b.begin("the last word of a long row, straight after the wait");
  windows.start(route, {0, 0, Windows::bytes});
  b("li a0, {0}; lw a2, {1}(s2); lw a2, (a0)", windows.destination(route.to) + Windows::bytes - 4,
    dma::tagWait);
  b.check("a2");
  windows.finish(route);
}

void strides(Builder &b, Route route) {
  Windows windows(b);
  b.begin("rows in two and three dimensions");
  for (uint32_t room : {256, 512}) {
    for (uint32_t at = 0; at < Windows::bytes; at += room)
      windows.start(route, windows.draw(at, room));
    windows.finish(route);
  }
  b.begin("many rows, and many planes");
  int32_t unit = b.target.dma.alignment, count = 300 / unit;
  windows.start(route, {0, 0, uint32_t(unit), {{{uint32_t(count), 3 * unit, unit}}}});
  windows.start(route, {1, 384, uint32_t(unit), {{{1, 0, 0}, {uint32_t(count), 0, 2 * unit}}}});
  windows.finish(route, 0, 1024);
}

void fullQueue(Builder &b) {
  Windows windows(b);
  b.begin("more transfers than the queue holds");
  // The first of each three has so many rows that the rest pile up behind it.
  for (uint32_t at = 0; at < Windows::bytes; at += 64)
    for (Route route : {at % 192 ? in : copy, out})
      windows.start(route, {b.dice.below(1024), at, 1 + b.dice.below(2), {{{24, 5, 2}}}, at / 64});
  windows.finish(in);
  windows.check(Memory::Dram);
}

/// A long row holds up more short ones than the engine keeps in flight, and each route follows.
void pileUps(Builder &b, Route first) {
  Windows windows(b);
  constexpr uint32_t row = 1280, pile = 320;
  for (Route second : routes) {
    b.begin(text("transfers ({0}) behind a pile of others", second.name));
    windows.start(first, {b.dice.below(512), 0, row});
    windows.start(first, {b.dice.below(1024), row, 8, {{{pile / 8, 8, 8}}}, 1});
    windows.start(second, {b.dice.below(1024), row + pile, 8, {{{pile / 8, 8, 8}}}, 2});
    windows.finish(first, row - 64, row + pile);
    windows.check(second.to, row + pile, row + 2 * pile);
  }
}

/// The counts of bytes, rows and planes reach their upper bits. Only some of the data is checked.
void largeTransfers(Builder &b) {
  const Target::Dma &dma = b.target.dma;
  constexpr uint32_t rows = 4096 + 4;
  uint32_t bytes = b.target.scratchpad.bytes, near = b.scratchpad(0), far = b.dram(bytes) - bytes;
  if (dma.maxRowBytes < bytes || dma.maxCount < rows || dma.rank < 3 || dma.alignment > 1)
    return b.skip("the target's descriptors are smaller");
  b.sanitizes = false;
  b.begin("a row as long as the scratchpad");
  b.transfer({b.noise(far, bytes), near, bytes});
  b.wait();
  for (uint32_t end = 1024; end < 2 * bytes; end *= 2)
    b.checkMemory(near + std::min(end, bytes) - 4, 4);
  for (size_t level : {0, 1}) {
    b.begin(level ? "thousands of planes" : "thousands of rows");
    Transfer transfer{b.scratchpad((level + 2) * rows) - rows, near, 1};
    transfer.outer[level] = {rows, 1, 1};
    b.transfer(transfer);
    b.wait();
    b.checkMemory(near + rows - 16, 32);
  }
}

void longRows(Builder &b) {
  constexpr uint32_t bytes = 9 * 1024;
  if (b.target.dma.maxRowBytes < bytes)
    return b.skip("the target's rows are shorter");
  uint32_t first = b.noise(b.dram(0x1000), 2 * bytes), sink = b.noise(b.dram(0x8000), bytes);
  uint32_t near = b.scratchpad(0);
  b.scratchpad(bytes);
  b.begin("rows of several whole bursts");
  for (Transfer transfer : {Transfer{first, near, bytes},
                            {near + 2, sink + 5, bytes - 9},
                            {first + bytes, near, bytes},
                            {sink + 1, near + 1, bytes - 1}}) {
    b.transfer(transfer);
    b.wait();
  }
  b.checkMemory(near, bytes);
}

/// Blocks at each power of two, reached by addresses and by strides, and the memories' last bytes.
void addressLines(Builder &b) {
  const Target &target = b.target;
  uint32_t size = std::max(8U, target.dma.alignment), near = b.scratchpad(0x600), next = near;
  b.noise(near, 0x200 + 4 * size);
  for (MemoryRegion memory : std::initializer_list<MemoryRegion>{target.dram, target.scratchpad}) {
    uint32_t base = b.noise(memory.base, size);
    for (uint32_t bit = 0x1000; bit < 2 * memory.bytes; bit *= 2) {
      uint32_t offset = std::min(bit, memory.bytes - size), far = b.noise(base + offset, size);
      auto stride = int32_t(offset), step = int32_t(size);
      b.begin(text("transfers at {0:x8}", far));
      auto run = [&](Transfer transfer, size_t level) {
        std::swap(transfer.outer[0], transfer.outer[level]);
        b.transfer(transfer);
        b.wait();
      };
      for (size_t level : {0, 1}) {
        run({base, next, size, {{{2, stride, step}}}}, level);
        b.checkMemory(next, 2 * size);
        run({next, far, size, {{{2, step, -stride}}}}, level);
        b.checkMemory(far, size);
      }
      next = near + (next - near + 2 * size) % 0x200;
    }
  }
  b.begin("the last byte of each memory");
  uint32_t unit = target.dma.alignment;
  for (MemoryRegion memory :
       std::initializer_list<MemoryRegion>{target.code, target.scratchpad, target.dram}) {
    uint32_t end = b.noise(memory.base + memory.bytes - size, size) + size;
    b.transfer({end - unit, near, unit});
    b.wait();
    if (memory.base != target.code.base)
      b.transfer({near + size, end - unit, unit});
    b.wait();
    b.checkMemory(near, size);
    b.checkMemory(end - size, size);
  }
  for (uint32_t bit = 2 * size; bit < target.code.bytes / 2 + 1; bit *= 2) {
    uint32_t far = b.noise(target.code.base + target.code.bytes - bit, size);
    b.begin(text("a transfer from {0:x8}", far));
    b.transfer({far, near, size});
    b.wait();
    b.checkMemory(near, size);
  }
}

} // namespace

void addDmaTests(Suite &suite) {
  suite.add(Stage::Tags, "registers", Block::Dma, Engine, descriptorRegisters);
  for (Route route : {in, out})
    suite.add(Stage::Tags, text("counts-{0}", route.name), Block::Dma, Engine,
              [=](Builder &b) { tagCounts(b, route); });

  auto add = [&](const std::string &name, const std::function<void(Builder &)> &write) {
    suite.addDrawn(Stage::Dma, name, Block::Dma, Engine, write);
  };
  for (Route route : routes) {
    add(text("{0}-alignments", route.name), [=](Builder &b) { alignments(b, route); });
    add(text("{0}-edges", route.name), [=](Builder &b) { edges(b, route); });
    if (route.from != Memory::Code)
      add(text("{0}-strides", route.name), [=](Builder &b) { strides(b, route); });
  }
  add("empty", emptyTransfers);
  add("long-rows", longRows);
  add("address-lines", addressLines);
  add("full-queue", fullQueue);
  // The same has just passed on a steady bus, and the AXI4 port is what takes the stalls.
  suite.addDrawn(Stage::Dma, "full-queue-stalled", Block::Memory, Engine, stalled(fullQueue));
  for (Route route : routes) {
    auto write = [=](Builder &b) { pileUps(b, route); };
    add(text("{0}-pile-ups", route.name), write);
    if (route.to == Memory::Dram)
      add(text("{0}-pile-ups-stalled", route.name), stalled(write));
  }
  suite.add(Stage::Dma, "large", Block::Dma, Engine, largeTransfers);
}

} // namespace sluice::bringup
