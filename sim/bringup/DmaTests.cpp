// Tag memory, transfers by themselves, and transfers that race with the core and the vector unit.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Suite.h"
#include "sim/iss/Transfers.h"
#include "target/DmaRegisters.h"

#include <set>

namespace sluice::bringup {
namespace {

using sim::Transfer;

enum class Memory { Dram, Scratchpad, Code };
struct Route {
  const char *name;
  Memory from, to;
};
constexpr Route in{"in", Memory::Dram, Memory::Scratchpad};
constexpr Route out{"out", Memory::Scratchpad, Memory::Dram};
constexpr Route copy{"copy", Memory::Scratchpad, Memory::Scratchpad};
constexpr Route codeIn{"code-in", Memory::Code, Memory::Scratchpad};
constexpr Route codeOut{"code-out", Memory::Code, Memory::Dram};

/// A source and a destination in each memory. Those in DRAM and the scratchpad have a 4 KiB
/// boundary in their middles.
class Windows {
public:
  static constexpr uint32_t bytes = 2048;

  explicit Windows(Builder &b) : b(b) { b.scratchpad(0x3fff); }

  uint32_t source(Memory memory) {
    return filled(memory == Memory::Code   ? b.target.code.base + b.target.code.bytes - bytes
                  : memory == Memory::Dram ? b.dram(0x0c00)
                                           : b.scratchpad(0x0c00));
  }
  uint32_t destination(Memory memory) {
    return filled(memory == Memory::Dram ? b.dram(0x1c00) : b.scratchpad(0x1c00));
  }

  /// Starts a transfer between offsets into the windows.
  void start(Route route, Transfer transfer) {
    transfer.source += source(route.from);
    transfer.destination += destination(route.to);
    b.transfer(transfer);
    started.push_back(transfer);
    tags.insert(transfer.tag);
  }

  void waitForAll() {
    for (uint32_t tag : std::exchange(tags, {}))
      b.wait(tag);
  }

