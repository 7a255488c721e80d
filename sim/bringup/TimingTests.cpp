// Latencies and rates, measured by the device's own cycle counter, against the target description
// and the timing that docs/device.md states.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Suite.h"
#include "target/DmaRegisters.h"

#include <numeric>

namespace sluice::bringup {
namespace {

class Stopwatch {
public:
  static constexpr uint32_t repeats = 8;

  explicit Stopwatch(Builder &b) : b(b) {
    b.test.isTimed = true;
    b.sanitizes = false;
    b.scratchpad(0x3fff);
    if (b.target.vector.hasIntegers || b.target.core.hasFloats)
      drain = b.target.vector.hasIntegers ? "csrr t0, vxsat" : "csrr t0, fflags";
  }

  /// Each further `body` in a long row of them must add `cycles`.
  void steady(const std::string &body, uint32_t cycles, const std::string &ending = "") {
    b.begin(text("the cycles of {0} further times `{1}`{2}", repeats, body, context));
    b("{0}; csrr t1, mcycle; .rept {3}; {1}; .endr; {2}; {0}; csrr t2, mcycle; sub a7, t2, t1\n"
      "csrr t1, mcycle; .rept 2 * {3}; {1}; .endr; {2}; {0}; csrr t2, mcycle\n"
      "sub t2, t2, t1; sub a7, t2, a7",
      drain, body, ending, repeats);
    b.expect("a7", repeats * cycles, repeats * cycles);
  }

  /// The cycles that the core spends on `body` behind `before`, whatever it leaves running.
  void issue(const std::string &before, const std::string &body, uint32_t least, uint32_t most,
             const std::string &ending = "") {
    b.begin(text("the cycles of `{0}`{1}{2}", body,
                 before.empty() ? "" : " behind `" + before + "`", context));
    b("{0}; {1}; csrr t1, mcycle; {2}; csrr t2, mcycle; sub a7, t2, t1; addi a7, a7, -1; {3}",
      drain, before, body, ending);
    b.expect("a7", least, most);
  }

  /// Reports the last figure as the description's `key`.
  void report(const char *key, uint32_t claim, uint32_t amount = 0) {
    if (!amount)
      return b.measure("a7", {key, 0, claim});
    b.measure("a7", {key, amount * repeats, claim});
  }

