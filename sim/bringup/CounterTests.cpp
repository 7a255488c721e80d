// The counters, after runs whose events can be counted beforehand.
#include "sim/bringup/Tests.h"
#include "sim/bringup/Windows.h"
#include "sim/verilator/ControlRegisters.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

using namespace control;

void counts(Builder &b, llvm::function_ref<void()> write,
            std::initializer_list<std::pair<Counter, uint32_t>> expected) {
  b.hostStarts(b.scenario(write));
  b.hostSeesPass();
  for (auto [counter, value] : expected)
    b.hostReads(counters + 8 * counter, value);
}

/// Long enough to carry through the lower half of each count.
void longRun(Builder &b) {
  constexpr uint32_t rounds = 1 << 13;
  b.begin("the counters over a long loop");
  b("li a0, {0}; li a2, 0; li a3, 0; csrr a4, mcycle\n"
    "1: csrr a1, minstret; add a2, a2, a1; csrr a5, mcycle; sub a4, a5, a4; or a3, a3, a4\n"
    "mv a4, a5; addi a0, a0, -1; bnez a0, 1b",
    rounds);
  b.check("a2");
  b.expect("a3", 1, 255);
}

void transfers(Builder &b) {
  const Target::Dma &dma = b.target.dma;
  uint32_t beat = b.target.dram.bytesPerCycle, skew = 3 & -dma.alignment;
  uint32_t bytes = std::min(16 * beat, dma.maxRowBytes) & -dma.alignment;
  Windows windows(b);
  for (Route route : routes) {
    b.begin(text("the counters of a transfer ({0})", route.name));
    bool usesBus = route.from == Memory::Dram || route.to == Memory::Dram;
    counts(b,
           [&] {
             windows.start(route, {skew, skew, bytes});
             windows.waitForAll();
           },
           {{DmaBytes, bytes},
            {BusBeats, usesBus ? llvm::divideCeil(skew + bytes, beat) : 0},
            {DirectAccesses, 0}});
  }
}

void tagStalls(Builder &b) {
  const Target &target = b.target;
  uint32_t beat = target.dram.bytesPerCycle;
  if (target.dma.tags < 2)
    return b.skip("the target has a single tag");
  b.begin("the cycles spent waiting for a tag");
  // From the start to the end of the wait, less its four instructions.
  counts(b,
         [&] {
           b.transfer({b.dram(0), b.scratchpad(0), std::max(beat, target.dma.alignment)});
           b("lw zero, {0}(s2); lw zero, {1}(s2); lw zero, {2}(s2)", dma::tagCount,
             dma::tagWait + 4, dma::tagWait);
         },
         {{TagStalls, target.dram.latency + 6 + llvm::divideCeil(target.dma.alignment, beat) - 4}});
}

void vectors(Builder &b) {
  uint32_t lanes = b.target.vector.datapathBits / 32;
  b.begin("the vector unit's counters");
  counts(b,
         [&] {
           b("li a0, {0}; vsetvli zero, a0, e32, m8, ta, ma; vadd.vv v0, v8, v16; vdivu.vv v0, v8, "
             "v16\n"
             "li a1, {1}; vlse32.v v24, (s0), a1; vle32.v v24, (s0)",
             2 * lanes, 4 * b.target.scratchpad.banks);
         },
         {{VectorArithmetic, 2 + 2 * 8},
          {VectorMemory, 2 * lanes + 2},
          {BankConflicts, 2 * lanes - 2}});
}

void conflicts(Builder &b) {
  uint32_t near = b.scratchpad(0), row = 4 * b.target.scratchpad.banks;
  auto hold = [&](uint32_t loads) { holdBank(b, near, loads); };
  b.begin("the count of the core's bank conflicts");
  counts(b,
         [&] {
           hold(1);
           b.add("nop; nop; lw a0, (s0)");
         },
         {{BankConflicts, 4}});
  if (b.target.dma.alignment > 4)
    return;
  for (Transfer transfer : {Transfer{near, near + 4, 4}, {near + 4, near, 4}}) {
    b.begin("the count of a transfer's bank conflicts");
    counts(b,
           [&] {
             hold(2);
             b.transfer(transfer);
             b.wait();
           },
           {{BankConflicts, 5}});
  }
  b.begin("the core and a transfer beside each bank that the vector unit holds");
  counts(b,
         [&] {
           for (uint32_t at = 0; at < row; at += 4) {
             holdBank(b, b.scratchpad(at), 1);
             b.transfer({near + at + 4, near + at + 8, 4});
             b.wait();
             b("li a0, {0}; lw a0, (a0); fence", near + at + 4);
           }
         },
         {{BankConflicts, 0}});
  constexpr uint32_t rows = 32;
  if (b.target.dma.rank < 2 || b.target.dma.maxCount < rows)
    return;
  b.begin("the count of beats that wait on the bus for a bank");
  b.scratchpad(rows * row);
  counts(b,
         [&] {
           hold(b.target.vector.queueDepth);
           b.transfer({b.dram(0), near, 4, {{{rows, 4, int32_t(row)}}}});
           b.wait();
         },
         {{BusBeats, rows}, {DmaBytes, 4 * rows}});
}

} // namespace

void addCounterTests(Suite &suite) {
  suite.add(Stage::Core, "counters", Block::Control, Nothing, longRun);
  suite.add(Stage::Dma, "counters", Block::Dma, Engine, transfers);
  suite.add(Stage::Dma, "counters-stalled", Block::Memory, Engine, stalled(transfers));
  suite.add(Stage::Dma, "tag-stalls", Block::Dma, Engine, tagStalls);
  suite.add(Stage::Vector, "counters", Block::Vector, Vectors, vectors);
  suite.add(Stage::Races, "counters", Block::Memory, Engine | Vectors, conflicts);
}

} // namespace sluice::bringup