  /// Of a window whose transfers have finished. DRAM comes in by a transfer.
  void check(Memory memory, uint32_t from = 0, uint32_t to = bytes) {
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

  void finish(Route route, uint32_t from = 0, uint32_t to = bytes) {
    waitForAll();
    check(route.to, from, to);
  }

  /// Rows in either direction that stay apart within `room` bytes from `destination`.
  Transfer draw(uint32_t destination, uint32_t room) {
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

private:
  uint32_t filled(uint32_t address) {
    if (placed.insert(address).second)
      b.noise(address, bytes);
    return address;
  }

  Builder &b;
  std::set<uint32_t> placed, tags;
  std::vector<Transfer> started;
};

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

/// Rounds of transfers on all routes at once. `work` keeps the core or the vector unit busy on the
/// words from `a0`, and leaves its results in the 512 bytes from `a1`.
void race(Builder &b, Memory busy, const std::function<void()> &work) {
  Windows windows(b);
  uint32_t own = b.noise(b.scratchpad(0x3000), 0x1000);
  uint32_t read = busy == Memory::Scratchpad ? own : windows.source(busy);
  for (int round = 0; round < 4; ++round) {
    b.begin("transfers beside other work");
    for (uint32_t at = 0; at < Windows::bytes; at += 512) {
      bool usesCode = busy == Memory::Code && at % 1024;
      for (Route route : {usesCode                 ? codeIn
                          : (at / 512 + round) % 2 ? copy
                                                   : in,
                          usesCode ? codeOut : out}) {
        Transfer transfer = windows.draw(at, 512);
        if (round % 2)
          transfer = {transfer.source % 1024, at + b.dice.below(8), 500, {}, transfer.tag};
        windows.start(route, transfer);
      }
      b("li a0, {0}; li a1, {1}", read, own + 0xe00);
      work();
    }
    windows.waitForAll();
    b.begin("work beside transfers", Block::Memory);
    b.checkMemory(own + 0xe00, 512);
    b.begin("transfers beside other work");
    windows.check(Memory::Scratchpad);
    windows.check(Memory::Dram);
  }
}

void scalarRace(Builder &b, Memory busy) {
  race(b, busy, [&] {
    b("li a2, {0}; 1: lw a3, (a0); lw a4, (a1); lw a5, 4(a0); add a4, a4, a3; sw a4, (a1)\n"
      "sb a5, 9(a1); {1}; addi a0, a0, 12; addi a1, a1, 4; addi a2, a2, -1; bnez a2, 1b",
      busy == Memory::Dram ? 2 : 24,
      busy == Memory::Dram ? "sw a4, 64(s1); lw a4, 64(s1); sw a4, 256(a1)" : "");
  });
}

void vectorRace(Builder &b, Memory busy) {
  uint32_t bankRow = 4 * b.target.scratchpad.banks;
  race(b, busy, [&] {
    uint32_t stride = b.dice.oneOf({0, 4, 4, 12, bankRow / 2, bankRow});
    uint32_t length = std::min(busy == Memory::Dram ? 2U : 32U, 2048 / std::max(stride, 4U));
    b("li a2, {0}; vsetvli zero, a2, e32, m8, tu, mu; li a3, {1}; addi a0, a0, {2}; li a2, {3}\n"
      "1: vlse32.v v8, (a0), a3; vle32.v v16, (a1); vlse32.v v24, (a0), a3; lw a4, (a0)\n"
      "lw a5, 400(a1); add a5, a5, a4; sw a5, 400(a1); vadd.vv v16, v16, v8\n"
      "vadd.vv v16, v16, v24; vse32.v v16, (a1); addi a2, a2, -1; bnez a2, 1b",
      length, stride, stride < 16 ? 4 * b.dice.below(64) : 0, busy == Memory::Dram ? 1 : 4);
  });
}

/// A direct access in each of the first cycles of a transfer, on the channels that it uses.
void directMeetings(Builder &b) {
  Windows windows(b);
  uint32_t own = b.noise(b.dram(0x100), 64);
  for (Route route : {out, codeOut, in}) {
    b.begin(text("a direct access as a transfer starts ({0})", route.name));
    for (uint32_t delay = 0; delay < 8; ++delay) {
      b("li a0, {0}; li a2, {1}", own + 8 * delay, b.dice.word());
      windows.start(route, {b.dice.below(1024), 256 * delay, 40, {{{delay % 2 ? 5U : 1, 48, 48}}}});
      b(".rept {0}; nop; .endr; {1} a2, (a0)", delay, route.to == Memory::Dram ? "sw" : "lw");
      b.add("lw a3, (a0); add a2, a2, a3");
      b.check("a2");
    }
    windows.finish(route);
  }
}

/// A ring fills, and each transfer's last word is looked at as soon as its wait ends.
void heldBanks(Builder &b) {
  Windows windows(b);
  uint32_t own = b.noise(b.scratchpad(0x3000), 0x1000), banks = b.target.scratchpad.banks;
  for (int round = 0; round < 18; ++round) {
    Route route = std::array{in, copy, out}[round % 3];
    uint32_t length = 64 * b.dice.between(1, 10), at = round / 3 % 3 * 640;
    uint32_t last = windows.destination(route.to) + at + length - 4;
    b.begin("a transfer whose banks the vector unit holds");
    windows.start(route, {b.dice.below(1024), at, length});
    b("vsetvli a2, zero, e8, m8, tu, mu; li a0, {0}; li a1, {1}; li a3, {2}\n"
      ".rept 3; vlse8.v v8, (a0), a3; .endr; lw a2, {3}(s2); lw a2, (a1)",
      own + 4 * (b.dice.percent(50) ? last / 4 % banks : b.dice.below(banks)), last,
      b.target.vector.registerBits <= 1024 ? b.dice.oneOf({0, 0, 1}) : 0, dma::tagWait);
    b.check("a2");
    windows.finish(route, at, at + length);
  }
}

std::function<void(Builder &)> stalled(std::function<void(Builder &)> write) {
  return [write = std::move(write)](Builder &b) {
    b.test.disturbance.stallPercent = 60;
    b.test.disturbance.extraLatency = 40;
    write(b);
  };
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
  for (Route route : {in, out, copy, codeIn, codeOut}) {
    add(text("{0}-alignments", route.name), [=](Builder &b) { alignments(b, route); });
    add(text("{0}-edges", route.name), [=](Builder &b) { edges(b, route); });
    if (route.from != Memory::Code)
      add(text("{0}-strides", route.name), [=](Builder &b) { strides(b, route); });
  }
  add("empty", emptyTransfers);
  add("long-rows", longRows);
  add("address-lines", addressLines);
  add("full-queue", fullQueue);
  add("full-queue-stalled", stalled(fullQueue));
  for (auto [name, busy] : {std::pair{"scratchpad", Memory::Scratchpad},
                            {"code", Memory::Code},
                            {"dram", Memory::Dram}}) {
    auto scalar = [=](Builder &b) { scalarRace(b, busy); };
    Block block = busy == Memory::Scratchpad ? Block::Dma : Block::Memory;
    suite.addDrawn(Stage::Races, text("core-in-{0}", name), block, Engine, scalar);
    suite.addDrawn(Stage::Races, text("vector-in-{0}", name), block, Engine | Vectors,
                   [=](Builder &b) { vectorRace(b, busy); });
    if (busy == Memory::Dram)
      suite.addDrawn(Stage::Races, "core-in-dram-stalled", block, Engine, stalled(scalar));
  }
  suite.addDrawn(Stage::Races, "direct-meetings", Block::Memory, Engine, directMeetings);
  suite.addDrawn(Stage::Races, "direct-meetings-stalled", Block::Memory, Engine,
                 stalled(directMeetings));
  suite.addDrawn(Stage::Races, "held-banks", Block::Dma, Engine | Vectors, heldBanks);
}

} // namespace sluice::bringup
