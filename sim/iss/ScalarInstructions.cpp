// RV32IMF, Zicsr, Zifencei, the machine-mode instructions and `vsetvl`.
#include "sim/iss/Hart.h"

namespace sluice::iss {
namespace {

using U = uint32_t;
using S = int32_t;

// Encodings, by the fields that they fix.

constexpr Encoding byOpcode(U op) { return {op, 0x7f}; }
constexpr Encoding byFunct3(U op, U funct3) { return {funct3 << 12 | op, 0x707f}; }
constexpr Encoding byFunct7(U op, U funct3, U funct7) {
  return {funct7 << 25 | funct3 << 12 | op, 0xfe00'707f};
}
constexpr Encoding exactly(U word) { return {word, ~0U}; }
constexpr Encoding fused(U op) { return {op, 0x0600'007f}; }
constexpr Encoding rounded(U funct7) { return {funct7 << 25 | opcode::floating, 0xfe00'007f}; }
constexpr Encoding unrounded(U funct3, U funct7) {
  return byFunct7(opcode::floating, funct3, funct7);
}
constexpr Encoding withRs2(Encoding base, U rs2) {
  return {base.match | rs2 << 20, base.mask | 31 << 20};
}
constexpr Encoding r(U funct3, U funct7) { return byFunct7(opcode::integer, funct3, funct7); }
constexpr Encoding i(U funct3) { return byFunct3(opcode::immediate, funct3); }
constexpr Encoding shift(U funct3, U funct7) { return byFunct7(opcode::immediate, funct3, funct7); }

// Forms: each fetches the operands of a kind of instruction and places its result.

template <auto Compute>
void registers(Hart &h, Decoded &d) {
  h.setX(d.rd(), Compute(h.x[d.rs1()], h.x[d.rs2()]));
}

template <auto Compute>
void immediate(Hart &h, Decoded &d) {
  h.setX(d.rd(), Compute(h.x[d.rs1()], d.immediateI()));
}

template <auto Taken>
void branch(Hart &h, Decoded &d) {
  if (Taken(h.x[d.rs1()], h.x[d.rs2()]))
    h.jump(h.pc + d.offsetB());
}

void jumpAndLink(Hart &h, Instruction d, U address) {
  if (h.jump(address))
    h.setX(d.rd(), h.pc + 4);
}

template <typename T>
void load(Hart &h, Decoded &d) {
  if (auto value = h.loadScalar(h.x[d.rs1()] + d.immediateI(), sizeof(T)))
    h.setX(d.rd(), U(S{T(*value)}));
}

template <U Bytes>
void store(Hart &h, Decoded &d) {
  h.storeScalar(h.x[d.rs1()] + d.immediateS(), Bytes, h.x[d.rs2()]);
}

void loadFloat(Hart &h, Decoded &d) {
  if (!h.floatEnabled)
    h.illegal(d);
  else if (auto value = h.loadScalar(h.x[d.rs1()] + d.immediateI(), 4))
    h.setF(d.rd(), *value);
}

void storeFloat(Hart &h, Decoded &d) {
  if (!h.floatEnabled)
    return h.illegal(d);
  h.storeScalar(h.x[d.rs1()] + d.immediateS(), 4, h.f[d.rs2()]);
}

struct FloatOperands {
  FloatUnit &fp;
  U a, b, c; ///< From the float registers.
  U x;       ///< From the integer register `rs1`.
};

/// Where `funct3` is no rounding mode, its values still pass for valid ones.
template <auto Compute, void (Hart::*Set)(U, U)>
void floating(Hart &h, Decoded &d) {
  constexpr U dynamic = 7;
  U mode = d.funct3() == dynamic ? h.frm : d.funct3();
  if (!h.floatEnabled || mode > U(Rounding::NearestAway))
    return h.illegal(d);
  h.fp.rounding = Rounding(mode);
  (h.*Set)(d.rd(), Compute({h.fp, h.f[d.rs1()], h.f[d.rs2()], h.f[d.rs3()], h.x[d.rs1()]}));
}
template <auto Compute>
constexpr Execute toF = floating<Compute, &Hart::setF>;
template <auto Compute>
constexpr Execute toX = floating<Compute, &Hart::setX>;
using F = FloatOperands;

template <auto Combine>
void accessCsr(Hart &h, Decoded &d) {
  U operand = d.funct3() & 4 ? d.rs1() : h.x[d.rs1()];
  bool writes = (d.funct3() & 3) == 1 || d.rs1() != 0;
  std::optional<U> old = h.readCsr(d.csr());
  if (!old || (writes && csr::isReadOnly(d.csr())))
    return h.illegal(d);
  if (writes)
    h.writeCsr(d.csr(), Combine(*old, operand));
  h.setX(d.rd(), *old);
}

void configure(Hart &h, Instruction d, VectorType type, U wanted) {
  if (!h.vectorEnabled)
    return h.illegal(d);
  h.vtype = type.isSupported() ? type : VectorType{};
  h.vl = std::min(wanted, type.maxLength(h.registerBytes));
  h.vstart = 0;
  h.setX(d.rd(), h.vl);
}

U wantedLength(Hart &h, Instruction d) { return d.rs1() ? h.x[d.rs1()] : d.rd() ? ~0U : h.vl; }

void fence(Hart &h, Decoded &d) {
  bool beforeOutput = d.field(22, 1), afterLoads = d.field(25, 1), afterStores = d.field(24, 1);
  if (h.sanitizer && beforeOutput)
    h.sanitizer->fence(afterLoads, afterStores);
}

void returnFromTrap(Hart &h, Decoded &) {
  h.nextPc = h.mepc;
  h.interruptsEnabled = std::exchange(h.interruptsWereEnabled, true);
}

void nothing(Hart &, Decoded &) {}

constexpr auto add = [](U a, U b) { return a + b; };
constexpr auto less = [](U a, U b) { return S(a) < S(b); };
constexpr auto lessUnsigned = [](U a, U b) { return a < b; };
constexpr auto bitXor = [](U a, U b) { return a ^ b; };
constexpr auto bitOr = [](U a, U b) { return a | b; };
constexpr auto bitAnd = [](U a, U b) { return a & b; };
constexpr auto bitClear = [](U a, U b) { return a & ~b; };
constexpr auto replace = [](U, U b) { return b; };
constexpr auto shiftLeft = [](U a, U b) { return a << (b & 31); };
constexpr auto shiftRight = [](U a, U b) { return a >> (b & 31); };
constexpr auto shiftSigned = [](U a, U b) { return S(a) >> (b & 31); };
constexpr int64_t wide(U a) { return S(a); }

// clang-format off
constexpr ScalarDefinition definitions[] = {
    {"lui",    byOpcode(opcode::lui),
     [](Hart &h, Decoded &d) { h.setX(d.rd(), d.immediateU()); }},
    {"auipc",  byOpcode(opcode::auipc),
     [](Hart &h, Decoded &d) { h.setX(d.rd(), h.pc + d.immediateU()); }},
    {"jal",    byOpcode(opcode::jal),
     [](Hart &h, Decoded &d) { jumpAndLink(h, d, h.pc + d.offsetJ()); }},
    {"jalr",   byFunct3(opcode::jalr, 0),
     [](Hart &h, Decoded &d) { jumpAndLink(h, d, (h.x[d.rs1()] + d.immediateI()) & ~1U); }},

    {"beq",    byFunct3(opcode::branch, 0), branch<[](U a, U b) { return a == b; }>},
    {"bne",    byFunct3(opcode::branch, 1), branch<[](U a, U b) { return a != b; }>},
    {"blt",    byFunct3(opcode::branch, 4), branch<less>},
    {"bge",    byFunct3(opcode::branch, 5), branch<[](U a, U b) { return S(a) >= S(b); }>},
    {"bltu",   byFunct3(opcode::branch, 6), branch<lessUnsigned>},
    {"bgeu",   byFunct3(opcode::branch, 7), branch<[](U a, U b) { return a >= b; }>},

    {"lb",     byFunct3(opcode::load, 0),  load<int8_t>},
    {"lh",     byFunct3(opcode::load, 1),  load<int16_t>},
    {"lw",     byFunct3(opcode::load, 2),  load<int32_t>},
    {"lbu",    byFunct3(opcode::load, 4),  load<uint8_t>},
    {"lhu",    byFunct3(opcode::load, 5),  load<uint16_t>},
    {"sb",     byFunct3(opcode::store, 0), store<1>},
    {"sh",     byFunct3(opcode::store, 1), store<2>},
    {"sw",     byFunct3(opcode::store, 2), store<4>},

    {"addi",   i(0),           immediate<add>},
    {"slti",   i(2),           immediate<less>},
    {"sltiu",  i(3),           immediate<lessUnsigned>},
    {"xori",   i(4),           immediate<bitXor>},
    {"ori",    i(6),           immediate<bitOr>},
    {"andi",   i(7),           immediate<bitAnd>},
    {"slli",   shift(1, 0x00), immediate<shiftLeft>},
    {"srli",   shift(5, 0x00), immediate<shiftRight>},
    {"srai",   shift(5, 0x20), immediate<shiftSigned>},

    {"add",    r(0, 0x00), registers<add>},
    {"sub",    r(0, 0x20), registers<[](U a, U b) { return a - b; }>},
    {"sll",    r(1, 0x00), registers<shiftLeft>},
    {"slt",    r(2, 0x00), registers<less>},
    {"sltu",   r(3, 0x00), registers<lessUnsigned>},
    {"xor",    r(4, 0x00), registers<bitXor>},
    {"srl",    r(5, 0x00), registers<shiftRight>},
    {"sra",    r(5, 0x20), registers<shiftSigned>},
    {"or",     r(6, 0x00), registers<bitOr>},
    {"and",    r(7, 0x00), registers<bitAnd>},

    {"mul",    r(0, 1), registers<[](U a, U b) { return a * b; }>},
    {"mulh",   r(1, 1), registers<[](U a, U b) { return wide(a) * wide(b) >> 32; }>},
    {"mulhsu", r(2, 1), registers<[](U a, U b) { return wide(a) * b >> 32; }>},
    {"mulhu",  r(3, 1), registers<[](U a, U b) { return uint64_t{a} * b >> 32; }>},
    {"div",    r(4, 1), registers<[](U a, U b) { return b ? wide(a) / wide(b) : -1; }>},
    {"divu",   r(5, 1), registers<[](U a, U b) { return b ? a / b : ~0U; }>},
    {"rem",    r(6, 1), registers<[](U a, U b) { return b ? wide(a) % wide(b) : a; }>},
    {"remu",   r(7, 1), registers<[](U a, U b) { return b ? a % b : a; }>},

    {"fence",   byFunct3(opcode::fence, 0), fence},
    {"fence.i", byFunct3(opcode::fence, 1), nothing},
    {"ecall",   exactly(0x0000'0073),
     [](Hart &h, Decoded &) { h.raise(Cause::EnvironmentCall, 0); }},
    {"ebreak",  exactly(0x0010'0073), [](Hart &h, Decoded &) { h.raise(Cause::Breakpoint, h.pc); }},
    {"mret",    exactly(0x3020'0073), returnFromTrap},
    {"wfi",     exactly(0x1050'0073), nothing},
    {"csrrw",   byFunct3(opcode::system, 1), accessCsr<replace>},
    {"csrrs",   byFunct3(opcode::system, 2), accessCsr<bitOr>},
    {"csrrc",   byFunct3(opcode::system, 3), accessCsr<bitClear>},
    {"csrrwi",  byFunct3(opcode::system, 5), accessCsr<replace>},
    {"csrrsi",  byFunct3(opcode::system, 6), accessCsr<bitOr>},
    {"csrrci",  byFunct3(opcode::system, 7), accessCsr<bitClear>},

    {"flw",      byFunct3(opcode::loadFloat, 2),  loadFloat},
    {"fsw",      byFunct3(opcode::storeFloat, 2), storeFloat},
    {"fmadd.s",  fused(opcode::fmadd),  toF<[](F o) { return o.fp.multiplyAdd(o.a, o.b, o.c); }>},
    {"fmsub.s",  fused(opcode::fmsub),
     toF<[](F o) { return o.fp.multiplyAdd(o.a, o.b, o.c ^ signBit); }>},
    {"fnmsub.s", fused(opcode::fnmsub),
     toF<[](F o) { return o.fp.multiplyAdd(o.a ^ signBit, o.b, o.c); }>},
    {"fnmadd.s", fused(opcode::fnmadd),
     toF<[](F o) { return o.fp.multiplyAdd(o.a ^ signBit, o.b, o.c ^ signBit); }>},
    {"fadd.s",   rounded(0x00),             toF<[](F o) { return o.fp.add(o.a, o.b); }>},
    {"fsub.s",   rounded(0x04),             toF<[](F o) { return o.fp.subtract(o.a, o.b); }>},
    {"fmul.s",   rounded(0x08),             toF<[](F o) { return o.fp.multiply(o.a, o.b); }>},
    {"fdiv.s",   rounded(0x0c),             toF<[](F o) { return o.fp.divide(o.a, o.b); }>},
    {"fsqrt.s",  withRs2(rounded(0x2c), 0), toF<[](F o) { return o.fp.squareRoot(o.a); }>},
    {"fsgnj.s",  unrounded(0, 0x10), toF<[](F o) { return FloatUnit::withSign(o.a, o.b); }>},
    {"fsgnjn.s", unrounded(1, 0x10), toF<[](F o) { return FloatUnit::withSign(o.a, ~o.b); }>},
    {"fsgnjx.s", unrounded(2, 0x10), toF<[](F o) { return o.a ^ (o.b & signBit); }>},
    {"fmin.s",   unrounded(0, 0x14), toF<[](F o) { return o.fp.minimum(o.a, o.b); }>},
    {"fmax.s",   unrounded(1, 0x14), toF<[](F o) { return o.fp.maximum(o.a, o.b); }>},
    {"fle.s",    unrounded(0, 0x50), toX<[](F o) { return o.fp.lessOrEqual(o.a, o.b); }>},
    {"flt.s",    unrounded(1, 0x50), toX<[](F o) { return o.fp.less(o.a, o.b); }>},
    {"feq.s",    unrounded(2, 0x50), toX<[](F o) { return o.fp.equal(o.a, o.b); }>},
    {"fcvt.w.s",  withRs2(rounded(0x60), 0),      toX<[](F o) { return o.fp.toInteger<S>(o.a); }>},
    {"fcvt.wu.s", withRs2(rounded(0x60), 1),      toX<[](F o) { return o.fp.toInteger<U>(o.a); }>},
    {"fcvt.s.w",  withRs2(rounded(0x68), 0),
     toF<[](F o) { return o.fp.fromInteger(S(o.x)); }>},
    {"fcvt.s.wu", withRs2(rounded(0x68), 1),      toF<[](F o) { return o.fp.fromInteger(o.x); }>},
    {"fmv.x.w",   withRs2(unrounded(0, 0x70), 0), toX<[](F o) { return o.a; }>},
    {"fclass.s",  withRs2(unrounded(1, 0x70), 0),
     toX<[](F o) { return FloatUnit::classify(o.a); }>},
    {"fmv.w.x",   withRs2(unrounded(0, 0x78), 0), toF<[](F o) { return o.x; }>},

    {"vsetvli",  {0x0000'7057, 0x8000'707f},
     [](Hart &h, Decoded &d) { configure(h, d, {d.field(20, 11)}, wantedLength(h, d)); }},
    {"vsetivli", {0xc000'7057, 0xc000'707f},
     [](Hart &h, Decoded &d) { configure(h, d, {d.field(20, 10)}, d.rs1()); }},
    {"vsetvl",   byFunct7(opcode::vector, 7, 0x40),
     [](Hart &h, Decoded &d) { configure(h, d, {h.x[d.rs2()]}, wantedLength(h, d)); }},
};
// clang-format on

} // namespace

llvm::ArrayRef<ScalarDefinition> scalarDefinitions() { return definitions; }

const ScalarDefinition *findScalarDefinition(Instruction instruction) {
  for (const ScalarDefinition &definition : definitions)
    if ((instruction.word & definition.encoding.mask) == definition.encoding.match)
      return &definition;
  return nullptr;
}

} // namespace sluice::iss
