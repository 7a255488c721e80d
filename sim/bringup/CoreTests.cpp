// The scalar core, all but its float arithmetic and its traps.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"

namespace sluice::bringup {
namespace {

using namespace random::field;

constexpr uint32_t a0 = 10, a1 = 11, a2 = 12;

/// The corners against each other, then `drawn` pairs at random.
std::vector<std::pair<uint32_t, uint32_t>> operandPairs(Builder &b, int drawn) {
  constexpr uint32_t corners[] = {0, 1, ~0U, 0x8000'0000, 0x7fff'ffff};
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  for (uint32_t first : corners)
    for (uint32_t second : corners)
      pairs.emplace_back(first, second);
  while (drawn--) {
    uint32_t first = b.dice.integer(32);
    pairs.emplace_back(first, b.dice.integer(32));
  }
  return pairs;
}

void branches(Builder &b) {
  for (const char *name : {"beq", "bne", "blt", "bge", "bltu", "bgeu"})
    for (auto [first, second] : operandPairs(b, 4)) {
      b.begin(text("{0} of {1:x8} and {2:x8}", name, first, second));
      b.code.constant(a0, first);
      b.code.constant(a1, second);
      b("li a2, 1; {0} a0, a1, 1f; addi a2, a2, 2; 1: addi a2, a2, 4", name);
      b.check("a2");
    }
  for (uint32_t bit = 0; bit < 32; ++bit) {
    b.begin(text("bne of values that differ in bit {0}", bit));
    b.code.constant(a0, 1U << bit);
    b.add("li a2, 1; bne a0, zero, 1f; li a2, 2; 1:");
    b.check("a2");
  }
}

void arithmetic(Builder &b, std::initializer_list<const char *> names, int drawn) {
  for (const char *name : names)
    for (auto [first, second] : operandPairs(b, drawn)) {
      b.begin(text("{0} of {1:x8} and {2:x8}", name, first, second));
      b.code.constant(a0, first);
      b.code.constant(a1, second);
      b.code.emit(name, rd(a2) | rs1(a0) | rs2(a1));
      b.check("a2");
    }
}

void immediates(Builder &b) {
  for (llvm::StringRef name :
       {"addi", "slti", "sltiu", "xori", "ori", "andi", "slli", "srli", "srai"})
    for (auto [value, immediate] : operandPairs(b, 12)) {
      immediate &= name == "slli" || name.starts_with("sr") ? 31 : 0xfff;
      b.begin(text("{0} of {1:x8} and {2:x}", name, value, immediate));
      b.code.constant(a0, value);
      b.code.immediate(name, a2, a0, immediate);
      b.check("a2");
    }
  for (const char *name : {"lui", "auipc"})
    for (uint32_t upper : {0U, 0xaaaa'a000U, 0x5555'5000U}) {
      b.begin(text("{0} of {1:x8}", name, upper));
      b.code.emit(name, rd(a2) | upper);
      b.check("a2");
    }
}

void jumps(Builder &b) {
  for (uint32_t gap = 4; gap <= std::min(4096U, b.target.code.bytes / 16); gap *= 2) {
    b.begin(text("jumps over {0} bytes, in both directions", gap));
    b("jal a0, 2f; 1: jal a1, 3f; .zero {0}; 2: jal a2, 1b; 3:", gap - 4);
    for (const char *link : {"a0", "a1", "a2"})
      b.check(link);
    b("li a0, 0; beqz a0, 2f; 1: addi a0, a0, 1; j 3f; .zero {0}; 2: beqz a0, 1b; 3:",
      std::min(gap - 4, 4000U));
    b.check("a0");
  }
  for (int offset : {0, 1, -2048, 2047, 1364}) {
    b.begin(text("jalr with the offset {0}", offset));
    b("auipc a0, 0; addi a0, a0, 21; addi a0, a0, {0}; jalr a0, {1}(a0); li a0, 0",
      -std::max(offset, -2047), std::max(offset, -2047));
    b.check("a0");
  }
  b.begin("a loop");
  b.add("li a0, 0; li a1, 9; 1: add a0, a0, a1; addi a1, a1, -1; bnez a1, 1b; wfi; fence; fence.i");
  b.check("a0");
}

void loadsAndStores(Builder &b) {
  uint32_t area = b.noise(b.scratchpad(0), 64);
  for (auto [store, size] : {std::pair{"sw", 4}, {"sh", 2}, {"sb", 1}})
    for (int at = 0; at < 4; at += size) {
      b.begin(text("{0} at byte {1} of a word", store, at));
      int offset = b.dice.between(-2048, 2047);
      b("li a0, {0}; li a1, {1}; {2} a1, {3}(a0)", area + 4 + at - offset, b.dice.word(), store,
        offset);
      b.checkMemory(area, 12);
    }
  for (uint32_t value : {0x80ff'7f01U, 0x7f01'80ffU, 0x0180'0080U})
    for (auto [load, size] : {std::pair{"lw", 4}, {"lh", 2}, {"lhu", 2}, {"lb", 1}, {"lbu", 1}})
      for (int at = 0; at < 4; at += size) {
        b.begin(text("{0} at byte {1} of {2:x8}", load, at, value));
        int offset = b.dice.between(-2048, 2047);
        b("li a1, {0}; sw a1, 8(s0); li a0, {1}; {2} a2, {3}(a0)", value, area + 8 + at - offset,
          load, offset);
        b.check("a2");
      }
  for (const char *user :
       {"add a2, zero, a2", "li a2, 5", "sw a2, 20(s0); lw a2, 20(s0)", "lw a2, 24(s0)",
        "lw zero, 24(s0); add a2, a2, zero", "li a0, 3; div a2, a2, a0", "mul a2, a2, a2",
        "remu a2, a2, s0", "divu a2, s0, a2", "j 1f; div a2, s0, s0; 1: remu a2, a2, s0",
        "bnez a2, 1f; li a2, 1; 1:", "csrw mscratch, a2; csrr a2, mscratch"}) {
    b.begin(text("a load followed by `{0}`", user));
    b("li a2, 0; lw a2, 16(s0); {0}; nop; nop", user);
    b.check("a2");
  }
}

void integerRegisters(Builder &b) {
  uint32_t area = b.noise(b.scratchpad(0), 128);
  for (uint32_t flip : {0U, ~0U})
    for (uint32_t base : {1, 2}) {
      b.begin("a value of its own in each integer register");
      for (uint32_t index = 0; index < 32; ++index)
        b.code.constant(index, index == base ? area : (index + 1) * 0x9e37'79b9 ^ flip);
      for (uint32_t index = 0; index < 32; ++index)
        b.code.store("sw", index, base, 4 * index);
      b.setUpRegisters();
      b.checkMemory(area, 128,
                    [=](uint32_t address) { return text("x{0}", (address - area) / 4); });
    }
}

/// With sign injection for an operation, since that leaves the float unit least to do.
void floatRegisters(Builder &b) {
  uint32_t area = b.noise(b.scratchpad(0), 512);
  for (const char *copy : {"flw f{0}, {1}(s0)", "lw a0, {1}+128(s0); fmv.w.x f{0}, a0",
                           "flw f{0}, {1}+256(s0); fneg.s f{0}, f{0}"}) {
    b.begin("a value of its own in each float register",
            llvm::StringRef(copy).contains("fneg") ? Block::Float : Block::Core);
    for (uint32_t index = 0; index < 32; ++index)
      b(copy, index, 4 * index);
    for (uint32_t index = 0; index < 32; ++index)
      b("fsw f{0}, {1}(s0)", index, 384 + 4 * index);
    b.checkMemory(area + 384, 128,
                  [=](uint32_t address) { return text("f{0}", (address - area - 384) / 4); });
  }
  for (const char *user :
       {"fmv.s f3, f2", "fsgnj.s f3, f1, f2", "fsgnjx.s f3, f2, f2", "fmv.w.x f2, s0; fmv.s f3, f2",
        "flw f2, 8(s0); fmv.s f3, f2", "fsw f2, 12(s0); flw f3, 12(s0)",
        "fneg.s f4, f5; fneg.s f3, f6; fneg.s f7, f8; fsgnj.s f3, f3, f4"}) {
    b.begin(text("a float operation followed by `{0}`", user));
    b("fmv.s f2, f1; fneg.s f2, f1; {0}; fmv.x.w a2, f3", user);
    b.check("a2");
  }
}

void statusRegisters(Builder &b, std::initializer_list<const char *> writable,
                     std::initializer_list<const char *> readable) {
  auto checkAll = [&] {
    for (auto names : {writable, readable})
      for (const char *name : names) {
        b("csrr a2, {0}", name);
        b.check("a2");
      }
  };
  b.begin("the status registers at the start");
  checkAll();
  for (const char *name : writable) {
    b.begin(text("writes to {0}", name));
    for (const char *write :
         {"li a0, 0x55555555; csrrw a2, {0}, a0", "li a0, 0xaaaaaaaa; csrrw a2, {0}, a0",
          "li a0, 0x0f0f0f0f; csrrs a2, {0}, a0", "li a0, 0x33333333; csrrc a2, {0}, a0",
          "csrrwi a2, {0}, 21", "csrrsi a2, {0}, 14", "csrrci a2, {0}, 7", "csrrw a2, {0}, zero",
          "li a0, -1; csrrw a2, {0}, a0"}) {
      b(write, name);
      b.check("a2");
    }
    checkAll();
    b("csrw {0}, zero", name);
  }
}

void machineRegisters(Builder &b) {
  statusRegisters(b, {"mscratch", "mepc", "mcause", "mtval", "mtvec", "mie", "mip", "mstatush"},
                  {"mhartid", "mcycleh", "cycleh", "minstreth", "instreth"});
  b.begin("the counters");
  b.add("csrr a0, minstret; csrw minstret, zero; nop; csrr a1, instret; sub a2, a1, a0");
  b.check("a0");
  b.check("a2");
  b.add("csrr a0, mcycle; csrw mcycle, zero; nop; csrr a1, cycle; sub a2, a1, a0");
  b.expect("a2", 3, 30);
  b.add("csrr a2, mvendorid; csrr a2, marchid; csrr a2, mimpid");
}

void vectorConfiguration(Builder &b) {
  statusRegisters(b, {"vstart", "vxsat", "vxrm", "vcsr"}, {"vl", "vtype", "vlenb"});
  auto checkResult = [&] {
    b.add("csrr a3, vl; csrr a4, vtype");
    for (const char *reg : {"a2", "a3", "a4"})
      b.check(reg);
  };
  uint32_t most = b.target.vector.registerBits;
  for (uint32_t type = 0; type < 64; ++type) {
    uint32_t bits = type | b.dice.below(4) << 6;
    b.begin(text("vset with the type {0:x}", bits));
    b.code.constant(a0, b.dice.oneOf({b.dice.below(most / 8), most, b.dice.integer(32)}));
    b.code.emit("vsetvli", rd(a2) | rs1(a0) | immediateI(bits));
    checkResult();
    b.code.constant(a1, bits);
    b.code.emit("vsetvl", rd(a2) | rs2(a1));
    checkResult();
    b.code.emit("vsetivli", rd(a2) | rs1(b.dice.below(32)) | immediateI(bits));
    checkResult();
  }
  for (uint32_t bit = 0; bit < 32; ++bit) {
    b.begin(text("vset with bit {0} of the length or the type", bit));
    b.code.constant(a0, 1U << bit);
    b.add("vsetvli a2, a0, e8, m8, ta, ma");
    checkResult();
    b.add("vsetvl a2, s0, a0");
    checkResult();
    if (bit < 11)
      b.code.emit("vsetvli", rd(a2) | immediateI(1 << bit));
    checkResult();
    if (bit < 10)
      b.code.emit("vsetivli", rd(a2) | rs1(3) | immediateI(1 << bit));
    checkResult();
  }
  b.begin("vset that keeps the length, and clears vstart");
  b.add("vsetivli a2, 3, e8, m1, ta, ma; csrwi vstart, 1; vsetvli zero, zero, e16, m2, tu, mu\n"
        "csrr a2, vstart");
  checkResult();
}

} // namespace

void addCoreTests(Suite &suite) {
  auto drawn = [&](const char *name, void (*write)(Builder &)) {
    suite.addDrawn(Stage::Core, name, Block::Core, Nothing, write);
  };
  drawn("branches", branches);
  drawn("immediates", immediates);
  drawn("add-and-logic",
        [](Builder &b) { arithmetic(b, {"add", "sub", "slt", "sltu", "and", "or", "xor"}, 8); });
  drawn("shifts", [](Builder &b) { arithmetic(b, {"sll", "srl", "sra"}, 24); });
  drawn("multiply", [](Builder &b) { arithmetic(b, {"mul", "mulh", "mulhsu", "mulhu"}, 16); });
  drawn("divide", [](Builder &b) { arithmetic(b, {"div", "divu", "rem", "remu"}, 40); });
  drawn("loads-and-stores", loadsAndStores);
  auto add = [&](const char *name, unsigned needs, void (*write)(Builder &)) {
    suite.add(Stage::Core, name, Block::Core, needs, write);
  };
  add("jumps", Nothing, jumps);
  add("integer-registers", Nothing, integerRegisters);
  add("machine-registers", Nothing, machineRegisters);
  add("vector-configuration", Vectors, vectorConfiguration);
  add("float-status", Floats,
      [](Builder &b) { statusRegisters(b, {"fflags", "frm", "fcsr"}, {}); });
  add("float-registers", Floats, floatRegisters);
}

} // namespace sluice::bringup
