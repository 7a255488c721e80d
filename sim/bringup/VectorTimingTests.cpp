// The timing of the vector unit.
#include "sim/bringup/Stopwatch.h"
#include "sim/bringup/Tests.h"
#include "sim/bringup/VectorClasses.h"
#include "sim/iss/Disassemble.h"

#include <numeric>

namespace sluice::bringup {
namespace {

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
  // A load from DRAM holds up one pipe, and then both.
  uint32_t latency = b.target.dram.latency;
  watch.length(1, "e32, m1");
  for (const char *sum : {"", "vadd.vv v24, v8, v8"})
    for (uint32_t count : {depth, depth + 1})
      if (latency > 2 * depth + 16)
        watch.issue(text("vle32.v v8, (s1); vle32.v v16, (s0); {0}", sum),
                    text(".rept {0}; vle32.v v16, (s0); .endr", count),
                    count > depth ? latency - 4 : depth, count > depth ? latency + 8 : depth);
}

/// The core waits for queued vector work only where it has to.
void scalarsBehindVectors(Builder &b) {
  const Target &target = b.target;
  if (target.vector.queueDepth < 3)
    return b.skip("the vector queue is too short");
  Stopwatch watch(b);
  uint32_t lanes = target.vector.datapathBits / 32;
  watch.length(8 * lanes);
  const char *slow = "vdiv.vv v8, v0, v16; vdiv.vv v8, v8, v16";
  constexpr uint32_t waits = 100, ever = 200;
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
  watch.issue(store, "fence", waits, ever);

  b.add("li a2, 20; li a3, -20; vmv.v.i v0, 0");
  auto beside = [&](uint32_t length, const char *access, const std::string &scalar,
                    uint32_t cycles = 1) {
    watch.exactly(text("vsetvli t0, zero, e32, m8, ta, ma; vdiv.vv v8, v0, v16\n"
                       "vsetivli zero, {0}, e8, m1, ta, ma; {1}",
                       length, access),
                  scalar, cycles);
  };
  for (auto [access, first, last] : {std::tuple{"vse16.v v8, (a1)", 0, 7},
                                     {"vsseg3e16.v v8, (a1)", 0, 23},
                                     {"vsse16.v v8, (a1), a2", 0, 61},
                                     {"vsse32.v v8, (a1), a3", -60, 3},
                                     {"vssseg2e8.v v8, (a1), a3", -60, 1},
                                     {"vsuxei8.v v8, (a1), v0", 0, 255},
                                     {"vsm.v v8, (a1)", 0, 0}})
    for (int offset : {first - 1, last + 1})
      beside(4, access, text("lb a0, {0}(a1)", offset));
  beside(0, "vse8.v v8, (a1)", "lb a0, (a1)");
  if (target.dma.binding == Target::Dma::Binding::Registers)
    beside(4, "vsuxei32.v v8, (a1), v0", "lw a0, (s2)");
  // Each bit of a queued access's bounds is set once and clear once.
  for (MemoryRegion memory :
       std::initializer_list<MemoryRegion>{target.scratchpad, target.code, target.dram})
    for (uint32_t third : {1, 2}) {
      b("li a1, {0}", memory.base + memory.bytes / 3 * third);
      for (int offset : {-1, 1})
        beside(1, "vse8.v v8, (a1)", text("lb a0, {0}(a1)", offset),
               memory.base == target.dram.base ? target.dram.latency + 3 : 1);
    }
}

/// In the arithmetic pipe, for `length` elements of 2^`log` bytes that fill two beats.
uint32_t cyclesOf(const iss::VectorOperation &operation, int log, uint32_t length,
                  const Target::Vector &vector) {
  using iss::Operand;
  llvm::StringRef name = operation.name, unit = classOf(operation).unit;
  Operand d = operation.work.shape.d, a = operation.work.shape.a;
  uint32_t beats = std::max(elementLogOf(d, log), elementLogOf(a, log)) > log ? 4 : 2;
  if (unit == "reduce")
    return name.starts_with("vfredosum") ? 4 * length : beats + 12;
  if (d == Operand::Whole)
    return (operation.selector + 1) * vector.registerBits / vector.datapathBits;
  if (d == Operand::Scalar || d == Operand::First || (d == Operand::Mask && a == Operand::Mask))
    return 1;
  if (name.starts_with("vrgather"))
    return length / (vector.datapathBits / 32);
  return name == "vcompress" ? length : unit == "divide" ? 8 * beats : beats;
}

/// Each form takes its own cycles, while loads are still to come for registers that it does not
/// use.
void eachOperation(Builder &b, bool floats) {
  if (b.target.vector.queueDepth < 3)
    return b.skip("the vector queue is too short");
  Stopwatch watch(b);
  b.add("li a2, 1");
  for (const VectorClass &kind : vectorClasses())
    for (const iss::VectorOperation *operation : kind.operations)
      for (uint32_t form = 0; form < 7 && kind.isFloat == floats; ++form) {
        if (!(operation->forms >> form & 1))
          continue;
        const iss::Shape &shape = operation->work.shape;
        iss::Instruction instruction{encodingOf(*operation, form, 12) |
                                     random::field::rd(shape.d == iss::Operand::Scalar ? 10 : 24) |
                                     random::field::rs2(shape.a == iss::Operand::None ? 0 : 8)};
        int log = b.dice.between(0, 2);
        while (!(operation->work.widths >> log & 1))
          log = (log + 1) % 3;
        uint32_t length = b.target.vector.datapathBits / 4 >> log;
        // The move behind it, and the use of what that gives, take 4 cycles.
        watch.exactly(
            text("vsetivli zero, 1, e32, m1, ta, ma; vle32.v v16, (s1); vl8re8.v v16, (s0); {0}\n"
                 "li t0, {1}; vsetvli zero, t0, e{2}, m2, ta, ma",
                 instruction.masked() ? "" : "vl8re8.v v0, (s0)", length, 8 << log),
            iss::disassemble(instruction.word) + "; vmv.x.s t0, v12; mv t0, t0",
            cyclesOf(*operation, log, length, b.target.vector) + 4);
      }
}

/// Behind a slow instruction of four beats, another goes on as soon as each row is free.
void beatByBeat(Builder &b) {
  Stopwatch watch(b);
  uint32_t lanes = b.target.vector.datapathBits / 32, banks = b.target.scratchpad.banks;
  b.scratchpad(16 * lanes * banks);
  b("li a1, {0}; li a2, {1}; li a3, {2}", 4 * banks, 4 * lanes, 8 * lanes);
  watch.length(4 * lanes, "e32, m4");
  // With the cycles that are left once the last row has come.
  for (auto [reader, left] :
       {std::pair{"vadd.vv v8, v16, v24", 1},
        {"vadd.vv v8, v24, v16", 1},
        {"vmacc.vv v16, v8, v24", 1},
        {"vmv.v.i v16, 0", 1},
        {"vslideup.vi v8, v16, 1", 1},
        {"vslidedown.vi v8, v16, 0", 1},
        {"vslidedown.vi v8, v16, 1", 2},
        {"vslide1down.vx v8, v16, a0", 2},
        {"vrgather.vv v8, v24, v16", 2},
        {"vrgather.vv v8, v16, v24", 5},
        {"vredsum.vs v8, v16, v24", 13},
        {"vsetvli zero, a3, e32, m8, ta, ma; vzext.vf2 v8, v16; vsetvli zero, a2, e32, m4, ta, ma",
         2}})
    watch.exactly("", text("vlse32.v v16, (s0), a1; {0}; csrr t0, vxsat", reader),
                  4 * lanes + left + 4);
  b.add("vmv.v.i v24, 0; vmv.v.i v28, 1");
  for (const char *access : {"vse32.v v16, (s0)", "vluxei32.v v8, (s0), v16", "vle32.v v16, (s0)"})
    watch.exactly("", text("vdivu.vv v16, v24, v28; {0}; fence", access), 4 * 8 + 7);
  // With the cycle in which they read the last row.
  for (auto [reader, last] : {std::pair{"vdivu.vv v8, v16, v24", 25U},
                              {"vdivu.vv v8, v24, v16", 25},
                              {"vredsum.vs v8, v16, v24", 5},
                              {"vrgather.vv v8, v16, v24", 7},
                              {"vcompress.vm v8, v16, v24", 4 * lanes}})
    watch.exactly("", text("{0}; vle32.v v16, (s0); fence", reader), last + 3);
  watch.exactly("", "vsse32.v v16, (s0), a1; vmv.v.i v16, 0; vmv.x.s t0, v24; mv t0, t0",
                3 * lanes + 6);
  // What lies beyond the length is not waited for.
  uint32_t rows = b.target.vector.registerBits / b.target.vector.datapathBits;
  for (const char *reader :
       {"vadd.vv v8, v16, v16", "vslideup.vi v8, v16, 1", "vslidedown.vi v8, v16, 0",
        "vslide1up.vx v8, v16, a0", "vslide1down.vx v8, v16, a0", "vmv.v.i v16, 0"})
    watch.exactly(text("vsetivli zero, 1, e32, m1, ta, ma; vle32.v v17, (s1); li t0, {0}\n"
                       "vsetvli zero, t0, e32, m2, ta, ma",
                       rows * lanes),
                  text("{0}; vmv.x.s t0, v24; mv t0, t0", reader), rows + 4);
  // Beats that write nothing hold up no access.
  watch.length(lanes, "e32, m1");
  for (const char *younger : {"vredsum.vs v0, v16, v24", "vcpop.m zero, v16", "vmv.x.s zero, v16"})
    for (uint32_t delay : {0U, lanes - 3})
      watch.exactly(
          "",
          text("vlse32.v v8, (s0), a1; vse32.v v0, (s0); .rept {0}; nop; .endr; {1}; fence", delay,
               younger),
          lanes + 4);
  // An instruction that waits to write its result has already given up what it read.
  watch.length(1, "e32, m1");
  for (const char *between : {"nop", "vredsum.vs v8, v16, v24"})
    watch.exactly("", text("vle32.v v8, (s1); {0}; vle32.v v16, (s0); fence", between),
                  b.target.dram.latency + 7);
}

} // namespace

void addVectorTimingTests(Suite &suite) {
  suite.add(Stage::Timing, "vector-arithmetic", Block::Vector, Vectors, arithmetic);
  suite.add(Stage::Timing, "vector-accesses", Block::Vector, Vectors, accesses);
  suite.add(Stage::Timing, "chaining", Block::Vector, Vectors, chaining);
  suite.add(Stage::Timing, "beat-by-beat", Block::Vector, Vectors, beatByBeat);
  suite.add(Stage::Timing, "scalars-behind-vectors", Block::Vector, Vectors, scalarsBehindVectors);
  for (bool floats : {false, true})
    suite.addDrawn(Stage::Timing, floats ? "each-float-operation" : "each-integer-operation",
                   Block::Vector, floats ? VectorFloats : Vectors,
                   [=](Builder &b) { eachOperation(b, floats); });
}

} // namespace sluice::bringup
