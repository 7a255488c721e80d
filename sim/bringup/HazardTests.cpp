// Vector instructions that follow each other closely, and scalar accesses among vector ones.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"

namespace sluice::bringup {
namespace {

/// {0} is the destination, {1} and {2} are sources, {3} is an optional mask and {4} the width.
struct Form {
  const char *name, *pattern;
  std::vector<uint32_t> widths = {8, 16, 32};
  bool isFloat = false;
};

const Form forms[] = {{"add", "vadd.vv v{0}, v{1}, v{2}{3}"},
                      {"multiply-add", "vmacc.vv v{0}, v{1}, v{2}{3}"},
                      {"divide", "vdivu.vv v{0}, v{1}, v{2}{3}"},
                      {"compare", "vmsltu.vv v{0}, v{1}, v{2}{3}"},
                      {"mask-logic", "vmxor.mm v{0}, v{1}, v{2}"},
                      {"widen", "vwmacc.vv v{0}, v{1}, v{2}{3}", {8, 16}},
                      {"narrow", "vnsrl.wi v{0}, v{1}, 5{3}", {8, 16}},
                      {"slide-up", "vslideup.vx v{0}, v{1}, a3{3}"},
                      {"slide-down", "vslidedown.vx v{0}, v{1}, a3{3}"},
                      {"gather", "vrgather.vv v{0}, v{1}, v{2}{3}", {8}},
                      {"compress", "vcompress.vm v{0}, v{1}, v{2}"},
                      {"iota", "viota.m v{0}, v{1}{3}"},
                      {"reduce", "vredsum.vs v{0}, v{1}, v{2}{3}"},
                      {"to-scalar", "vmv.x.s a2, v{1}; vadd.vx v{0}, v{2}, a2{3}"},
                      {"load", "vle{4}.v v{0}, (a0){3}"},
                      {"store", "vse{4}.v v{1}, (a1){3}"},
                      {"strided-load", "vlse{4}.v v{0}, (a0), a4{3}"},
                      {"strided-store", "vsse{4}.v v{1}, (a1), a5{3}"},
                      {"segment-load", "vlseg2e{4}.v v{0}, (a0){3}"},
                      {"segment-store", "vsseg2e{4}.v v{1}, (a1){3}"},
                      {"indexed-load", "vluxseg2ei8.v v{0}, (a0), v{1}{3}", {8}},
                      {"indexed-store", "vsoxei8.v v{1}, (a1), v{2}{3}", {8}},
                      {"float", "vfmacc.vv v{0}, v{1}, v{2}{3}", {32}, true},
                      {"float-compare", "vmflt.vv v{0}, v{1}, v{2}{3}", {32}, true},
                      {"float-root", "vfsqrt.v v{0}, v{1}{3}", {32}, true},
                      {"ordered-sum", "vfredosum.vs v{0}, v{1}, v{2}{3}", {32}, true}};

/// Four blocks of four registers are the operands, and `v24` to `v31` sum up what they became.
class Chains {
public:
  explicit Chains(Builder &b) : b(b), size(b.target.vector.registerBits / 8) {
    // The data is followed by what stores change, and by the sums.
    stored = b.scratchpad(dataBytes);
    sums = b.scratchpad(dataBytes + std::max(8 * size, 512U));
    b.scratchpad(dataBytes + std::max(8 * size, 512U) + 8 * size);
    b.noise(b.scratchpad(0), sums - b.scratchpad(0));
    b("li a1, {0}; li a6, 33; vl8re8.v v24, (s0)", stored);
  }

