// The ways in which a program stops the device, which only the host can see. Each stop is followed
// by another run with no reset.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"
#include "sim/verilator/ControlRegisters.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

using namespace control;
using sim::Transfer;

struct Stop {
  Cause cause;
  std::optional<uint32_t> value; ///< The instruction's address, if none.
  std::optional<uint32_t> pc;    ///< Likewise.
  uint32_t tag = 0;
};

/// Runs `words`, whose last must stop the device. That one runs in its place, and with `usesDram`
/// also from both ends of DRAM, so that each bit of its address is recorded both ways.
void stops(Builder &b, llvm::ArrayRef<uint32_t> words, Stop stop, bool usesDram = true) {
  uint32_t loop = random::assemble("j .")[0];
  const uint32_t sites[] = {0, b.dram(4), b.dram(b.target.dram.bytes - 8)};
  for (uint32_t site : llvm::ArrayRef(sites).take_front(usesDram ? 3 : 1)) {
    b.hostStarts(b.scenario([&] {
      if (site) {
        b.code.storeConstant(site, words.back());
        b.code.storeConstant(site + 4, loop);
        b("li t0, {0}; fence.i", site);
        b.add(words.drop_back());
        b.add("jr t0");
      } else {
        b.add(words);
        site = b.code.here() - 4;
        b.code.emit(loop);
      }
    }));
    b.hostSeesFault(stop.cause, stop.value.value_or(site));
    b.hostReads(pc, stop.pc.value_or(site));
    b.hostReads(faultTag, stop.tag);
    b.hostReads(result, 0);
  }
}

void stops(Builder &b, const std::string &assembly, Cause cause, std::optional<uint32_t> value,
           std::optional<uint32_t> at = {}, bool usesDram = true) {
  b.begin("a stop at `" + assembly + "`");
  stops(b, random::assemble(assembly), {cause, value, at}, usesDram);
}

/// Between them, these have each bit set and clear.
std::vector<uint32_t> wildAddresses(const Target &target) {
  std::vector<uint32_t> addresses;
  for (uint32_t address : {0x5555'5555U, 0xaaaa'aaaaU})
    if (!target.code.contains(address) && !target.scratchpad.contains(address) &&
        !target.dram.contains(address) && address - target.dma.base >= dma::windowBytes)
      addresses.push_back(address);
  return addresses;
}

