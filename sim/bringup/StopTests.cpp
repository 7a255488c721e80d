// The ways in which a run stops, which only the host can see. Each stop is followed by another run
// with no reset.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Suite.h"
#include "sim/verilator/ControlRegisters.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

using namespace control;
using sim::Transfer;

/// Runs `assembly`, whose last instruction must stop the device.
void stops(Builder &b, const std::string &assembly, Cause cause, std::optional<uint32_t> value,
           std::optional<uint32_t> at = {}) {
  b.begin("a stop at `" + assembly + "`");
  uint32_t last = 0;
  b.hostStarts(b.scenario([&] {
    b.add(assembly);
    last = b.code.here() - 4;
    b.add("nop; nop");
  }));
  b.hostSeesFault(cause, value.value_or(last));
  b.hostReads(pc, at.value_or(last));
  b.hostReads(faultTag, 0);
  b.hostReads(result, 0);
}

void unhandledTraps(Builder &b) {
  uint32_t memory = b.scratchpad(0), below = memory - 4;
  stops(b, "ecall", EnvironmentCall, 0);
  stops(b, "ebreak", Breakpoint, {});
  for (uint32_t word : {0xaaaa'aaaaU, 0x5555'5555U})
    stops(b, text(".word {0:x}", word), IllegalInstruction, word);
  stops(b, "lw a0, 2(s0)", LoadMisaligned, memory + 2);
  stops(b, "sh a0, 1(s0)", StoreMisaligned, memory + 1);
  if (!b.target.code.contains(below) && !b.target.dram.contains(below)) {
    stops(b, "lw a0, -4(s0)", LoadFault, below);
    stops(b, "sw a0, -4(s0)", StoreFault, below);
  }
  stops(b, "jr 2(s1)", FetchMisaligned, b.dram(2));
  stops(b, "jr s0", FetchFault, memory, memory);
  for (uint32_t skew : {1, 2}) {
    b.begin("a misaligned boot address");
    b.hostStarts(b.test.entry + skew);
    b.hostSeesFault(FetchMisaligned, b.test.entry + skew);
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
  b.begin("direct accesses after a bus error");
  b.add("sw s0, 8(s1); lw a2, 8(s1); sw s0, 8(s1); lw a2, 8(s1)");
  b.check("a2");
}

/// A halt takes effect between instructions, whatever is under way.
void halts(Builder &b, const std::string &slow, Block block) {
  b.begin("halts and steps through `" + slow + "`", block);
  uint32_t first = 0, count = 0;
  b.hostStarts(b.scenario([&] {
    first = b.code.here();
    b.add(slow);
    count = (b.code.here() - first) / 4;
  }),
               /*halted=*/true);
  uint32_t entry = b.test.host.back().address, before = (first - entry) / 4;
  for (uint32_t step = 0; step < before + count; ++step) {
    b.hostWrites(command, Step);
    b.hostIdles(step < before ? 8 : 2 * b.target.dram.latency + 120);
    b.hostReads(status, Running | Halted);
    b.hostReads(pc, entry + 4 * step + 4);
  }
  b.hostWrites(command, Resume);
  b.hostSeesPass();
}

void haltsAndAborts(Builder &b) {
  halts(b, "lw a0, (s1); div a0, a0, a0; sw a0, (s1); lw a0, (s0)", Block::Core);
  uint32_t latency = b.target.dram.latency;
  b.place(b.dram(0x400), random::assemble(".rept 3; nop; .endr; ret"));
  uint32_t entry = b.scenario([&] { b.add("sw s0, 8(s1); lw a0, 8(s1); jalr 0x400(s1)"); });
  if (latency < 40)
    return;
  for (uint32_t access : {0, 1, 3}) {
    b.begin("a halt during a direct access, and a step that comes too soon", Block::Core);
    b.hostStarts(entry);
    b.hostIdles(access * (latency + 4) + 12);
    b.hostWrites(command, Halt);
    b.hostReads(status, Running);
    b.hostWrites(command, Step);
    b.hostIdles(2 * latency + 20);
    b.hostReads(status, Running | Halted);
    b.hostReads(counters + 8 * DirectAccesses, access + 1);
    b.hostWrites(command, Resume);
    b.hostSeesPass();
    b.hostReads(counters + 8 * DirectAccesses, 6);
    b.hostReads(counters + 8 * BusBeats, 6);

    b.begin("an abort during a direct access, which must drain");
    b.hostStarts(entry);
    b.hostIdles(access * (latency + 4) + 12);
    b.hostWrites(command, Abort);
    b.hostReads(status, Running | Faulted);
    b.hostWrites(command, Start);
    b.hostSeesFault(Aborted, 0);
    b.hostReads(counters + 8 * BusBeats, access + 1);
  }
}

void badDescriptor(Builder &b, const Transfer &transfer, uint32_t address) {
  b.begin(text("a bad descriptor from {0:x8} to {1:x8}", transfer.source, transfer.destination));
  uint32_t start = 0;
  b.hostStarts(b.scenario([&] {
    b.transfer(transfer);
    start = b.code.here() - 4;
    b.wait(transfer.tag);
  }));
  b.hostSeesFault(BadDescriptor, address);
  b.hostReads(pc, start);
  b.hostReads(faultTag, transfer.tag % b.target.dma.tags);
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
  b.test.disturbance.faulty = {b.dram(0x1000), 64};
  uint32_t tag = 0x2b % target.dma.tags, bad = b.dram(0x1000), beat = target.dram.bytesPerCycle;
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

    b.begin("the counters of a transfer");
    uint32_t skew = 3 & -target.dma.alignment;
    b.hostStarts(b.scenario([&] {
      b.transfer({transfer.source + skew, transfer.destination + skew, 5 * beat + 64});
      b.wait();
    }));
    b.hostSeesPass();
    b.hostReads(counters + 8 * DmaBytes, (5 * beat + 64) & -target.dma.alignment);
    if (target.dma.alignment == 1)
      b.hostReads(counters + 8 * BusBeats,
                  transfer.destination == near + bytes ? 0 : llvm::divideCeil(5 * beat + 67, beat));
    b.hostReads(counters + 8 * DirectAccesses, 0);
  }
  for (Transfer transfer : {Transfer{bad - 256, near, bytes}, {near, bad - 256, bytes}}) {
    b.begin("a bus error in a transfer");
    transfer.tag = tag = (tag ^ 63) % target.dma.tags;
    b.hostStarts(b.scenario([&] {
      b.transfer(transfer);
      b.wait(tag);
    }));
    b.hostSeesFault(TransferBusError, bad);
    b.hostReads(faultTag, tag);
  }

  b.begin("a stop just behind a short copy, which must land");
  b.hostWrites(scratchpadWindow, marker);
  b.hostStarts(b.scenario([&] {
    b.transfer({near, near + 128, std::max(4U, target.dma.alignment)});
    b.add("nop; ecall");
  }));
  b.hostSeesFault(EnvironmentCall, 0);
  b.hostReads(scratchpadWindow + 128, marker);

  b.begin("the cycles spent waiting for a tag");
  // From the start to the end of the wait, less its four instructions.
  b.hostStarts(b.scenario([&] {
    b.transfer({far, near, std::max(beat, target.dma.alignment)});
    b("lw zero, {0}(s2); lw zero, {1}(s2); lw zero, {2}(s2)", dma::tagCount, dma::tagWait + 4,
      dma::tagWait);
  }));
  b.hostSeesPass();
  if (target.dma.tags > 1)
    b.hostReads(counters + 8 * TagStalls,
                target.dram.latency + 6 + llvm::divideCeil(target.dma.alignment, beat) - 4);

  b.begin("aborts during transfers, which must leave a working engine");
  uint32_t sink = b.noise(b.dram(0x3000), bytes);
  auto traffic = [&] {
    b.transfer({far, near, 64, {{{8, 64, 64}}}});
    b.transfer({near + bytes, sink, 8, {{{50, 8, 16}}}, 1});
    b.transfer({target.code.base + 256, near + 1024, 128, {}, 2});
    b.transfer({near + bytes, near + 1536, 256, {}, 3});
    for (uint32_t each = 0; each < 4; ++each)
      b.wait(each);
  };
  uint32_t entry = b.scenario([&] {
    traffic();
    b.add("j .");
  });
  for (uint32_t delay = 16; delay < 3 * target.dram.latency; delay += 1 + target.dram.latency / 4) {
    b.hostStarts(entry);
    b.hostIdles(delay);
    b.hostWrites(command, Abort);
    b.hostSeesFault(Aborted, 0);
  }
  for (uint32_t offset : {dma::source, dma::count1, dma::tagCount + 4}) {
    b("lw a2, {0}(s2)", offset);
    b.check("a2");
  }
  b.transfer({b.noise(b.dram(0x4000), 256), near, 256});
  b.wait();
  b.checkMemory(near, 256);
}