  /// `second` reads what `first` writes, or writes what it reads or writes.
  void pair(const Form &first, const Form &second, uint32_t relation) {
    random::Dice &dice = b.dice;
    std::array<uint32_t, 4> earlier = shuffled(), later = shuffled();
    auto [theirs, ours] =
        std::array<std::pair<int, int>, 5>{{{0, 1}, {1, 0}, {0, 0}, {0, 2}, {2, 0}}}[relation];
    bool viaMask = relation != 2 && dice.percent(25);
    if (viaMask)
      std::swap(*llvm::find(relation % 3 ? later : earlier, 0),
                (relation % 3 ? later : earlier)[0]);
    if (!viaMask)
      std::swap(*llvm::find(later, earlier[theirs]), later[ours]);

    uint32_t beat = b.target.vector.datapathBits / 8;
    uint32_t bytes = std::min(2 * size, dice.oneOf({4, beat, beat + 4, 2 * beat, 4 * beat}));
    assembly += text("addi a0, s0, {0}; vl8re8.v v0, (a0); addi a0, a0, {1}; vl8re8.v v8, (a0)\n"
                     "addi a0, a0, 516; li a3, {2}; li a4, {3}; li a5, 4; fence; nop; nop\n",
                     4 * dice.below(128), 4 * dice.below(128), 1 + dice.below(bytes / 4 + 2),
                     std::min(dice.oneOf({4, 8, 2 * b.target.scratchpad.banks}), 2048 / bytes * 4));
    width = 0;
    // Something slow ahead makes the two wait in their queues.
    if (uint32_t ahead = dice.below(4); ahead < 2) {
      configure(32, bytes);
      assembly += ahead ? "vdivu.vv v16, v18, v20\n" : "vlsseg4e32.v v16, (s0), zero\n";
      if (dice.percent(50))
        assembly += ahead ? "vmv.v.v v22, v16\n" : "vle32.v v16, (s0)\n";
    }
    std::vector<uint32_t> common;
    llvm::copy_if(first.widths, std::back_inserter(common),
                  [&](uint32_t bits) { return llvm::is_contained(second.widths, bits); });
    emit(first, earlier, dice.pick(common.empty() ? first.widths : common), bytes, viaMask);
    assembly += text(".rept {0}; nop; .endr\n", dice.oneOf({0, 0, 0, 1, 2, 3}));
    emit(second, later, common.empty() ? second.widths[0] : width, bytes, viaMask);
    assembly += "vsetvli a2, zero, e32, m8, tu, mu; vmadd.vx v24, a6, v0; vle32.v v0, (a1)\n"
                "vmadd.vx v24, a6, v8; vadd.vv v24, v24, v0\n";
  }

  void check() {
    b.add(std::exchange(assembly, ""));
    b("li a0, {0}; vs8r.v v24, (a0)", sums);
    b.checkMemory(sums, 8 * size, [](uint32_t) { return "a sum of the registers and the stores"; });
  }

private:
  std::array<uint32_t, 4> shuffled() {
    std::array<uint32_t, 4> blocks = {0, 4, 8, 12};
    for (uint32_t index = 1; index < blocks.size(); ++index)
      std::swap(blocks[index], blocks[b.dice.below(index + 1)]);
    return blocks;
  }

  void configure(uint32_t bits, uint32_t bytes) {
    if (std::exchange(width, bits) == bits)
      return;
    uint32_t length = 8 * bytes / bits;
    assembly += length < 32
                    ? text("vsetivli zero, {0}, e{1}, m2, tu, mu\n", length, bits)
                    : text("li a2, {0}; vsetvli zero, a2, e{1}, m2, tu, mu\n", length, bits);
  }

  void emit(const Form &form, std::array<uint32_t, 4> blocks, uint32_t bits, uint32_t bytes,
            bool wantsMask) {
    configure(bits, bytes);
    bool masked = blocks[0] != 0 && (wantsMask || b.dice.percent(20));
    assembly += text(form.pattern, blocks[0], blocks[1], blocks[2], masked ? ", v0.t" : "", bits);
    assembly += "\n";
  }

