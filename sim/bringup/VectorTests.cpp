// Each class of vector instruction, one instruction at a time.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Suite.h"
#include "sim/bringup/VectorClasses.h"
#include "sim/iss/Disassemble.h"
#include "sim/random/Stream.h"

namespace sluice::bringup {
namespace {

using namespace iss;
using namespace random::field;
using Mode = VectorAccess::Mode;

uint32_t registerBytes(const Builder &b) { return b.target.vector.registerBits / 8; }

void registers(Builder &b) {
  uint32_t size = registerBytes(b), from = b.noise(b.scratchpad(0), 32 * size);
  uint32_t to = b.scratchpad(64 * size) - 32 * size;
  b.begin("a value of its own in each vector register");
  for (uint32_t index = 0; index < 32; ++index)
    b("li a0, {0}; vl1re32.v v{1}, (a0)", from + index * size, index);
  for (int pass = 0; pass < 2; ++pass) {
    for (uint32_t index = 0; index < 32; ++index)
      b("li a0, {0}; vs1r.v v{1}, (a0)", to + index * size, index);
    b.add("fence");
    b.checkMemory(to, 32 * size, [=](uint32_t address) {
      return text("v{0} from byte {1}", (address - to) / size, (address - to) % size);
    });
    b.add("vsetvli a0, zero, e32, m8, ta, ma; .irp n, 0, 8, 16, 24; vnot.v v\\n, v\\n; .endr");
  }
}

void sweep(Builder &b, llvm::function_ref<random::Stream()> draw, bool checksAreas = false) {
  if (llvm::Error error = random::checkRoom(b.target))
    return b.skip(llvm::StringRef(toString(std::move(error))).split(": ").second.str());
  random::Stream stream = draw();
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

/// Whether `word` is illegal under `type`, where that can be told without running it.
bool isIllegal(Instruction word, VectorType type) {
  if (word.isVectorMemory())
    return !VectorAccess(word, type).isLegal();
  const VectorOperation *operation = findVectorOperation(word);
  return word.isVectorArithmetic() && (!operation || !operation->isLegal(word, type));
}

/// Illegal instructions that lie one step from a legal one: a bit, a register or the type.
class Neighbours {
public:
  explicit Neighbours(Builder &b) : b(b) {
    b.catchTraps();
    b.begin("a reserved vector encoding");
  }

  void around(uint32_t opcode, bool keepsSources, uint32_t percent) {
    for (int tries = 0; tries < 200; ++tries) {
      VectorType type = anyType();
      uint32_t word =
          opcode | (keepsSources ? 0 : rs2(8 * b.dice.below(4))) | rd(8 * b.dice.below(4));
      if (!type.isSupported() || isIllegal({word}, type))
        continue;
      Instruction legal{word};
      std::vector<uint32_t> near = {word & ~(rd(31) | unmasked)};
      for (uint32_t bit = 7; bit < 32; ++bit)
        near.push_back(word ^ 1U << bit);
      for (uint32_t source : {legal.rs2(), legal.rs1()})
        for (uint32_t offset : {0, 1, 2, 4})
          near.push_back((word & ~rd(31)) | rd((source + offset) % 32));
      for (uint32_t offset : {0, 1, 2, 4, 6})
        near.push_back((word & ~rs2(31)) | rs2(legal.rd() + offset));
      near.push_back((word & ~rd(31)) | rd(b.dice.between(25, 31)));
      for (uint32_t other : near)
        if (b.dice.percent(percent))
          add(other, type);
      for (int count = 0; count < 3; ++count)
        add(word, anyType());
      return;
    }
  }

  void add(uint32_t word, VectorType type) {
    if (!isIllegal({word}, type))
      return;
    if (std::exchange(current, type.bits) != type.bits)
      b.code.emit("vsetivli", rs1(2) | immediateI(type.bits));
    b.mustTrap(word);
  }

private:
  VectorType anyType() {
    int elementLog = b.dice.between(0, 2);
    return VectorType::of(elementLog, b.dice.between(-2, 3));
  }

  Builder &b;
  uint32_t current = ~0U;
};

void reservedArithmetic(Builder &b, bool floats) {
  Neighbours neighbours(b);
  for (const VectorClass &kind : vectorClasses())
    for (const VectorOperation *operation : kind.operations)
      for (uint32_t form = 0; form < 7 && kind.isFloat == floats; ++form) {
        const Shape &shape = operation->work.shape;
        uint32_t word =
            opcode::vector | operation->funct6 << 26 | funct3(form) |
            rs1(operation->selector < 0 ? 8 * b.dice.between(1, 3) : operation->selector) |
            (shape.rules & AlwaysMasked ? 0 : unmasked);
        if (operation->forms >> form & 1)
          neighbours.around(word, shape.a == Operand::None, operation->selector < 0 ? 70 : 100);
        else if (!floats || (1 << form & (FVV | FVF)))
          neighbours.add(word | rd(8), VectorType::of(floats ? 2 : 1, 0));
      }
  if (floats) {
    b("vsetivli zero, 2, e32, m1, ta, ma");
    for (int mode : {5, 6, 7})
      for (const char *instruction : {"vfadd.vv v1, v2, v3", "vfmv.v.f v1, f0"}) {
        b("fsrmi {0}", mode);
        b.mustTrap(random::assemble(instruction)[0]);
      }
  }
  b.check("s3");
  b.check("s6");
}

void reservedAccesses(Builder &b) {
  Neighbours neighbours(b);
  for (uint32_t kind : {0U, rs2(0x08), rs2(0x0b), rs2(0x10), 1U << 26, 2U << 26})
    for (uint32_t direction : {opcode::loadFloat, opcode::storeFloat})
      for (uint32_t fields : {1, 1, 2, 3, 4, 8})
        neighbours.around(kind | direction | (fields - 1) << 29 | unmasked | rs1(8) |
                              vectorWidth(kind == rs2(0x0b) ? 0 : b.dice.between(0, 2)),
                          kind != 1U << 26, 100);
  b.check("s3");
}

void faultOnlyFirst(Builder &b) {
  const Target &target = b.target;
  uint32_t result = b.scratchpad(0), size = registerBytes(b);
  b.place(b.scratchpad(0), std::vector<uint32_t>(size));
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
}

/// Offsets and indices with one high bit, which must not be taken for small ones.
void largeOffsets(Builder &b) {
  b.noise(b.scratchpad(0), 64);
  b.add("vsetivli zero, 4, e32, m1, tu, mu; vle32.v v2, (s0); addi a1, s0, 16");
  for (uint32_t bit = 0; bit < 32; ++bit) {
    b.begin(text("slides and gathers by 2^{0} + 1", bit));
    b("li a0, {0}; vmv.v.x v3, a0; vmv.v.v v4, v2; vslideup.vx v4, v2, a0\n"
      "vsetvli a2, zero, e32, m1, tu, mu; vid.v v8; vadd.vi v8, v8, 5; vsetivli zero, 4, e32, m1, "
      "tu, mu\n"
      "vslidedown.vx v5, v8, a0; vrgather.vx v6, v8, a0; vrgather.vv v7, v8, v3; li a0, 33\n"
      ".irp n, 5, 6, 7; vmadd.vx v4, a0, v\\n; .endr; vse32.v v4, (a1)",
      (1U << bit) + 1);
    b.checkMemory(b.scratchpad(16), 16);
  }
}

/// At the greatest length, where every row of a group and of a mask counts.
void longVectors(Builder &b, llvm::ArrayRef<const char *> operations, const char *type) {
  uint32_t size = 8 * registerBytes(b), result = b.scratchpad(4 * size) - size;
  b.noise(b.scratchpad(0), 3 * size + 64);
  for (const char *operation : operations) {
    b.begin(text("`{0}` at {1}", operation, type));
    b("li a0, {0}; li a1, {1}; vsetvli a3, zero, {2}, tu, mu; addi a3, a3, -{3}\n"
      "vsetvli a3, a3, {2}, tu, mu; srli a4, a3, 1; addi a4, a4, 3; li a2, 0\n"
      "vl8re8.v v8, (a0); add a0, a0, a1; vl8re8.v v16, (a0); add a0, a0, a1; vl8re8.v v24, (a0)\n"
      "vl1re8.v v0, (s0); {4}; li a0, {5}; vs8r.v v8, (a0)",
      b.scratchpad(4 * b.dice.below(16)), size, type, b.dice.oneOf({0, 0, 1}), operation, result);
    b.check("a2");
    b.checkMemory(result, size);
  }
}

constexpr const char *longIntegers[] = {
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
                       Block::Vector, Vectors, [=](Builder &b) {
                         sweep(
                             b,
                             [&] {
                               return random::sweepAccesses(b.target, b.dice.word(), mode, isStore,
                                                            count);
                             },
                             isStore);
                       });
  for (const VectorClass &kind : vectorClasses()) {
    // With the lanes known to work, what is left to fail there is the float unit.
    if (&kind == &vectorClasses().back())
      addLaneFloatTests(suite);
    suite.addDrawn(Stage::Vector, kind.name, Block::Vector, kind.isFloat ? VectorFloats : Vectors,
                   [&kind](Builder &b) {
                     llvm::StringRef unit = kind.unit;
                     uint32_t rounds = unit == "mask" || unit == "permute" || kind.isFloat ? 4 : 2;
                     sweep(b, [&] {
                       return random::sweepOperations(b.target, b.dice.word(), kind.operations,
                                                      rounds);
                     });
                   });
  }
}

} // namespace

void addVectorTests(Suite &suite) {
  auto add = [&](const char *name, unsigned needs, const std::function<void(Builder &)> &write) {
    suite.addDrawn(Stage::Vector, name, Block::Vector, needs, write);
  };
  add("registers", Vectors, registers);
  addSweeps(suite);
  add("longest", Vectors, [](Builder &b) { longVectors(b, longIntegers, "e8, m8"); });
  add("large-offsets", Vectors, largeOffsets);
  add("wide-accesses", Vectors, wideAccesses);
  add("far-accesses", Vectors, farAccesses);
  add("first-only-ends", Vectors, faultOnlyFirst);
  add("reserved-integers", VectorFloats | NoMore, [](Builder &b) { reservedArithmetic(b, false); });
  add("reserved-floats", VectorFloats | NoMore, [](Builder &b) { reservedArithmetic(b, true); });
  add("reserved-accesses", Vectors | NoMore, reservedAccesses);
}

} // namespace sluice::bringup
