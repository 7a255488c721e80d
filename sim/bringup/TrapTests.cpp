// Traps that a handler takes.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Samples.h"
#include "sim/bringup/Tests.h"
#include "sim/iss/Hart.h"
#include "target/DmaRegisters.h"
#include "target/Xdma.h"

namespace sluice::bringup {
namespace {

using namespace random::field;

void checkTrap(Builder &b) {
  for (const char *reg : {"s3", "s4", "s5", "s6"})
    b.check(reg);
}

/// The simulator says whether the last instruction of `assembly` traps.
void mayTrap(Builder &b, const std::string &assembly, const std::string &afterwards = "") {
  b.begin("`" + assembly + "`");
  b("li a2, 7; {0}; nop; {1}", assembly, afterwards);
  checkTrap(b);
  b.check("a2");
}

void start(Builder &b) {
  b.catchTraps();
  b.add("li s4, 0; li s5, 0; li s6, 0");
}

void causes(Builder &b) {
  start(b);
  for (const char *instruction :
       {"ecall", "ebreak", ".word 0", ".word -1", "auipc a0, 0; jalr a2, 10(a0)", "jal a2, .+6",
        "beq s0, s0, .+6", "bne s0, s0, .+6", "csrrw a2, cycle, zero", "csrrs a2, mhartid, s0",
        "csrrci a2, instret, 1", "csrrsi a2, mhartid, 0", "csrrw a2, misa, zero; li a2, 0",
        "sw zero, (s0); lw a2, (s0); ebreak"})
    mayTrap(b, instruction);

  b.begin("the interrupt enables across a trap");
  for (uint32_t enables : {0x00, 0x08, 0x80, 0x88}) {
    b("li a0, 0x88; csrc mstatus, a0; li a0, {0}; csrs mstatus, a0; csrr a1, mstatus\n"
      "jal a0, 1f; csrr a2, mstatus; auipc a0, 0; addi a0, a0, 24; csrw mepc, a0; mret\n"
      "1: csrw mtvec, a0; ecall; csrr a3, mstatus; li a0, 0x1888",
      enables);
    for (const char *reg : {"a1", "a2", "a3"}) {
      b("and {0}, {0}, a0", reg);
      b.check(reg);
    }
  }
}

void addresses(Builder &b) {
  const Target &target = b.target;
  start(b);
  b.noise(b.scratchpad(0), 16);
  for (const char *access : {"lw", "lh", "lhu", "sw", "sh", "sb"})
    for (int offset = 1; offset < 4; ++offset)
      mayTrap(b, text("{0} a2, {1}(s0)", access, offset));
  b.checkMemory(target.scratchpad.base, 16);

  std::vector<MemoryRegion> regions = {target.code, target.scratchpad, target.dram};
  if (target.dma.binding == Target::Dma::Binding::Registers) {
    regions.push_back({target.dma.base, dma::windowBytes});
    for (const char *access : {"lb", "lh", "sb", "sh"})
      mayTrap(b, text("{0} a2, (s2)", access));
  }
  auto isMapped = [&](uint32_t address) {
    return address - target.dma.base < dma::windowBytes ||
           llvm::any_of(regions, [&](MemoryRegion region) { return region.contains(address); });
  };
  for (MemoryRegion region : regions) {
    std::vector<uint32_t> outside = {region.base - 4, region.base + region.bytes};
    for (uint32_t bit = 1U << 31; bit >= region.bytes; bit /= 2)
      outside.push_back(region.base ^ bit);
    for (auto [index, address] : llvm::enumerate(outside))
      if (address && !isMapped(address))
        mayTrap(b, text("li a0, {0:x}; {1} a2, (a0)", address, index % 2 ? "sw" : "lw"));
    for (auto [access, offset] : {std::pair{"lb", -1}, {"sb", int(region.bytes)}})
      if (!isMapped(region.base + offset))
        mayTrap(b, text("li a0, {0:x}; {1} a2, (a0)", region.base + offset, access));
  }
  for (uint32_t address :
       {target.scratchpad.base, target.dma.base, target.code.base - 4,
        target.code.base + target.code.bytes, 0x7654'3210U, 0x69ab'cdecU, 0xffff'fffcU})
    if (!target.code.contains(address) && !target.dram.contains(address))
      mayTrap(b, text("li a0, {0:x}; jalr a0", address));
}

/// Every word that is one bit away from an instruction, and is none.
void illegalWords(Builder &b) {
  start(b);
  b.add("li a0, 0; li a1, 0; li a2, 0");
  b.begin("a word that is no instruction");
  // The simulator refuses the opcodes of a unit that the target lacks, and the RTL has them all.
  bool hasAll = b.target.vector.hasFloats && b.target.dma.binding != Target::Dma::Binding::Xdma;
  auto isOfBase = [](iss::Instruction word) {
    using namespace iss::opcode;
    return !llvm::is_contained(
        {loadFloat, storeFloat, fmadd, fmsub, fnmsub, fnmadd, floating, vector, xdma::opcode},
        word.opcode());
  };
  for (const iss::ScalarDefinition &definition : iss::scalarDefinitions()) {
    auto [match, mask] = definition.encoding;
    uint32_t word = match | ((rd(12) | rs1(10) | rs2(11)) & ~mask);
    for (uint32_t bit = 0; bit < 32; ++bit)
      if (iss::Instruction near{word ^ 1U << bit}; mask >> bit & 1 &&
                                                   !iss::findScalarDefinition(near) &&
                                                   !near.isVector() && (hasAll || isOfBase(near)))
        b.mustTrap(near.word);
  }
  checkTrap(b);
  b.begin("a status register that does not exist");
  for (uint32_t number = 0; number < 4096; ++number)
    for (uint32_t bit : {b.dice.below(12), b.dice.below(12), b.dice.below(12)})
      if (!iss::csr::name(number).empty() && iss::csr::name(number ^ 1 << bit).empty())
        b.mustTrap(iss::opcode::system | funct3(2) | rd(12) | immediateI(number ^ 1 << bit));
  checkTrap(b);
  b.check("a2");
}

void floatState(Builder &b) {
  start(b);
  b.noise(b.scratchpad(0), 16);
  b.add("flw f1, (s0)");
  const char *const rounded[] = {"fadd.s f2, f1, f1", "fmadd.s f2, f1, f1, f1", "fsqrt.s f2, f1",
                                 "fcvt.w.s a2, f1", "fcvt.s.w f2, s0"};
  const char *const exact[] = {"flw f2, (s0)",      "fsw f1, (s0)",          "fmv.x.w a2, f1",
                               "fmv.w.x f2, s0",    "fmv.s f2, f1",          "feq.s a2, f1, f1",
                               "fmin.s f2, f1, f1", "csrr a2, fflags",       "csrr a2, frm",
                               "csrr a2, fcsr",     "fadd.s f2, f1, f1, rmm"};
  for (const char *state : {"li a0, 0x6000; csrc mstatus, a0", "li a0, 0x2000; csrs mstatus, a0",
                            "fsrmi 5", "fsrmi 6", "fsrmi 7"}) {
    b.add(state);
    for (const char *instruction : llvm::concat<const char *const>(rounded, exact))
      mayTrap(b, instruction);
  }
  b.add("fsrmi 0");
  b.begin("a reserved rounding mode");
  for (const char *instruction : rounded)
    for (uint32_t mode : {5, 6})
      b.mustTrap((random::assemble(instruction)[0] & ~funct3(7)) | funct3(mode));
  checkTrap(b);
}

void unitSwitches(Builder &b) {
  start(b);
  b.add("vsetivli zero, 0, e32, m1, ta, ma; csrr a2, misa");
  b.check("a2");
  for (uint32_t status : {0x0, 0x200, 0x400, 0x2000, 0x4000, ~0}) {
    b.begin(text("mstatus at {0:x}", status));
    b("li a0, {0}; csrw mstatus, a0; csrr a2, mstatus", status);
    b.check("a2");
    for (const char *name : {"vstart", "vxsat", "vxrm", "vcsr", "vl", "vtype", "vlenb", "fcsr"})
      mayTrap(b, text("csrr a2, {0}", name));
    mayTrap(b, "vsetivli a2, 0, e32, m1, ta, ma");
    if (!(status & 0x600))
      for (const char *instruction : {"vadd.vv v1, v2, v3", "vle8.v v1, (s0)", "vse8.v v1, (s0)"})
        mayTrap(b, instruction);
    if (!(status & 0x6000))
      for (const char *instruction : {"vfadd.vv v1, v2, v3", "vfmv.v.f v1, f0"})
        mayTrap(b, instruction);
  }
  for (uint32_t vstart = 1; vstart < b.target.vector.registerBits; vstart *= 2)
    for (const char *instruction : {"vadd.vv v1, v2, v3", "vle8.v v1, (s0)"})
      mayTrap(b, text("li a0, {0}; csrw vstart, a0; {1}", vstart, instruction));
}

/// An instruction traps only for a unit that it needs, and then does nothing.
void unitsOff(Builder &b) {
  start(b);
  uint32_t size = 2 * b.target.vector.registerBits / 8, area = b.noise(b.scratchpad(0), size);
  b.add("li a1, 4; mv a3, s0; flw f5, (s0); flw f6, 4(s0); flw f7, 8(s0)\n"
        ".irp n, 0, 8, 16; vl2re8.v v\\n, (s0); .endr");
  for (const char *state :
       {"li a0, 0x200; csrw mstatus, a0", "li a0, 0x2000; csrw mstatus, a0", "csrwi vstart, 1"}) {
    for (auto [assembly, cycles] : samples)
      mayTrap(b, text("vsetivli zero, 4, e32, m1, tu, mu; fmv.s f3, f7; {0}; {1}", state, assembly),
              "li a0, -1; csrw mstatus, a0; csrwi vstart, 0");
    b.begin(text("what instructions have changed after `{0}`", state));
    b.checkMemory(area, size);
    b.add("vs2r.v v8, (s0); fsw f3, (s0)");
    b.checkMemory(area, size);
  }
}

} // namespace

void addTrapTests(Suite &suite) {
  suite.add(Stage::Traps, "causes", Block::Core, NoMore, causes);
  suite.add(Stage::Traps, "addresses", Block::Core, Nothing, addresses);
  suite.add(Stage::Traps, "illegal-words", Block::Core, NoMore, illegalWords);
  suite.add(Stage::Traps, "float-state", Block::Core, Floats, floatState);
  suite.add(Stage::Traps, "unit-switches", Block::Core, VectorFloats | NoMore, unitSwitches);
  // It relies on the vector unit.
  suite.add(Stage::Hazards, "units-off", Block::Core, VectorFloats | NoMore, unitsOff);
}

} // namespace sluice::bringup