  Builder &b;
  uint32_t size, dataBytes = 16 * size + 10 * 1024, stored = 0, sums = 0, width = 0;
  std::string assembly;
};

void chains(Builder &b, llvm::ArrayRef<Form> firsts) {
  Chains chains(b);
  uint32_t relation = 0;
  for (const Form &first : firsts) {
    if (first.isFloat && !b.target.vector.hasFloats)
      continue;
    b.begin(text("each kind of instruction behind one of the kind {0}", first.name));
    for (const Form &second : forms)
      if (!second.isFloat || b.target.vector.hasFloats)
        for (uint32_t each : {0U, 1 + relation++ % 4})
          chains.pair(first, second, each);
    chains.check();
  }
}

/// Hazards are kept for each row apart, so each kind is tried on each register. A hazard shows best
/// on the last row of a vector of `length` words.
void eachRegister(Builder &b, uint32_t first, uint32_t count, uint32_t length) {
  struct Use {
    const char *pattern; ///< {0} is the register, {1} and {2} are sources, and {3} takes a result.
    bool isAccess = false;
  };
  const Use writers[] = {{"vadd.vv v{0}, v{1}, v{2}"},
                         {"vle32.v v{0}, (a0)", true},
                         {"vdivu.vv v{0}, v{1}, v{2}"},
                         {"vlse32.v v{0}, (a0), a4", true}};
  const Use readers[] = {
      {"vremu.vv v{3}, v{0}, v{2}"},    {"vsse32.v v{0}, (a1), a4; vlse32.v v{3}, (a1), a4", true},
      {"vslidedown.vx v{3}, v{0}, a3"}, {"vse32.v v{0}, (a1); vle32.v v{3}, (a1)", true},
      {"vrgather.vx v{3}, v{0}, a3"},   {"vsub.vv v{3}, v{1}, v{0}"}};
  uint32_t size = b.target.vector.registerBits / 8, lanes = b.target.vector.datapathBits / 32;
  uint32_t stride = std::min(2 * b.target.scratchpad.banks, 4 * 4096 / size);
  b.noise(b.scratchpad(0), 4096 + 1024 + size);
  b("li a1, {0}; li a3, {1}; li a4, {2}; li a5, {3}; li a6, 33; li a2, {4}\n"
    "vsetvli zero, a2, e32, m1, tu, mu",
    b.scratchpad(8192), length - lanes, stride, b.scratchpad(12 * 1024 + size) - size, length);
  for (uint32_t index = first; index < first + count; ++index) {
    auto other = [&](uint32_t step) { return (index + 5 * step) % 32; };
    std::string assembly = text("vle32.v v{0}, (s0); vmv.v.v v{1}, v{0}\n", other(4), other(3));
    auto pair = [&](const Use &earlier, const Use &later, bool isQueued) {
      auto use = [&](const Use &each) {
        return text(each.pattern, index, other(1), other(2), other(3)) + "\n";
      };
      assembly += text("addi a0, s0, {0}; vle32.v v{1}, (a0); vsrl.vi v{2}, v{1}, 20\n"
                       "vrsub.vi v{3}, v{1}, 0; addi a0, a0, 4; csrr a2, vxsat\n",
                       4 * b.dice.below(255), other(1), other(2), index);
      if (isQueued)
        assembly +=
            text(earlier.isAccess ? "vlse32.v v{0}, (s0), a4\n" : "vdivu.vv v{0}, v{1}, v{1}\n",
                 other(5), other(1));
      assembly += use(earlier) + use(later);
      assembly +=
          text("vmadd.vx v{0}, a6, v{1}; vmadd.vx v{0}, a6, v{2}\n", other(4), index, other(3));
    };
    for (const Use &writer : writers)
      for (const Use &reader : readers)
        if (writer.isAccess != reader.isAccess || &writer >= &writers[2])
          pair(writer, reader, /*isQueued=*/false);
    for (size_t pipe : {0, 1})
      for (bool isQueued : {false, true}) {
        pair(readers[pipe], writers[1 - pipe], isQueued);
        pair(writers[2 + pipe], writers[1 - pipe], isQueued);
        pair(writers[isQueued ? pipe : 2 + pipe], isQueued ? readers[3 - pipe] : writers[pipe],
             isQueued);
      }
    b.begin(text("each kind of hazard on v{0}", index));
    b("{0} vse32.v v{1}, (a5)", assembly, other(4));
    b.checkMemory(b.scratchpad(12 * 1024), 4 * length,
                  [](uint32_t) { return "a sum of the results"; });
  }
}

/// A slide's beat reads two rows that move with its offset. It must wait for both, and hold both
/// against a load while it waits behind a division.
void slides(Builder &b) {
  uint32_t lanes = b.target.vector.datapathBits / 32, bytes = 12 * lanes;
  b.noise(b.scratchpad(0), 0x1000 + 3 * bytes);
  b("li a0, 3 * {0}; vsetvli zero, a0, e32, m4, tu, mu; li a1, {1}; li a4, {2}; li a5, {3}\n"
    "vle32.v v24, (s0)",
    lanes, b.scratchpad(0x1000), 1024 / lanes, b.scratchpad(0x1000 + 2 * bytes));
  for (const char *slide : {"vslideup.vx", "vslidedown.vx"})
    for (uint32_t offset : {0U, 1U, 2U, lanes - 1, lanes, lanes + 1, 2 * lanes - 1, 2 * lanes + 1})
      for (const char *pair : {"vlse32.v v16, (s0), a4; {0} v8, v16, a3",
                               "vdivu.vv v4, v24, v24; {0} v8, v16, a3; vle32.v v16, (s0)"}) {
        b.begin(text("`{0}` by {1}", text(pair, slide), offset));
        b("li a3, {0}; vl4re32.v v16, (a1); vmv.v.i v8, 0; csrr a2, vxsat; {1}; vse32.v v8, (a5)",
          offset, text(pair, slide));
        b.checkMemory(b.scratchpad(0x1000 + 2 * bytes), bytes);
      }
}

/// The addresses of a queued access are kept in full, in each place of the queue and for any
/// stride.
void distantAccesses(Builder &b) {
  const Target &target = b.target;
  b.add("vsetivli zero, 4, e8, m1, tu, mu; vmv.v.i v16, 1");
  for (MemoryRegion memory :
       std::initializer_list<MemoryRegion>{target.scratchpad, target.code, target.dram})
    for (uint32_t offset : {0U, memory.bytes / 3, memory.bytes / 3 * 2, memory.bytes - 4}) {
      uint32_t address = memory.base + (offset & ~3U);
      if (memory.base == target.code.base && offset < memory.bytes / 2)
        continue;
      b.noise(address, 4);
      for (int byte : {0, 3}) {
        b.begin(text("a load from {0:x8} behind a vector store", address + byte));
        b("li a0, {0}; li a2, {1}; vmv.v.x v8, a2; vdivu.vv v8, v8, v16; vse8.v v8, (a0)\n"
          "lb a2, {2}(a0)",
          address, b.dice.word(), byte);
        b.check("a2");
      }
    }

  auto reach = [&](uint32_t from, uint32_t to, const char *access) {
    b.noise(to, 4);
    b.begin(text("a load from {0:x8} behind `{1}` from {2:x8}", to, access, from));
    b("li a0, {0}; li a1, {1}; li a2, {2}; vsetivli zero, 2, e8, m1, tu, mu; vmv.v.x v8, a2\n"
      "vsetivli zero, 2, e32, m1, tu, mu; vid.v v12; vmul.vx v12, v12, a1; add a3, a0, a1\n"
      "vsetivli zero, 2, e8, m1, tu, mu; vdivu.vv v8, v8, v16; {3}; lb a2, (a3)",
      from, to - from, b.dice.word(), access);
    b.check("a2");
  };
  auto bothWays = [&](uint32_t first, uint32_t second,
                      const char *access = "vsse8.v v8, (a0), a1") {
    reach(first, second, access);
    reach(second, first, access);
  };
  for (uint32_t stride = 4; stride < target.dram.bytes; stride *= 2) {
    uint32_t base = stride < target.scratchpad.bytes ? target.scratchpad.base : target.dram.base;
    bothWays(base, base + stride);
  }
  for (uint32_t far : {target.code.base + target.code.bytes - 4, target.dram.base})
    bothWays(target.scratchpad.base, far);
  bothWays(b.scratchpad(0), b.scratchpad(1024), "vsuxei32.v v8, (a0), v12");
}

/// A vector access waits behind a slow operation while the core reaches for its first or last byte.
void scalarAccesses(Builder &b) {
  struct Shape {
    const char *access; ///< Behind `vl` or `vs`.
    int first, last;
  };
  const Shape shapes[] = {{"e8.v v8, (a0)", 0, 3},          {"e32.v v8, (a0)", 0, 15},
                          {"seg3e16.v v8, (a0)", 0, 23},    {"se16.v v8, (a0), a3", 0, 61},
                          {"se32.v v8, (a0), a4", -60, 3},  {"sseg2e8.v v8, (a0), a4", -60, 1},
                          {"uxei8.v v8, (a0), v1", 0, 255}, {"uxseg2ei16.v v8, (a0), v2", 0, 1027}};
  uint32_t middle = b.noise(b.scratchpad(0), 2048) + 128;
  b.place(b.scratchpad(2048), {0xff10'0400, 0, 0x0100'0000, 0x0402'0010});
  b("vsetivli zero, 4, e8, m1, tu, mu; li a0, {0}; vle8.v v1, (a0); addi a0, a0, 8\n"
    "vle16.v v2, (a0); li a3, 20; li a4, -20; addi a5, s0, 1536",
    b.scratchpad(2048));
  b.add("vl8re8.v v8, (s0)");
  int round = 0;
  for (const Shape &shape : shapes)
    for (bool stores : {true, false})
      for (int offset : {shape.first, shape.last})
        for (auto [size, letter] : {std::pair{1, "b"}, {2, "h"}, {4, "w"}}) {
          llvm::StringRef access = shape.access;
          // Bytes may start anywhere, so that the core's access only just meets them.
          uint32_t base = middle + (access.contains("e8") || access.contains("i8") ? 3 : 0);
          if (access.contains("e8") && offset == shape.last)
            base -= (base + offset) % 4;
          uint32_t address = (base + offset) & -size;
          b.begin(text("{0}{1} at {2:x8} behind `{3}{4}` at {5:x8}", stores ? "l" : "s", letter,
                       address, stores ? "vs" : "vl", access, base));
          b("li a0, {0}; li a1, {1}; li a2, {2}; vmv.v.x v9, a2; vmv.v.x v10, a2; li a2, {3}\n"
            "vmv.v.x v8, a2; vmv.v.i v16, 1; vdivu.vv v8, v8, v16; vdivu.vv v8, v8, v16\n"
            ".rept {4}; vle8.v v20, (a5); .endr; {5}{6}; {7}{8} a2, (a1)\n"
            "vsetivli zero, 4, e32, m1, tu, mu; vse32.v v8, (a5)",
            base, address, b.dice.word(), b.dice.word(), round++ % 3, stores ? "vs" : "vl", access,
            stores ? "l" : "s", letter);
          b.check("a2");
          if (!stores) {
            b.add("vle32.v v8, (a5); vadd.vv v8, v8, v9; vadd.vv v8, v8, v10; vse32.v v8, (a5)");
            b.checkMemory(b.scratchpad(1536), 16);
          }
          b.add("vle32.v v8, (s0); vle32.v v9, (s0); vle32.v v10, (s0)\n"
                "vsetivli zero, 4, e8, m1, tu, mu");
        }
}

/// The core runs far ahead of the vector unit, and meets what that has yet to do.
void backlog(Builder &b) {
  uint32_t depth = b.target.vector.queueDepth;
  b.noise(b.scratchpad(0), 2048);
  const char *slow = "vsetivli zero, 4, e32, m1, tu, mu; vle32.v v8, (s0); vmv.v.i v16, 1\n"
                     ".rept 6; vdivu.vv v8, v8, v16; .endr\n";
  for (const char *filler : {"addi a0, a0, 16; vse32.v v8, (a0)", "vadd.vi v8, v8, 1",
                             "addi a0, a0, 16; vse32.v v8, (a0); vadd.vi v8, v8, 3"})
    for (uint32_t count : {depth - 1, depth + 1, depth + 3}) {
      b.begin(text("{0} times `{1}` behind a slow operation", count, filler));
      b("mv a0, s0; {0} .rept {1}; {2}; .endr; vse32.v v8, (s0); lw a2, 16(s0); lw a3, (a0)", slow,
        count, filler);
      b.check("a2");
      b.check("a3");
      b.checkMemory(b.scratchpad(0), 16 * (depth + 4));
    }
  std::vector<const char *> meetings = {
      "vmv.x.s a2, v8; addi a2, a2, 1",
      "vmv.x.s a2, v8; li a2, 3; fence; csrr a3, vxsat",
      "vcpop.m a2, v8; vadd.vx v9, v8, a2; vmv.x.s a2, v9",
      "vmv.x.s zero, v8; add a2, zero, zero",
      "vsaddu.vi v9, v8, -1; csrrw a2, vxsat, zero",
      "vsaddu.vi v9, v8, -1; csrrw a2, vcsr, zero",
      "vsaddu.vi v9, v8, -1; csrwi vxsat, 0; vmv.x.s a2, v9; mv a2, a2; csrr a2, vxsat",
      "vssrl.vi v9, v8, 1; csrwi vxrm, 3; vssrl.vi v9, v9, 2; csrwi vxrm, 0; vmv.x.s a2, v9",
      "lw a1, 4(s0); vadd.vx v9, v8, a1; lw a1, 8(s0); vmv.x.s a2, v9",
      "csrr a1, vxsat; li a1, 0; li a2, 3; div a1, s0, a2; vadd.vx v9, v8, a1; vmv.x.s a2, v9",
      ("li a1, 4; sw a1, 20(s0); lw a1, 20(s0); vlse32.v v9, (s0), a1; vredsum.vs v9, v9, v9; "
       "vmv.x.s a2, v9")};
  if (b.target.vector.hasFloats)
    meetings.insert(meetings.end(),
                    {"vfcvt.f.x.v v9, v8; csrrw a2, fflags, zero",
                     "vmv.v.i v9, 0; vfdiv.vv v9, v8, v9; csrrw a2, fcsr, zero",
                     "vfredosum.vs v9, v8, v8; csrrw a2, fflags, zero",
                     "vfredusum.vs v9, v8, v8; csrrw a2, fflags, zero",
                     "vfmv.f.s f1, v8; fneg.s f1, f1; vfmv.v.f v9, f1; vmv.x.s a2, v9",
                     ("vfcvt.f.x.v v9, v8; fsrmi 3; vfcvt.f.x.v v10, v8; fsrmi 0; "
                      "vsub.vv v9, v9, v10; vredsum.vs v9, v9, v9; vmv.x.s a2, v9")});
  for (const char *meeting : meetings) {
    b.begin(text("`{0}` behind a slow operation", meeting));
    b("{0} {1}", slow, meeting);
    b.check("a2");
  }
  // Some instructions work whatever the length, and so wait for their operands.
  for (const char *reader :
       {"vmv.x.s a2, v0", "vmv.x.s a2, v8", "vcpop.m a2, v8", "vfirst.m a2, v8",
        "vmv1r.v v9, v8; vmv.x.s a2, v9", "vs1r.v v8, (a0); lw a2, (a0)"}) {
    b.begin(text("`{0}` at a length of 0, behind a slow load", reader));
    b("addi a0, s0, {0}; {1} vse32.v v8, (s0); vle32.v v0, (a0); vle32.v v8, (a0); addi a0, s0, "
      "1024\n"
      "vsetivli zero, 0, e32, m1, tu, mu; {2}",
      4 * b.dice.between(64, 192), slow, reader);
    b.check("a2");
  }
  b.begin("a slide whose last element is the first of a row still to come");
  uint32_t lanes = b.target.vector.datapathBits / 32;
  b("li a1, {0}; li a2, 2 * {0}; li a3, {1}; vsetvli zero, a2, e32, m2, tu, mu; vmv.v.i v8, 0\n"
    "vlse32.v v8, (s0), a3; vsetivli zero, 1, e32, m2, tu, mu; vslidedown.vx v10, v8, a1\n"
    "vmv.x.s a2, v10",
    lanes, 1024 / lanes);
  b.check("a2");
  b.begin("an instruction that a vector store rewrites ahead of fence.i");
  b("li a1, {0}; {1} vmv.v.x v8, a1; vsetivli zero, 1, e32, m1, tu, mu\n"
    "auipc a0, 0; addi a0, a0, 16; vse32.v v8, (a0); fence.i; li a2, 0",
    random::assemble("li a2, 77")[0], slow);
  b.check("a2");
}

} // namespace

void addHazardTests(Suite &suite) {
  suite.addDrawn(Stage::Hazards, "backlog", Block::Vector, Vectors, backlog);
  suite.addDrawn(Stage::Hazards, "scalar-accesses", Block::Vector, Vectors, scalarAccesses);
  suite.add(Stage::Hazards, "slides", Block::Vector, Vectors, slides);
  suite.add(Stage::Hazards, "distant-accesses", Block::Vector, Vectors, distantAccesses);
  const Target::Vector &vector = suite.target.vector;
  for (uint32_t first = 0; first < 32; first += 8)
    suite.addDrawn(Stage::Hazards, text("on-v{0}-to-v{1}", first, first + 7), Block::Vector,
                   Vectors, [=](Builder &b) {
                     eachRegister(b, first, 8, vector.registerBits / 32);
                     if (vector.datapathBits < vector.registerBits)
                       eachRegister(b, first, 8, vector.datapathBits / 32);
                   });
  constexpr size_t group = 2;
  for (size_t index = 0; index < std::size(forms); index += group)
    suite.addDrawn(Stage::Hazards,
                   text("after-{0}-or-{1}", forms[index].name, forms[index + 1].name),
                   Block::Vector, forms[index].isFloat ? VectorFloats : Vectors,
                   [=](Builder &b) { chains(b, llvm::ArrayRef(forms).slice(index, group)); });
}

} // namespace sluice::bringup
