// Each class of vector instruction, one instruction at a time.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"
#include "sim/bringup/VectorClasses.h"
#include "sim/iss/Disassemble.h"
#include "sim/random/Stream.h"

namespace sluice::bringup {
namespace {

using namespace iss;
using Mode = VectorAccess::Mode;

uint32_t registerBytes(const Builder &b) { return b.target.vector.registerBits / 8; }

/// Loads `count` registers from the top of `memory`, and stores them back.
void registers(Builder &b, MemoryRegion memory, uint32_t count) {
  uint32_t size = registerBytes(b), bytes = count * size;
  if (2 * bytes > memory.bytes)
    return b.skip("the registers do not fit the memory");
  uint32_t to = memory.base + memory.bytes - bytes, from = to - bytes;
  b.noise(from, 2 * bytes);
  b.begin("a value of its own in each vector register");
  for (int pass = 0; pass < 2; ++pass) {
    for (const char *access : {"li a0, {0}; vl1re32.v v{2}, (a0)", "li a0, {1}; vs1r.v v{2}, (a0)"})
      for (uint32_t index = 0; index < count; ++index)
        b(access, from + index * size, to + index * size, index);
    b.add("fence");
    b.checkMemory(to, bytes, [=](uint32_t address) {
      return text("v{0} from byte {1}", (address - to) / size, (address - to) % size);
    });
    if (!pass)
      b("li a0, {0}; li a1, {1}; 1: lw a2, (a0); not a2, a2; sw a2, (a0); addi a0, a0, 4\n"
        "bne a0, a1, 1b",
        from, to);
  }
}

void sweep(Builder &b, random::Stream stream, bool checksAreas = false) {
  if (!stream.isComplete)
    return b.skip("its results do not fit the scratchpad");
  for (const Segment &segment : stream.data)
    b.place(segment);
  b.add(stream.opening);
  for (const auto &step : stream.steps)
    b.add(step);
  b.add("fence; csrw mtvec, zero");
  b.setUpRegisters();
  if (stream.logged.bytes)
    b.checkMemory(stream.logged.base, llvm::alignTo(stream.logged.bytes, 4),
                  [log = std::move(stream.log)](uint32_t address) {
                    const auto &entry = llvm::partition_point(
                        log, [&](auto &other) { return other.address <= address; })[-1];
                    VectorType type{entry.vtype};
                    return text("{0} from byte {1} after `{2}` at e{3}, m{4}{5}, vl {6}",
                                entry.what, address - entry.address, disassemble(entry.instruction),
                                8 << type.elementLog(), type.groupLog() < 0 ? "f" : "",
                                1 << std::abs(type.groupLog()), entry.lengthBound);
                  });
  for (MemoryRegion area : stream.areas)
    if (checksAreas && !b.target.dram.contains(area.base))
      b.checkMemory(area.base, area.bytes);
}

void faultOnlyFirst(Builder &b) {
  const Target &target = b.target;
  uint32_t result = b.scratchpad(0), size = registerBytes(b);
  b.place(b.scratchpad(0), std::vector<uint32_t>(size));
  // Of some loads only the length is checked, and they read what nothing has written.
  b.sanitizes = false;
  for (MemoryRegion memory :
       std::initializer_list<MemoryRegion>{target.scratchpad, target.code, target.dram}) {
    uint32_t end = memory.base + memory.bytes;
    b.noise(end - 64, 64);
    for (auto [load, segment] : {std::pair{"vle8ff.v", 1}, {"vle32ff.v", 4}, {"vlseg3e16ff.v", 6}})
      for (int left : {1, 3, 4, 5}) {
        if (memory.base == target.dram.base && left != 3)
          continue;
        b.begin(text("{0} with room for {1} of 4 before {2:x8}", load, left, end));
        b("vl4re8.v v4, (s0); vsetivli zero, 4, e32, m1, tu, mu; li a0, {0}; {1} v4, (a0)\n"
          "csrr a2, vl; vs4r.v v4, (s0)",
          end - left * segment - (segment == 6 ? 2 * (left % 2) : 0), load);
        b.check("a2");
        for (uint32_t field = 0; field < 3; ++field)
          b.checkMemory(result + field * size, 16);
      }
    // In any other kind of access, the field that marks these loads names a register.
    for (const char *load : {"vlse8.v v8, (a0), x16", "vluxei8.v v8, (a0), v16"}) {
      b.begin(text("the length of `{0}` just before {1:x8}", load, end));
      b("vsetivli zero, 2, e8, m1, tu, mu; li x16, 0; vmv.v.i v16, 0; li a0, {0}; {1}; csrr a2, vl",
        end - 1, load);
      b.check("a2");
    }
    b.begin(text("the length of a load before {0:x8} that is all masked off", end));
    b("vsetivli zero, 8, e8, m1, tu, mu; vmclr.m v0; li a0, {0}; vle8ff.v v8, (a0), v0.t\n"
      "csrr a2, vl",
      end - 3);
    b.expect("a2", 3, 3);
    b("li a1, {0}", memory.base == target.dram.base ? 2 : 8 * size);
    for (uint32_t left = 1; left <= memory.bytes; left *= 2) {
      b.begin(text("the length of vle8ff.v from {0} bytes before {1:x8}", left, end));
      b("vsetvli zero, a1, e8, m8, tu, mu; li a0, {0}; vle8ff.v v8, (a0); csrr a2, vl", end - left);
      b.check("a2");
    }
  }
}

void farAccesses(Builder &b) {
  const Target &target = b.target;
  b.noise(b.scratchpad(0), 128);
  for (uint32_t far : {target.code.base + target.code.bytes - 64, b.dram(0xfe0)}) {
    b.noise(far, 64);
    b("li a0, {0}; li a1, 12; addi a2, a0, 3; addi a3, a0, 38; addi a4, s0, 64", far);
    for (const char *access :
         {"e32.v v4, (a0)", "e8.v v4, (a2)", "se16.v v4, (a0), a1", "seg2e16.v v4, (a3)"})
      for (const char *kind : {"vl", "vs"}) {
        b.begin(text("`{0}{1}` at {2:x8}", kind, access, far));
        b("vsetivli zero, 4, e32, m1, tu, mu; vle32.v v4, (s0); vle32.v v5, (a4); {0}{1}\n"
          "lw a5, 60(a0); vadd.vv v4, v4, v5; vse32.v v4, (s0); lw a6, 60(a0); add a5, a5, a6",
          kind, access);
        b.check("a5");
        b.checkMemory(b.scratchpad(0), 16);
      }
    b.checkMemory(far, 64);
  }
  b.begin("vector accesses to DRAM from code in DRAM", Block::Memory);
  b.place(b.dram(0x400),
          random::assemble("vle32.v v4, (a0); addi a5, a5, 1; vse32.v v4, (s0); ret"));
  b.add("jalr 0x400(s1)");
  b.check("a5");
  b.checkMemory(b.scratchpad(0), 16);
  b.begin("one access to all three memories");
  b.place(b.scratchpad(128), {b.scratchpad(4), target.code.base + target.code.bytes - 4,
                              b.dram(0xfe4), b.scratchpad(8)});
  b.add("addi a0, s0, 128; vle32.v v4, (a0); vluxei32.v v5, (zero), v4; vse32.v v5, (a0)");
  b.checkMemory(b.scratchpad(128), 16);
}

/// Strides and indices of each power of two, which reach every part of the scratchpad.
void wideAccesses(Builder &b) {
  uint32_t top = b.target.scratchpad.bytes;
  b.noise(b.scratchpad(0), 64);
  b.add("vsetivli zero, 2, e32, m1, tu, mu; addi a4, s0, 32; vid.v v8");
  for (uint32_t bit = 64; bit < 2 * top; bit *= 2) {
    uint32_t offset = std::min(bit, top - 8);
    b.noise(b.scratchpad(offset), 8);
    b.begin(text("accesses {0} bytes apart", offset));
    b("li a1, {0}; add a0, s0, a1; neg a2, a1; vmul.vx v9, v8, a1\n"
      "vlse32.v v4, (a0), a2; vluxei32.v v5, (s0), v9; vle32.v v6, (a0); vsub.vv v4, v4, v6\n"
      "vsse32.v v4, (s0), a1; vse32.v v5, (a4)",
      offset);
    for (uint32_t at : {0U, 32U, offset})
      b.checkMemory(b.scratchpad(at), 8);
  }
  b.begin("a negative index, and the last byte of the scratchpad");
  b("li a0, {0}; li a1, -12; vmul.vx v9, v8, a1; vluxei32.v v5, (a4), v9; vse32.v v5, (a4)\n"
    "vle8.v v4, (a4); vse8.v v4, (a0); addi a0, a0, 1; vlse8.v v4, (a0), zero; vse8.v v4, (s0)",
    b.scratchpad(top - 2));
  for (uint32_t at : {0U, 32U, top - 8})
    b.checkMemory(b.scratchpad(at), 8);

  uint32_t size = registerBytes(b), from = b.noise(b.scratchpad(0x1100), size);
  uint32_t to = b.noise(b.scratchpad(0x1100 + 2 * size) - size, size);
  for (uint32_t index : {0x5555'5555U, 0xaaaa'aaaaU}) {
    b.begin(text("indices from {0:x8} in each lane", index));
    b("vsetvli a2, zero, e32, m1, tu, mu; li a0, {0}; vid.v v8; vsll.vi v8, v8, 2\n"
      "vadd.vx v8, v8, a0; li a0, {1}; vluxei32.v v4, (a0), v8; vxor.vx v4, v4, a0\n"
      "li a0, {2}; vse32.v v4, (a0)",
      index, from - index, to);
    b.checkMemory(to, size);
  }
}

void addSweeps(Suite &suite) {
  for (auto [name, mode, count] : {std::tuple{"unit-stride", Mode::Unit, 48},
                                   {"whole-register", Mode::WholeRegister, 10},
                                   {"mask", Mode::Mask, 10},
                                   {"strided", Mode::Strided, 40},
                                   {"indexed", Mode::Indexed, 40},
                                   {"first-only", Mode::FaultOnlyFirst, 20}})
    for (bool isStore : {false, true})
      if (!isStore || mode != Mode::FaultOnlyFirst)
        suite.addDrawn(Stage::Vector, text("{0}-{1}", name, isStore ? "stores" : "loads"),
                       Block::Vector, Vectors | Room, [=](Builder &b) {
                         sweep(b,
                               random::sweepAccesses(b.target, b.dice.word(), mode, isStore, count),
                               isStore);
                       });
  for (const VectorClass &kind : vectorClasses()) {
    // With the lanes known to work, what is left to fail there is the float unit.
    if (&kind == &vectorClasses().back())
      addLaneFloatTests(suite);
    suite.addDrawn(
        Stage::Vector, kind.name, Block::Vector, (kind.isFloat ? VectorFloats : Vectors) | Room,
        [&kind](Builder &b) {
          llvm::StringRef unit = kind.unit;
          uint32_t rounds = unit == "mask" || unit == "permute" || kind.isFloat ? 4 : 2;
          sweep(b, random::sweepOperations(b.target, b.dice.word(), kind.operations, rounds));
        });
  }
}

} // namespace

void addVectorTests(Suite &suite) {
  auto add = [&](const char *name, unsigned needs, const std::function<void(Builder &)> &write) {
    suite.addDrawn(Stage::Vector, name, Block::Vector, needs, write);
  };
  // Code memory takes one word at a time. Once that works, only the way to the others is new.
  add("registers", Vectors, [](Builder &b) { registers(b, b.target.code, 32); });
  suite.addDrawn(Stage::Vector, "scratchpad-port", Block::Memory, Vectors,
                 [](Builder &b) { registers(b, b.target.scratchpad, 32); });
  suite.addDrawn(Stage::Vector, "dram-port", Block::Memory, Vectors,
                 [](Builder &b) { registers(b, b.target.dram, 1); });
  addSweeps(suite);
  add("wide-accesses", Vectors, wideAccesses);
  add("far-accesses", Vectors, farAccesses);
  add("first-only-ends", Vectors, faultOnlyFirst);
}

} // namespace sluice::bringup