  void length(uint32_t elements, const char *type = "e32, m8", const std::string &more = "") {
    context = text(" at {0}, vl {1}{2}", type, elements, more);
    b("li t0, {0}; vsetvli zero, t0, {1}, ta, ma", elements, type);
  }

private:
  Builder &b;
  std::string drain, context;
};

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
  uint32_t latency = b.target.dram.latency, slack = 8;
  watch.issue("", "lw zero, (s1)", latency, latency + slack);
  watch.report("dram.latency, with the port's own cycles", latency);
  watch.issue("", "sw zero, (s1)", latency, latency + slack);
}

void arithmetic(Builder &b) {
  Stopwatch watch(b);
  uint32_t lanes = b.target.vector.datapathBits / 32, latency = b.target.core.floatLatency;
  for (auto [elements, beats] : {std::pair{1U, 1}, {lanes, 1}, {lanes + 1, 2}, {8 * lanes, 8}}) {
    watch.length(elements);
    watch.steady("vadd.vv v8, v8, v16", beats);
  }
  watch.report("vector.datapath_bits", 32 * lanes, 8 * 32 * lanes);
  for (const char *body : {"vslideup.vi v8, v16, 3", "vslidedown.vi v8, v16, 3", "vid.v v8",
                           "vslide1down.vx v8, v8, a0", "vrgather.vv v8, v0, v16",
                           "vmacc.vx v8, a0, v16", "vmseq.vv v0, v8, v16", "vsext.vf4 v8, v16"})
    watch.steady(body, 8);
  watch.steady("vdiv.vv v8, v0, v16", 8 * 8);
  watch.steady("vredmax.vs v8, v16, v8", 8 + 12);
  watch.steady("vmand.mm v8, v8, v16", 1);
  watch.steady("vcompress.vm v8, v16, v0", 8 * lanes);
  watch.length(4 * lanes, "e16, m4");
  watch.steady("vmul.vv v8, v0, v4", 2);
  watch.steady("vwmacc.vx v8, a0, v4", 4);
  watch.steady("vnclip.wi v4, v8, 3", 4);
  watch.steady("vrgather.vv v8, v0, v4", 4);
  if (!b.target.vector.hasFloats)
    return;
  for (uint32_t beats : {1, 3, 5}) {
    watch.length(beats * lanes);
    watch.steady("vfmacc.vf v8, f0, v16", std::max(beats, latency));
    watch.steady("vfadd.vv v8, v0, v16", beats);
  }
  watch.steady("vfredusum.vs v8, v16, v8", 5 + 12);
  watch.steady("vfredosum.vs v8, v16, v8", 4 * 5 * lanes);
  watch.steady("vfsqrt.v v8, v16", 5 * 8);
  watch.steady("vfdiv.vv v8, v0, v16", 5 * 8);
}

void accesses(Builder &b) {
  Stopwatch watch(b);
  uint32_t lanes = b.target.vector.datapathBits / 32, banks = b.target.scratchpad.banks;
  b.add("addi a0, s0, 3");
  watch.length(3 * 4 * lanes, "e8, m8");
  for (const char *body : {"vle8.v v8, (a0)", "vse8.v v8, (a0)"})
    watch.steady(body, 3);
  watch.length(3 * lanes, "e8, m1");
  for (int fields : {2, 3, 8})
    for (const char *kind : {"vl", "vs"})
      watch.steady(text("{0}seg{1}e8.v v8, (a0)", kind, fields), (3 * fields + 3) / 4);
  for (uint32_t words : {0U, 3U, ~0U, banks / 2, banks}) {
    watch.length(2 * lanes, "e32, m8", text(", {0} words apart", int32_t(words)));
    uint32_t distinct = words ? std::min(lanes, banks / std::gcd(words, banks)) : lanes;
    b.scratchpad(1024 + 8 * lanes * banks);
    b("addi a0, s0, 1024; li a1, {0}; vid.v v16; vmul.vx v16, v16, a1", 4 * words);
    for (const char *body :
         {"vlse32.v v8, (a0), a1", "vsse32.v v8, (a0), a1", "vluxei32.v v8, (a0), v16"})
      watch.steady(body, 2 * lanes / distinct);
  }
  watch.length(lanes, "e32, m1");
  for (auto [stride, cycles] : {std::pair{12, 2U}, {-12, 2}, {8, 2}, {-8, 2}, {4, 2 * lanes}}) {
    b("li a1, {0}", stride);
    watch.steady("vssseg2e32.v v8, (a0), a1", cycles);
  }
  watch.steady("vlsseg2e32.v v8, (a0), a1", 2);
  watch.steady("vsse32.v v8, (a0), zero", 1);
}

void chaining(Builder &b) {
  Stopwatch watch(b);
  uint32_t lanes = b.target.vector.datapathBits / 32, depth = b.target.vector.queueDepth;
  uint32_t banks = b.target.scratchpad.banks;
  watch.length(8 * lanes);
  const char *slow = "vdiv.vv v8, v0, v16; vdiv.vv v8, v8, v16";
  constexpr uint32_t waits = 100, ever = 200;
  if (depth >= 8) {
    for (const char *body :
         {"vle32.v v16, (s0); vadd.vv v8, v8, v16", "vadd.vv v8, v0, v16; vse32.v v8, (s0)",
          "vle32.v v8, (s0); vadd.vv v8, v0, v16", "vse32.v v8, (s0); vadd.vv v16, v8, v8",
          "vle32.v v16, (s0); vslidedown.vi v8, v16, 1",
          "vle32.v v16, (s0); vslideup.vi v8, v16, 1"})
      watch.steady(body, 8);
    // A slide gives up the rows that it has passed or skips, and so a load need not wait for them.
    b("li a2, {0}", 6 * lanes);
    watch.issue("vslidedown.vx v8, v16, a2; vle32.v v16, (s0)", "fence", 8, 10);
    // Nor does a slide past the end of its group wait for the register behind it.
    b.scratchpad(32 * lanes * banks);
    b("li a1, {0}; li a2, 1", 4 * banks);
    watch.length(b.target.vector.registerBits / 32, "e32, m1");
    uint32_t rows = b.target.vector.registerBits / b.target.vector.datapathBits;
    watch.issue(
        "vlse32.v v9, (s0), a1; vlse32.v v9, (s0), a1; vslidedown.vx v16, v8, a2; vmv.x.s a0, v16",
        "mv a0, a0", 1, rows + 3);
    watch.length(8 * lanes);
    // A store passes an older instruction that only reads its data.
    watch.issue("vdiv.vv v8, v0, v16; vse32.v v16, (s0)", "fence", 8, 10);
    // Either pipe passes the other, whichever registers it uses.
    b.scratchpad(32 * lanes * banks);
    b("li a1, {0}", 4 * banks);
    for (uint32_t passer = 0; passer < 32; passer += 8) {
      uint32_t slowOne = (passer + 8) % 32;
      watch.issue(text("vdiv.vv v{1}, v{1}, v{1}; vdiv.vv v{1}, v{1}, v{1}; vle32.v v{0}, (s0); "
                       "vse32.v v{0}, (s0)",
                       passer, slowOne),
                  "fence", 16, 24);
      watch.issue(text("vlse32.v v{1}, (s0), a1; vsse32.v v{1}, (s0), a1; vadd.vv v{0}, v{0}, "
                       "v{0}; vmv.x.s a0, v{0}",
                       passer, slowOne),
                  "mv a0, a0", 8, 12);
      watch.steady(text("vadd.vv v{0}, v{0}, v{0}; vle32.v v{1}, (s0)", passer, slowOne), 8);
    }
    watch.length(2 * lanes);
    watch.steady("vle32.v v16, (s0); vadd.vv v8, v8, v16", 2);
    watch.length(8 * lanes);
  }
  std::string longest = "vcompress.vm v8, v16, v0";
  if (8 * lanes > depth + 4) {
    watch.issue(longest, text(".rept {0}; vmand.mm v24, v0, v0; .endr", depth), depth, depth);
    watch.issue(longest, text(".rept {0}; vmand.mm v24, v0, v0; .endr", depth + 1), 8 * lanes - 2,
                8 * lanes + 2);
  }
  if (depth < 3)
    return;
  for (const char *quick : {"csrwi vxrm, 2", "fence", "csrr a0, vl", "lw a0, (s0)"})
    watch.issue(slow, quick, 1, 1);
  watch.issue(slow, "csrr a0, vxsat", waits, ever);
  std::string store = text("{0}; vse32.v v8, (a1)", slow),
              load = text("{0}; vle32.v v8, (a1)", slow);
  b.add("addi a1, s0, 1024");
  int end = 32 * lanes;
  for (const auto &[before, access] : {std::pair{store, "l"}, {load, "s"}})
    for (auto [size, offset] : {std::pair{"b", -1}, {"w", -4}, {"b", end}, {"w", end}})
      watch.issue(before, text("{0}{1} a0, {2}(a1)", access, size, offset), 1, 1);
  watch.issue(load, "lw a0, (a1)", 1, 1);
  // Each bit of a queued access's bounds is set once and clear once.
  for (uint32_t third : {1, 2}) {
    b("li a1, {0}", b.scratchpad(b.target.scratchpad.bytes / 3 * third));
    for (int offset : {-1, 8 * int(lanes)})
      watch.issue(text("{0}; vse8.v v8, (a1)", slow), text("lb a0, {0}(a1)", offset), 1, 1);
  }
  b.add("addi a1, s0, 1024");
  watch.issue(store, "fence", waits, ever);
  watch.issue(text("{0}; li a2, 4; vsse32.v v8, (a1), a2", slow), "lb a0, -1(a1)", 1, 1);
  watch.issue(text("{0}; vmv.v.i v0, 0; vsuxei8.v v8, (a1), v0", slow), "lb a0, 259(a1)", 1, 1);
}

void banks(Builder &b) {
  Stopwatch watch(b);
  watch.length(4 * b.target.vector.datapathBits / 8, "e8, m8");
  const char *hog = "vlse8.v v8, (s0), zero; nop; nop";
  watch.issue(hog, "lw a0, 4(s0)", 1, 1);
  watch.issue(hog, text("lw a0, {0}(s0)", 4 * b.target.scratchpad.banks), 5, 5);
}

class TransferTimes {
public:
  explicit TransferTimes(Builder &b) : b(b), watch(b) {
    if (dma.rank < 2 || dma.maxRowBytes < 4096 || dma.maxCount < 512 || dma.maxStride < 4096 ||
        dma.alignment > beat)
      b.skip("the target's descriptors are too limited to fill the bus");
  }

  void latencies() {
    for (auto [from, to, fixed] :
         {std::tuple{far, near, latency + 6}, {near, far, latency + 8}, {near, near + 0x2020, 8U}})
      for (uint32_t beats : {1U, 4096 / beat}) {
        describe({from, to, beats * beat});
        watch.issue("", start + ";" + wait, fixed + beats - 6,
                    fixed + beats + dma.descriptorCycles);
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

void addTimingTests(Suite &suite) {
  suite.add(Stage::Timing, "core", Block::Core, Nothing, core);
  suite.add(Stage::Timing, "direct-accesses", Block::Memory, Nothing, directAccesses);
  suite.add(Stage::Timing, "vector-arithmetic", Block::Vector, Vectors, arithmetic);
  suite.add(Stage::Timing, "vector-accesses", Block::Vector, Vectors, accesses);
  suite.add(Stage::Timing, "chaining", Block::Vector, Vectors, chaining);
  suite.add(Stage::Timing, "banks", Block::Memory, Vectors, banks);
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