/// An abort at any moment of `work` leaves nothing behind that the next run could notice.
void abortsDuring(Builder &b, const char *work) {
  b.noise(b.scratchpad(0), 1024);
  b.begin(text("a run after an abort during `{0}`", work));
  uint32_t entry = b.scenario([&] { b("1: {0}; j 1b", work); });
  for (uint32_t delay = 0; delay < 48; delay += 1 + delay / 8) {
    b.hostStarts(entry);
    b.hostIdles(delay);
    b.hostWrites(command, Abort);
    b.hostSeesFault(Aborted, 0);
    b.hostStarts(b.test.entry);
    b.hostSeesPass();
  }
  b.add(work);
  b.check("a2");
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
  if (!target.code.contains(end) && !target.dram.contains(end)) {
    vector(text("li a0, {0:x}; vle32.v v1, (a0)", end - 8), VectorAddress, end);
    vector(text("li a0, {0:x}; vle32ff.v v1, (a0)", end), VectorAddress, end);
  }
  b.test.disturbance.faulty = {b.dram(0x600), 64};
  vector("addi a0, s1, 0x5fc; vle32.v v1, (a0)", AccessBusError, b.dram(0x600));
  halts(b, "vsetivli zero, 2, e32, m1, ta, ma; vdivu.vv v1, v2, v3; vle32.v v1, (s1)",
        Block::Vector);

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

  b.begin("the vector unit's counters");
  uint32_t lanes = target.vector.datapathBits / 32;
  b.hostStarts(b.scenario([&] {
    b("li a0, {0}; vsetvli zero, a0, e32, m8, ta, ma; vadd.vv v0, v8, v16; vdivu.vv v0, v8, v16\n"
      "li a1, {1}; vlse32.v v24, (s0), a1; vle32.v v24, (s0)",
      2 * lanes, 4 * target.scratchpad.banks);
  }));
  b.hostSeesPass();
  b.hostReads(counters + 8 * VectorArithmetic, 2 + 2 * 8);
  b.hostReads(counters + 8 * VectorMemory, 2 * lanes + 2);
  b.hostReads(counters + 8 * BankConflicts, 2 * lanes - 2);
  b.begin("the count of the core's bank conflicts", Block::Memory);
  b.hostStarts(b.scenario([&] {
    b.add("vsetvli a0, zero, e8, m8, ta, ma; vlse8.v v8, (s0), zero; nop; nop; lw a0, (s0)");
  }));
  b.hostSeesPass();
  b.hostReads(counters + 8 * BankConflicts, 4);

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
  suite.add(Stage::Traps, "stops", Block::Core, NoMore, unhandledTraps);
  suite.add(Stage::Traps, "aborts", Block::Core, Floats, [](Builder &b) {
    abortsDuring(b, "frflags a3; lw a0, (s0); rem a0, a0, s0; flw f1, 4(s0); fdiv.s f2, f1, f1; "
                    "fcvt.s.w f3, a0; fmul.s f2, f2, f3; fmv.x.w a2, f2; add a2, a2, a3");
  });
  suite.add(Stage::Hazards, "aborts", Block::Vector, Vectors, [](Builder &b) {
    abortsDuring(b, "vsetivli zero, 12, e32, m4, tu, mu; vlseg2e32.v v8, (s0); addi a0, s0, 512; "
                    "vlse32.v v0, (s0), zero; vdivu.vv v16, v8, v12; vcompress.vm v12, v16, v0; "
                    "vredsum.vs v8, v12, v16; vse32.v v8, (a0); lw a2, (a0)");
  });
  suite.add(Stage::Memory, "bus-errors", Block::Memory, Nothing, directBusErrors);
  suite.add(Stage::Memory, "halts-and-aborts", Block::Control, Nothing, haltsAndAborts);
  suite.add(Stage::Dma, "bad-descriptors", Block::Dma, Engine, badDescriptors);
  suite.add(Stage::Dma, "stops", Block::Dma, Engine, transferStops);
  suite.add(Stage::Vector, "stops", Block::Vector, Vectors, vectorStops);
}

} // namespace sluice::bringup
