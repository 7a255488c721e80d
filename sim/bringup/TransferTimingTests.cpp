// The latencies and rates of transfers.
#include "sim/bringup/Stopwatch.h"
#include "sim/bringup/Tests.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

class TransferTimes {
public:
  explicit TransferTimes(Builder &b) : b(b), watch(b) {
    if (dma.rank < 2 || dma.maxRowBytes < 4096 || dma.maxCount < 512 || dma.maxStride < 4096 ||
        dma.alignment > beat)
      b.skip("the target's descriptors are too limited to fill the bus");
  }

  void latencies() {
    for (auto [from, to, fixed] : {std::tuple{far, near, latency + 6},
                                   {near, far, latency + 8},
                                   {near, near + 0x2000 + std::max(beat, 32U), 8U}})
      for (uint32_t beats : {1U, 4096 / beat}) {
        describe({from, to, beats * beat});
        // With banks for fewer than four beats, a copy's writes meet its own reads.
        uint32_t waits = from != far && to != far && b.target.scratchpad.banks < beat ? beats : 0;
        // Four of the fixed cycles are the reference engine's own for a descriptor.
        watch.issue("", start + ";" + wait, fixed + beats - 6,
                    fixed + beats + waits + std::max(dma.descriptorCycles, 4U) - 4);
      }
    describe({far, near, 0});
    watch.issue("", start + ";" + wait, 2, 2 + dma.descriptorCycles);
  }

  void rates() {
    uint32_t bursts = dma.burstsInFlight, skew = 3 & -dma.alignment;
    // Rows long enough that the bursts in flight cover the latency.
    uint32_t rowBeats = llvm::PowerOf2Ceil(llvm::divideCeil(latency + 12, bursts) + 1);
    if (rowBeats * beat > 1024 || bursts < 2)
      return b.skip("too few bursts are in flight to fill the bus");
    auto row = int32_t(rowBeats * beat);
    for (bool inbound : {true, false}) {
      describe(inbound ? sim::Transfer{far, near + skew, uint32_t(row), {{{4, 1024, row + 64}}}}
                       : sim::Transfer{near + skew, far, uint32_t(row), {{{4, row + 64, 1024}}}});
      watch.steady(start, 4 * rowBeats, wait);
      watch.report(inbound ? "dram.bytes_per_cycle, in" : "dram.bytes_per_cycle, out", beat,
                   4 * row);
    }
    if (bursts < latency && bursts * beat <= 0x3000) {
      describe({far, near, beat, {{{bursts, int32_t(beat), int32_t(beat)}}}});
      watch.issue("", text(".rept 4; {0}; .endr; {1}", start, wait), 4 * latency + bursts,
                  4 * (latency + 3) + bursts + 4 + dma.descriptorCycles);
    }
  }

  void queue() {
    if (latency < 2 * dma.queueDepth + 8 || dma.burstsInFlight > 128)
      return b.skip("the queue empties as fast as the core fills it");
    // The first descriptor has too many rows to leave the queue.
    describe({far, near, beat, {{{dma.burstsInFlight + 4, int32_t(beat), int32_t(beat)}}}});
    auto starts = [&](uint32_t count) { return text(".rept {0}; {1}; .endr", count, start); };
    watch.issue("", starts(dma.queueDepth), dma.queueDepth, dma.queueDepth, wait);
    watch.report("dma.queue_depth, as starts that do not stall", dma.queueDepth);
    watch.issue("", starts(dma.queueDepth + 1), latency, latency + dma.queueDepth + 20, wait);
  }

  /// Beside vector loads that use a quarter of the banks or fewer, both keep their rates.
  void besideVectors() {
    uint32_t lanes = b.target.vector.datapathBits / 32, beats = 8192 / beat;
    if (b.target.scratchpad.banks < 4 * lanes || dma.burstsInFlight * (4096 / beat) < 2 * latency)
      return b.skip("the scratchpad has too few banks for both at full rate");
    watch.length(8 * lanes);
    for (bool inbound : {true, false}) {
      describe(inbound ? sim::Transfer{far, near + 0x1000, 4096, {{{2, 4096, 4096}}}}
                       : sim::Transfer{near + 0x1000, far, 4096, {{{2, 4096, 4096}}}});
      watch.issue("",
                  text("{0}; li a0, {1}; 1: vle32.v v8, (s0); addi a0, a0, -1; bnez a0, 1b; {2}",
                       start, beats / 8, wait),
                  latency + beats, latency + beats + 24);
    }
  }

  /// The vector unit yields a bank that it would hold for longer than a transfer takes.
  void underHog() {
    uint32_t hogs = llvm::divideCeil(2 * latency + 100, 32);
    if (hogs > b.target.vector.queueDepth + 2)
      return b.skip("the vector queue cannot hold a bank for the DRAM's latency");
    watch.length(b.target.vector.datapathBits, "e8, m8");
    for (bool inbound : {true, false}) {
      describe(inbound ? sim::Transfer{far, near, beat} : sim::Transfer{near, far, beat});
      watch.issue("",
                  text("vlse8.v v8, (s0), zero; {0}; .rept {2}; vlse8.v v8, (s0), zero; .endr; {1}",
                       start, wait, std::min(hogs, b.target.vector.queueDepth)),
                  latency, latency + 16 + dma.descriptorCycles);
    }
    // Later beats go ahead of a word that waits, so a long row is late by no more than its last.
    constexpr uint32_t beats = 64, longestWait = 5;
    if (4 * b.target.scratchpad.banks < 8 * beat)
      return;
    describe({far, near, beats * beat});
    watch.issue(text(".rept {0}; vlse8.v v8, (s0), zero; .endr", b.target.vector.queueDepth),
                start + ";" + wait, latency + beats,
                latency + beats + 2 + std::max(dma.descriptorCycles, 4U) + longestWait);
  }

private:
  /// Leaves the descriptor in the engine's registers.
  void describe(const sim::Transfer &transfer) {
    b.code.startTransfer(b.target, transfer, 2);
    b.wait();
  }

  Builder &b;
  Stopwatch watch;
  const Target::Dma &dma = b.target.dma;
  uint32_t beat = b.target.dram.bytesPerCycle, latency = b.target.dram.latency;
  uint32_t near = b.scratchpad(0), far = b.dram(0x4000) - 0x4000;
  std::string start = text("sw zero, {0}(s2)", dma::start2d);
  std::string wait = text("lw zero, {0}(s2)", dma::tagWait);
};

} // namespace

void addTransferTimingTests(Suite &suite) {
  for (auto [name, part] : {std::pair{"transfer-latency", &TransferTimes::latencies},
                            {"transfer-rates", &TransferTimes::rates},
                            {"transfer-queue", &TransferTimes::queue}})
    suite.add(Stage::Timing, name, Block::Dma, Engine,
              [=](Builder &b) { (TransferTimes(b).*part)(); });
  suite.add(Stage::Timing, "transfers-under-a-held-bank", Block::Memory, Engine | Vectors,
            [](Builder &b) { TransferTimes(b).underHog(); });
  suite.add(Stage::Timing, "transfers-beside-vectors", Block::Dma, Engine | Vectors,
            [](Builder &b) { TransferTimes(b).besideVectors(); });
}

} // namespace sluice::bringup
