// The timing of the core, of its direct accesses and of its share of the banks.
#include "sim/bringup/Samples.h"
#include "sim/bringup/Stopwatch.h"
#include "sim/bringup/Tests.h"

namespace sluice::bringup {
namespace {

void core(Builder &b) {
  Stopwatch watch(b);
  b.add("auipc a2, 0");
  for (auto [body, cycles] : {std::pair{"add a0, a0, a1", 1},
                              {"mul a0, a0, a1", 1},
                              {"div a0, a0, a1", 9},
                              {"lw a0, (s0); lui a1, 0x52; addi a1, a2, 10; sw a2, 10*4(s0)", 4},
                              {"lw a0, (s0); add a1, a0, a0", 3},
                              {"lw a0, (a2); add a1, a0, a0", 3},
                              {"lw a0, (s0); csrwi mscratch, 10", 2},
                              {"lw zero, (s0); nop; fence", 3},
                              {"beq a0, a0, .+4", 2},
                              {"bne a0, a0, .+4", 1}})
    watch.steady(body, cycles);
  if (!b.target.core.hasFloats)
    return;
  uint32_t latency = b.target.core.floatLatency;
  watch.steady("fmadd.s f0, f1, f2, f0", latency);
  b("srli a7, a7, {0}", std::countr_zero(Stopwatch::repeats));
  watch.report("core.float_latency", latency);
  watch.steady("fadd.s f1, f1, f9; fmul.s f2, f2, f9; fadd.s f3, f3, f9; fmul.s f4, f4, f9",
               std::max(latency, 4U));
  watch.steady("fdiv.s f0, f0, f1", latency + 7);
  watch.steady("fsqrt.s f1, f2; fsqrt.s f0, f2", 16);
  watch.steady("fmv.s f1, f2; fmv.x.w a0, f1; fmv.w.x f2, a0", 3);
  watch.issue("fdiv.s f0, f0, f1", "csrr a0, frm; fmv.x.w a0, f2", 2, 2);
}

void directAccesses(Builder &b) {
  Stopwatch watch(b);
  uint32_t latency = b.target.dram.latency;
  watch.exactly("", "lw zero, (s1)", latency + 3);
  watch.report("dram.latency, with the port's own cycles", latency);
  watch.exactly("", "sw zero, (s1)", latency + 4);
  b.place(b.dram(0x400), random::assemble("nop; nop; ret"));
  watch.exactly("", "jalr 0x400(s1)", 2 + 3 * (latency + 4));
}

/// The vector unit keeps registers busy for longest. The core waits only for those that it uses.
void besideBusyRegisters(Builder &b) {
  if (b.target.vector.queueDepth < 7)
    return b.skip("the vector queue is too short");
  Stopwatch watch(b);
  b.add("li a1, 4; mv a3, s0");
  const char *slow = "vsetvli t0, zero, e32, m8, ta, ma; vdivu.vv v24, v24, v24";
  for (auto [assembly, cycles] : samples)
    watch.exactly(
        text("{0}; .irp n, 1, 2, 4, 8, 16; vmv.x.s x\\n, v24; .endr; vfmv.f.s f0, v24", slow),
        assembly, cycles);
  // The handler is the instruction behind the trap.
  watch.exactly(text("{0}; auipc t0, 0; addi t0, t0, 20; csrw mtvec, t0", slow), "ecall", 2);
}

void banks(Builder &b) {
  Stopwatch watch(b);
  watch.length(4 * b.target.vector.datapathBits / 8, "e8, m8");
  const char *hog = "vlse8.v v8, (s0), zero; nop; nop";
  watch.issue(hog, "lw a0, 4(s0)", 1, 1);
  watch.issue(hog, text("lw a0, {0}(s0)", 4 * b.target.scratchpad.banks), 5, 5);
}

} // namespace

void addCoreTimingTests(Suite &suite) {
  suite.add(Stage::Timing, "core", Block::Core, Nothing, core);
  suite.add(Stage::Timing, "direct-accesses", Block::Memory, Nothing, directAccesses);
  suite.add(Stage::Timing, "busy-registers", Block::Core, VectorFloats, besideBusyRegisters);
  suite.add(Stage::Timing, "banks", Block::Memory, Vectors, banks);
}

} // namespace sluice::bringup