void unhandledTraps(Builder &b, bool usesDram) {
  auto traps = [&](const std::string &assembly, Cause cause, std::optional<uint32_t> value,
                   std::optional<uint32_t> at = {}) {
    stops(b, assembly, cause, value, at, usesDram);
  };
  uint32_t memory = b.scratchpad(0);
  traps("ecall", EnvironmentCall, 0);
  traps("ebreak", Breakpoint, {});
  // The last three are vector instructions, which no type allows at the start.
  for (uint32_t word : {0xaaaa'aaaaU, 0x5555'5555U, 0xffff'efd7U, 0x1057U, 0x27U})
    traps(text(".word {0:x}", word), IllegalInstruction, word);
  traps("lw a0, 2(s0)", LoadMisaligned, memory + 2);
  traps("sh a0, 1(s0)", StoreMisaligned, memory + 1);
  traps("jr s0", FetchFault, memory, memory);
  for (uint32_t address : wildAddresses(b.target)) {
    auto at = [](uint32_t wild, const char *use) { return text("li a0, {0:x}; {1}", wild, use); };
    uint32_t word = address & ~3U;
    traps(at(address, "lw a0, (a0)"), LoadMisaligned, address);
    traps(at(address, "lb a0, (a0)"), LoadFault, address);
    traps(at(address, "sb a0, (a0)"), StoreFault, address);
    traps(at(word + 2, "jr a0"), FetchMisaligned, word + 2);
    traps(at(word, "jr a0"), FetchFault, word, word);
  }
}

void starts(Builder &b) {
  for (uint32_t boot : {b.test.entry + 1, b.dram(2), 0x5555'5555U, 0xaaaa'aaaaU}) {
    b.begin("a misaligned boot address");
    b.hostStarts(boot);
    b.hostSeesFault(FetchMisaligned, boot);
    b.hostReads(pc, boot);
    b.hostReads(counters + 8 * BusBeats, 0);
  }
  b.begin("the status registers after an earlier run");
  b.hostStarts(b.scenario([&] {
    b.add("li a0, -1; csrw mscratch, a0; csrw mepc, a0; csrw mcause, a0; csrw mtval, a0\n"
          "csrw mtvec, a0; li a0, 0x88; csrw mstatus, a0");
  }));
  b.hostSeesPass();
  for (const char *name : {"mscratch", "mepc", "mcause", "mtval", "mtvec"}) {
    b("csrr a2, {0}", name);
    b.check("a2");
  }
  b.add("csrr a2, mstatus; andi a2, a2, 0x88");
  b.check("a2");
}

void directBusErrors(Builder &b) {
  uint32_t bad = b.dram(0x604);
  b.test.disturbance.faulty = {bad - 4, 64};
  stops(b, "lw a0, 0x5fc(s1); lw a0, 0x604(s1)", AccessBusError, bad);
  stops(b, "sw s0, 0x5fc(s1); sw s0, 0x604(s1)", AccessBusError, bad);
  stops(b, "jr 0x604(s1)", AccessBusError, bad, bad);
  for (const char *access : {"lw", "sw"}) {
    b.begin("a host that waits for a memory while a direct access fails");
    uint32_t entry = b.scenario([&] { b("{0} s0, 0x604(s1)", access); });
    for (auto kind : {HostStep::Write, HostStep::Read}) {
      b.hostStarts(entry);
      b.hostIdles(16);
      b.host(kind, scratchpadWindow, bad, kind == HostStep::Write ? 15 : ~0U);
      b.hostSeesFault(AccessBusError, bad);
      b.hostReads(counters + 8 * BusBeats, 1);
    }
  }
  b.begin("direct accesses after a bus error");
  b.add("sw s0, 8(s1); lw a2, 8(s1); sw s0, 8(s1); lw a2, 8(s1)");
  b.check("a2");
}

void badDescriptor(Builder &b, const Transfer &transfer, uint32_t address) {
  b.begin(text("a bad descriptor from {0:x8} to {1:x8}", transfer.source, transfer.destination));
  random::Assembler program = std::exchange(b.code, random::Assembler(0));
  b.transfer(transfer);
  random::Assembler start = std::exchange(b.code, std::move(program));
  stops(b, start.contents(), {BadDescriptor, address, {}, transfer.tag % b.target.dma.tags});
}

void badDescriptors(Builder &b) {
  const Target &target = b.target;
  const Target::Dma &dma = target.dma;
  uint32_t near = b.scratchpad(0), far = b.dram(0), unit = dma.alignment;
  bool isUnlimited = dma.maxStride == Target::Dma::unlimited;
  auto endOf = [&](MemoryRegion memory) { return memory.base + memory.bytes - unit; };
  for (MemoryRegion memory :
       std::initializer_list<MemoryRegion>{target.scratchpad, target.code, target.dram})
    if (uint32_t last = endOf(memory); 2 * unit <= dma.maxRowBytes) {
      badDescriptor(b, {last, near, 2 * unit, {}, 21}, last);
      badDescriptor(b, {near, last, 2 * unit, {}, 42}, last);
    }
  badDescriptor(b, {far, far + 64, unit, {}, 63}, far + 64);
  badDescriptor(b, {near, target.code.base + 4096 - 64, unit}, target.code.base + 4096 - 64);
  badDescriptor(b, {dma.base, near, unit}, dma.base);
  for (uint32_t wild : wildAddresses(target)) {
    badDescriptor(b, {wild, near, unit}, wild & -unit);
    badDescriptor(b, {near, wild, unit}, wild & -unit);
  }
  badDescriptor(b, {near, dma.base, unit}, dma.base);
  if (dma.rank > 1 && dma.maxCount > 1 && isUnlimited) {
    badDescriptor(b, {far, near, 64, {{{2, 64, -64}}}}, near - 64);
    badDescriptor(b, {near, near + 64, 64, {{{2, int32_t(target.code.base - near), 64}}}},
                  target.code.base);
    badDescriptor(b, {near, near + 64, 64, {{{2, 0, int32_t(far - near)}}}}, far + 64);
  }
  for (uint32_t bit = std::bit_ceil(target.scratchpad.bytes);
       bit && dma.maxRowBytes == Target::Dma::unlimited; bit *= 2) {
    b.begin(text("a row of {0} bytes", bit + unit));
    b.hostStarts(b.scenario([&] {
      b.code.startTransfer(target, {near, far, bit + unit}, 1);
      b.wait();
    }));
    b.hostSeesFault(BadDescriptor, near);
  }
  // A count that lost its upper bits would end with the first row, which is good.
  for (uint32_t level = 0; level + 1 < dma.rank && isUnlimited; ++level)
    for (uint32_t bit = 2; bit < 1U << 31; bit *= 2) {
      Transfer transfer{near, near + 64, 64, {}, std::countr_zero(bit) * 2 + level};
      transfer.outer[level] = {bit + 1, -64, 0};
      if (bit < dma.maxCount)
        badDescriptor(b, transfer, near - 64);
    }
  auto refused = [&](uint32_t tag, unsigned rank) {
    b.begin(text("a start of rank {0} with the tag {1}", rank, tag));
    uint32_t start = 0;
    b.hostStarts(b.scenario([&] {
      b.code.startTransfer(target, {far, near, unit, {}, tag}, rank);
      start = b.code.here() - 4;
    }));
    b.hostSeesFault(BadDescriptor, dma.base + dma::start1d + 4 * (rank - 1));
    b.hostReads(pc, start);
    b.hostReads(faultTag, tag % 64);
    b.hostReads(counters + 8 * DmaBytes, 0);
  };
  for (uint32_t tag : {dma.tags, 64U + 21, 1U << 31 | 42})
    refused(tag, 1);
  if (dma.rank < 3)
    refused(0, dma.rank + 1);
}

void transferStops(Builder &b) {
  const Target &target = b.target;
  constexpr uint32_t bytes = 2048;
  uint32_t near = b.noise(b.scratchpad(0), 2 * bytes), far = b.noise(b.dram(0x2000), bytes);
  if (target.dma.maxRowBytes < bytes)
    return b.skip("the target's rows are shorter");
  constexpr uint32_t marker = 0x5eed'c0de;
  b.place(far + bytes - 4, {marker});
  uint32_t tag = 0x2b % target.dma.tags;
  for (Transfer transfer :
       {Transfer{far, near, bytes}, {near, far, bytes}, {near, near + bytes, bytes}}) {
    b.begin("a program that ends with a transfer in flight");
    transfer.tag = tag = (tag ^ 63) % target.dma.tags;
    b.hostWrites(scratchpadWindow + bytes - 4, tag);
    b.hostStarts(b.scenario([&] { b.transfer(transfer); }));
    b.hostSeesFault(TransferInFlight, 0);
    b.hostReads(faultTag, tag);
    b.hostReads(pc, b.code.here() - 4);
    b.hostReads(counters + 8 * DmaBytes, bytes);
    // Its one burst has begun, so it must land.
    if (transfer.destination != far)
      b.hostReads(scratchpadWindow + transfer.destination - near + bytes - 4,
                  transfer.source == far ? marker : tag);
  }

  // The engine begins a row in each cycle until the stop, and finishes those.
  uint32_t unit = std::max(4U, target.dma.alignment);
  for (uint32_t rows = 1; rows < 4 && target.dma.rank > 1 && target.dma.maxCount >= 8; ++rows) {
    b.begin("a stop just behind the start of a copy");
    uint32_t last = scratchpadWindow + 1024 + (rows - 1) * unit;
    b.hostWrites(scratchpadWindow, marker + rows);
    b.hostStarts(b.scenario([&] {
      b.transfer({near, near + 1024, unit, {{{8, 0, int32_t(unit)}}}});
      b(".rept {0}; nop; .endr; ecall", rows - 1);
    }));
    b.hostSeesFault(EnvironmentCall, 0);
    b.hostReads(last, marker + rows);
    b.hostReads(counters + 8 * DmaBytes, rows * unit);
  }
}

/// `bad` is the start of a page of DRAM.
void transferBusErrors(Builder &b, uint32_t bad) {
  constexpr uint32_t bytes = 2048;
  if (b.target.dma.maxRowBytes < bytes)
    return b.skip("the target's rows are shorter");
  uint32_t near = b.scratchpad(bytes) - bytes, tag = 0x2b;
  b.test.disturbance.faulty = {bad, 64};
  for (Transfer transfer : {Transfer{bad - 256, near, bytes}, {near, bad - 256, bytes}}) {
    b.begin("a bus error in a transfer");
    transfer.tag = tag ^= 63;
    b.hostStarts(b.scenario([&] {
      b.transfer(transfer);
      b.wait(tag);
    }));
    b.hostSeesFault(TransferBusError, bad);
    b.hostReads(faultTag, tag % b.target.dma.tags);
  }
}

/// The answer to the access comes while the transfer's beats or responses do.
void busErrorsBesideTransfers(Builder &b) {
  uint32_t near = b.scratchpad(0x3fff) - 0x3fff, far = b.dram(0x4000) - 0x3000, bad = b.dram(0x600);
  b.test.disturbance.faulty = {bad, 64};
  for (Transfer transfer :
       {Transfer{far, near, 64, {{{128, 64, 64}}}}, {near, far, 4, {{{256, 4, 4}}}}})
    for (const char *access : {"sw", "lw"})
      for (uint32_t delay : {0, 8}) {
        b.begin(text("a failing `{0}` beside a transfer", access));
        b.hostStarts(b.scenario([&] {
          b.transfer(transfer);
          b(".rept {0}; nop; .endr; {1} s0, 0x600(s1)", delay, access);
          b.wait();
        }));
        b.hostSeesFault(AccessBusError, bad);
      }
}

void vectorStops(Builder &b) {
  const Target &target = b.target;
  uint32_t near = b.scratchpad(0), end = near + target.scratchpad.bytes;
  auto vector = [&](const std::string &assembly, Cause cause, uint32_t value) {
    stops(b, "vsetivli zero, 4, e32, m1, ta, ma; " + assembly, cause, value);
  };
  vector("addi a0, s0, 2; vse32.v v1, (a0)", VectorAddress, near + 2);
  vector("addi a0, s0, 1; vle32.v v1, (a0)", VectorAddress, near + 1);
  vector("li a1, 3; vlse16.v v1, (s0), a1", VectorAddress, near + 3);
  vector("addi a0, s1, 2; vle32.v v1, (a0)", VectorAddress, b.dram(2));
  vector("vle32.v v1, (s2)", VectorAddress, target.dma.base);
  for (uint32_t wild : wildAddresses(target))
    vector(text("li a0, {0:x}; vle8.v v1, (a0)", wild), VectorAddress, wild);
  if (!target.code.contains(end) && !target.dram.contains(end)) {
    vector(text("li a0, {0:x}; vlse8.v v1, (a0), zero", end), VectorAddress, end);
    vector(text("li a0, {0:x}; vle8ff.v v1, (a0)", end), VectorAddress, end);
    vector(text("li a0, {0:x}; vle32.v v1, (a0)", end - 8), VectorAddress, end);
    vector(text("li a0, {0:x}; vle32ff.v v1, (a0)", end), VectorAddress, end);
  }
  b.test.disturbance.faulty = {b.dram(0x600), 64};
  vector("addi a0, s1, 0x5fc; vle32.v v1, (a0)", AccessBusError, b.dram(0x600));

  for (const char *ending : {"", "ebreak"}) {
    b.begin("a run that ends behind queued vector work", Block::Core);
    b.hostWrites(scratchpadWindow, 0);
    b.hostStarts(b.scenario([&] {
      b("vsetivli zero, 1, e32, m1, ta, ma; vmv.v.i v1, 9; vmv.v.i v2, 1\n"
        ".rept 4; vdivu.vv v1, v1, v2; .endr; vse32.v v1, (s0); {0}",
        ending);
    }));
    b.hostAwaits();
    b.hostReads(scratchpadWindow, 9);
  }

  b.begin("the vector state after an earlier run", Block::Core);
  b.hostStarts(b.scenario([&] {
    b.add("vsetivli zero, 3, e8, m2, ta, ma; csrwi vcsr, 7; csrwi vstart, 1; csrw mstatus, zero");
  }));
  b.hostSeesPass();
  for (const char *name : {"vl", "vtype", "vcsr", "vstart"}) {
    b("csrr a2, {0}", name);
    b.check("a2");
  }
}

} // namespace

void addStopTests(Suite &suite) {
  suite.add(Stage::Traps, "stops", Block::Core, NoMore,
            [](Builder &b) { unhandledTraps(b, /*usesDram=*/false); });
  suite.add(Stage::Traps, "starts", Block::Core, NoMore, starts);
  suite.add(Stage::Memory, "bus-errors", Block::Memory, Nothing, directBusErrors);
  suite.add(Stage::Memory, "stops-in-dram", Block::Core, NoMore,
            [](Builder &b) { unhandledTraps(b, /*usesDram=*/true); });
  suite.add(Stage::Dma, "bad-descriptors", Block::Dma, Engine, badDescriptors);
  suite.add(Stage::Dma, "stops", Block::Dma, Engine, transferStops);
  suite.add(Stage::Dma, "bus-errors-low", Block::Dma, Engine,
            [](Builder &b) { transferBusErrors(b, b.dram(0x1000)); });
  suite.add(Stage::Dma, "bus-errors-high", Block::Dma, Engine,
            [](Builder &b) { transferBusErrors(b, b.dram(b.target.dram.bytes - 0x2000)); });
  suite.add(Stage::Races, "bus-errors", Block::Memory, Engine, busErrorsBesideTransfers);
  suite.add(Stage::Vector, "stops", Block::Vector, Vectors, vectorStops);
}

} // namespace sluice::bringup
