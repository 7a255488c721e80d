// Halts, steps and aborts that meet work under way.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"
#include "sim/verilator/ControlRegisters.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

using namespace control;

/// Each instruction comes with the cycles that it takes beyond its fetch and its issue. The device
/// counts as halted only after those.
void steps(Builder &b, std::initializer_list<std::pair<const char *, uint32_t>> instructions) {
  uint32_t first = 0, cycles = 0;
  uint32_t next = b.scenario([&] {
    first = b.code.here();
    for (auto [assembly, more] : instructions)
      b.add(assembly);
  });
  auto step = [&](uint32_t more) {
    b.hostWrites(command, Step);
    // A second step comes too soon, and does nothing.
    if (more >= 40)
      b.hostWrites(command, Step);
    b.hostIdles(2 * more + 8);
    b.hostReads(status, Running | Halted);
    b.hostReads(pc, next += 4);
    b.hostReads(counters + 8 * Cycles, cycles += 2 + more);
  };
  b.hostStarts(next, /*halted=*/true);
  while (next < first)
    step(0);
  for (auto [assembly, more] : instructions) {
    b.begin(text("a step through `{0}`", assembly));
    step(more);
  }
  b.hostWrites(command, Resume);
  b.hostSeesPass();
}

void duringDirectAccesses(Builder &b) {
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

void duringTransfers(Builder &b) {
  const Target &target = b.target;
  constexpr uint32_t bytes = 2048;
  uint32_t near = b.noise(b.scratchpad(0), 2 * bytes), far = b.noise(b.dram(0x2000), bytes);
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

} // namespace

void addHaltTests(Suite &suite) {
  suite.add(Stage::Traps, "aborts", Block::Core, Floats, [](Builder &b) {
    abortsDuring(b, "frflags a3; lw a0, (s0); rem a0, a0, s0; flw f1, 4(s0); fdiv.s f2, f1, f1; "
                    "fcvt.s.w f3, a0; fmul.s f2, f2, f3; fmv.x.w a2, f2; add a2, a2, a3");
  });
  suite.add(Stage::Hazards, "aborts", Block::Vector, Vectors, [](Builder &b) {
    abortsDuring(b, "vsetivli zero, 12, e32, m4, tu, mu; vlseg2e32.v v8, (s0); addi a0, s0, 512; "
                    "vlse32.v v0, (s0), zero; vdivu.vv v16, v8, v12; vcompress.vm v12, v16, v0; "
                    "vredsum.vs v8, v12, v16; vse32.v v8, (a0); lw a2, (a0)");
  });
  suite.add(Stage::Memory, "halts-and-aborts", Block::Control, Nothing, duringDirectAccesses);
  suite.add(Stage::Memory, "steps", Block::Core, Floats, [](Builder &b) {
    uint32_t latency = b.target.dram.latency;
    steps(b, {{"lw a0, (s0)", 1},
              {"div a0, a0, a0", 8},
              {"fadd.s f0, f0, f0", b.target.core.floatLatency - 1},
              {"lw a0, (s1)", latency + 3},
              {"sw a0, (s1)", latency + 3}});
  });
  suite.add(Stage::Dma, "aborts", Block::Dma, Engine, duringTransfers);
  suite.add(Stage::Vector, "steps", Block::Vector, Vectors, [](Builder &b) {
    steps(b, {{"vsetivli zero, 1, e32, m1, ta, ma", 0},
              {"vadd.vv v1, v2, v3", 2},
              {"vdivu.vv v1, v2, v3", 11},
              {"vse32.v v1, (s0)", 2},
              {"vle32.v v1, (s1)", b.target.dram.latency + 4}});
  });
}

} // namespace sluice::bringup
