// The corners of vector arithmetic, which random operands seldom reach.
#include "sim/bringup/Cases.h"
#include "sim/bringup/Tests.h"

namespace sluice::bringup {
namespace {

/// With the type in `c`. A narrowing operation also meets the limits of its result.
Cases fixedPointCases(random::Dice &dice, bool narrows) {
  Cases cases;
  for (uint32_t log = 0; log + narrows < 3; ++log) {
    uint32_t top = 0x80U << 8 * ((1 << log) - 1), wideTop = narrows ? 2 * top * top : top;
    std::vector<uint32_t> firsts = {0, 1, 2, 3, ~0U, wideTop, wideTop + 1, wideTop - 1};
    if (narrows)
      firsts.insert(firsts.end(), {top - 1, top, -top, ~top, 2 * top - 1, 2 * top});
    for (uint32_t first : firsts)
      for (uint32_t second : {0U, 1U, 2U, ~0U, top, top - 1})
        cases.push_back({first, second, log << 3, dice.below(4)});
  }
  return cases;
}

/// One element at a time, since any other could hide its saturation.
void fixedPoint(Builder &b, llvm::StringRef name) {
  b.begin(name.str() + ", with the type as the third value");
  tabulate(b,
           text("lw a4, (a0); lw a5, 4(a0); lw a6, 8(a0); csrw vxrm, a3\n"
                "vsetivli a7, 1, e32, m1, tu, mu; vmv.s.x v2, a4; vmv.s.x v6, a5\n"
                "vsetvl zero, a7, a6; {0} v4, v2, v6; vmv.x.s a4, v4; csrrw a3, vxsat, zero\n"
                "sw a4, (a1)",
                name),
           fixedPointCases(b.dice, name.ends_with(".wv")));
}

/// Offsets and indices with one high bit, which no lane must take for small ones.
void largeOffsets(Builder &b) {
  uint32_t size = b.target.vector.registerBits / 8, result = b.scratchpad(2 * size) - size;
  b.noise(b.scratchpad(0), size);
  b("vsetvli a2, zero, e32, m1, tu, mu; vle32.v v2, (s0); li a1, {0}; li a2, 33", result);
  for (uint32_t bit = 0; bit < 32; ++bit) {
    b.begin(text("slides and gathers by 2^{0} + 1", bit));
    b("li a0, {0}; vmv.v.x v3, a0; vmv.v.v v4, v2; vslideup.vx v4, v2, a0\n"
      "vslidedown.vx v5, v2, a0; vrgather.vx v6, v2, a0; vrgather.vv v7, v2, v3\n"
      ".irp n, 5, 6, 7; vmadd.vx v4, a2, v\\n; .endr; vse32.v v4, (a1)",
      (1U << bit) + 1);
    b.checkMemory(result, size);
  }
}

constexpr const char *longOperations[] = {
    "vadd.vv v8, v16, v24, v0.t",
    "vmsltu.vv v8, v16, v24, v0.t",
    "vmadc.vvm v8, v16, v24, v0",
    "vslideup.vx v8, v16, a4",
    "vslidedown.vx v8, v16, a4, v0.t",
    "vslide1down.vx v8, v16, a4",
    "vrgather.vx v8, v16, a4",
    "vrgather.vv v8, v16, v24",
    "vcompress.vm v8, v16, v24",
    "viota.m v8, v16, v0.t",
    "vid.v v8",
    "vredsum.vs v8, v16, v24, v0.t",
    "vmset.m v8; vcpop.m a2, v8",
    "vcpop.m a2, v16, v0.t",
    "vmorn.mm v8, v16, v24",
    "vid.v v24; vslideup.vx v8, v24, a4; vmclr.m v16; vfirst.m a2, v16; vmsbf.m v8, v16",
    ("vmv.v.i v16, 0; vmv.v.i v24, 1; vslideup.vx v16, v24, a4; vmsne.vi v24, v16, 0; "
     "vfirst.m a2, v24; vmsif.m v8, v24; vmsof.m v9, v24; vmsbf.m v10, v24"),
    "vle8.v v8, (s0), v0.t",
    "li a0, 1; vlse8.v v8, (s0), a0, v0.t",
    "vlm.v v8, (s0)",
    "vluxei8.v v8, (s0), v16, v0.t"};

/// At the greatest lengths, where every row of a group and of a mask counts. Each bit of the
/// operands is set once and clear once.
void longVectors(Builder &b) {
  uint32_t size = b.target.vector.registerBits, result = b.scratchpad(4 * size) - size;
  b.noise(b.scratchpad(0), 3 * size + 64);
  for (const char *operation : longOperations) {
    uint32_t data = b.scratchpad(4 * b.dice.below(16));
    for (int flip : {0, -1}) {
      b.begin(text("`{0}` at e8, m8, vl {1}", operation, size + flip));
      b("li a0, {0}; li a1, {1}; vsetvli zero, a1, e8, m8, tu, mu\n"
        ".irp n, 8, 16, 24; vle8.v v\\n, (a0); add a0, a0, a1; .endr; vle8.v v0, (s0)\n"
        ".irp n, 0, 8, 16, 24; vxor.vi v\\n, v\\n, {2}; .endr; addi a3, a1, {2}\n"
        "vsetvli zero, a3, e8, m8, tu, mu; li a4, {5}; li a2, 0\n"
        "{3}; li a0, {4}; vs8r.v v8, (a0)",
        data, size, flip, operation, result, (0x5555 ^ flip) & (size - 1));
      b.check("a2");
      b.checkMemory(result, size);
    }
  }
}

/// A mask with one bit set, in each place. The results go into sums.
void walkingBit(Builder &b) {
  uint32_t size = b.target.vector.registerBits / 8, result = b.scratchpad(size) - size;
  b.begin("scans of a mask with one bit set, in each place");
  b("vsetvli a2, zero, e32, m1, tu, mu; vmv.v.i v8, 0; li a0, 0; li a3, 0; li a6, 33\n"
    "1: vsetvli a2, zero, e32, m1, tu, mu; srli a4, a0, 5; li a5, 1; sll a5, a5, a0; vid.v v1\n"
    "vmseq.vx v0, v1, a4; vmv.v.i v1, 0; vmerge.vxm v1, v1, a5, v0\n"
    "vsetvli a1, zero, e8, m8, tu, mu; vmsbf.m v2, v1; vmsof.m v3, v1; vmsif.m v4, v1\n"
    "vfirst.m a4, v1; vcpop.m a5, v4; vsetvli a2, zero, e32, m1, tu, mu\n"
    ".irp n, 2, 3, 4; vmadd.vx v8, a6, v\\n; .endr\n"
    ".irp r, a4, a5; mul a3, a3, a6; add a3, a3, \\r; .endr; addi a0, a0, 1; bne a0, a1, 1b\n"
    "vse32.v v8, (s0)");
  b.check("a3");
  b.checkMemory(result, size);
}

} // namespace

void addCornerTests(Suite &suite) {
  for (const char *name :
       {"vsaddu.vv", "vsadd.vv", "vssubu.vv", "vssub.vv", "vaaddu.vv", "vaadd.vv", "vasubu.vv",
        "vasub.vv", "vsmul.vv", "vssrl.vv", "vssra.vv", "vnclipu.wv", "vnclip.wv"})
    suite.addDrawn(Stage::Vector, name, Block::Vector, Vectors,
                   [=](Builder &b) { fixedPoint(b, name); });
  suite.addDrawn(Stage::Vector, "longest", Block::Vector, Vectors, longVectors);
  suite.addDrawn(Stage::Vector, "large-offsets", Block::Vector, Vectors, largeOffsets);
  suite.add(Stage::Vector, "walking-bit", Block::Vector, Vectors, walkingBit);
}

} // namespace sluice::bringup
