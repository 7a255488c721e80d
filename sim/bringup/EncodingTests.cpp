// Both sides of the border between legal and reserved vector encodings.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"
#include "sim/bringup/VectorClasses.h"
#include "sim/iss/VectorMemory.h"

namespace sluice::bringup {
namespace {

using namespace iss;
using namespace random::field;

bool isLegal(Instruction word, VectorType type) {
  if (word.isVectorMemory())
    return VectorAccess(word, type).isLegal();
  const VectorOperation *operation =
      word.isVectorArithmetic() ? findVectorOperation(word) : nullptr;
  return operation && operation->isLegal(word, type);
}

enum class Side { Legal, Reserved };

/// Instructions that lie one step from a legal one: a bit, a register or the type. The reserved
/// ones must trap, and the legal ones, which run at a length of 0, must not. Neither may change a
/// register, whole-register moves and loads aside.
class Neighbours {
public:
  Neighbours(Builder &b, Side side) : b(b), side(side) {
    b.noise(b.scratchpad(0), 4 * groupBytes);
    moveRegisters("vl8re8.v");
    if (side == Side::Reserved)
      b.catchTraps();
    b.begin(side == Side::Legal ? "a legal vector encoding" : "a reserved vector encoding");
  }

  void around(uint32_t opcode, bool keepsSources) {
    for (int tries = 0; tries < 200; ++tries) {
      VectorType type = anyType();
      uint32_t word = opcode | (keepsSources ? 0 : rs2(8 * b.dice.below(4)));
      word |= rd(8 * b.dice.below(4));
      if (!type.isSupported() || !isLegal({word}, type))
        continue;
      Instruction legal{word};
      add(word & ~(rd(31) | unmasked), type);
      for (uint32_t bit = 7; bit < 32; ++bit)
        add(word ^ 1U << bit, type);
      for (uint32_t source : {legal.rs2(), legal.rs1()})
        for (uint32_t offset : {0, 1, 2, 4})
          add((word & ~rd(31)) | rd((source + offset) % 32), type);
      for (uint32_t offset : {0, 1, 2, 3, 4, 6})
        add((word & ~rs2(31)) | rs2(legal.rd() + offset), type);
      add((word & ~rd(31)) | rd(b.dice.between(25, 31)), type);
      for (VectorType other : {anyType(), anyType(), anyType(), VectorType::of(3, 0)})
        add(word, other);
      return;
    }
  }

  void add(uint32_t word, VectorType type) {
    Instruction instruction{word};
    if (findScalarDefinition(instruction) || isLegal(instruction, type) != (side == Side::Legal))
      return;
    // The other widths of an access are those of floats, which the simulator may have to refuse.
    if (!instruction.isVector() && !b.target.core.hasFloats)
      return;
    // A whole-register access ignores the length, and so needs its address.
    if (side == Side::Legal && instruction.isVectorMemory() && instruction.rs1() != base &&
        VectorAccess(instruction, type).mode == VectorAccess::Mode::WholeRegister)
      return;
    if (std::exchange(current, type.bits) != type.bits)
      b.code.emit("vsetivli", rs1(side == Side::Legal ? 0 : 2) | immediateI(type.bits));
    side == Side::Legal ? b.code.emit(word) : b.mustTrap(word);
  }

  void finish() {
    if (side == Side::Legal)
      b.setUpRegisters();
    else
      for (const char *reg : {"s3", "s6"})
        b.check(reg);
    b.begin("the registers after instructions that change none");
    moveRegisters("vs8r.v");
    b.checkMemory(b.scratchpad(0), 4 * groupBytes);
  }

  static constexpr uint32_t base = 8; ///< `s0`.

private:
  VectorType anyType() {
    int elementLog = b.dice.between(0, 2);
    return VectorType::of(elementLog, b.dice.between(-2, 3));
  }

  void moveRegisters(const char *access) {
    for (uint32_t group = 0; group < 4; ++group)
      b("li a0, {0}; {1} v{2}, (a0)", b.scratchpad(group * groupBytes), access, 8 * group);
  }

  Builder &b;
  Side side;
  uint32_t groupBytes = b.target.vector.registerBits, current = ~0U;
};

void arithmetic(Builder &b, Side side, bool floats) {
  Neighbours neighbours(b, side);
  for (const VectorClass &kind : vectorClasses())
    for (const VectorOperation *operation : kind.operations)
      for (uint32_t form = 0; form < 7 && kind.isFloat == floats; ++form) {
        uint32_t word = encodingOf(*operation, form, 8 * b.dice.between(1, 3));
        if (operation->forms >> form & 1)
          neighbours.around(word, operation->work.shape.a == Operand::None);
        else if (!floats || (1 << form & (FVV | FVF)))
          neighbours.add(word | rd(8), VectorType::of(floats ? 2 : 1, 0));
      }
  if (floats && side == Side::Reserved) {
    b("vsetivli zero, 2, e32, m1, ta, ma");
    for (int mode : {5, 6, 7})
      for (const char *instruction : {"vfadd.vv v1, v2, v3", "vfmv.v.f v1, f0"}) {
        b("fsrmi {0}", mode);
        b.mustTrap(random::assemble(instruction)[0]);
      }
  }
  neighbours.finish();
}

void accesses(Builder &b, Side side) {
  Neighbours neighbours(b, side);
  for (uint32_t kind : {0U, rs2(0x08), rs2(0x0b), rs2(0x10), 1U << 26, 2U << 26})
    for (uint32_t direction : {opcode::loadFloat, opcode::storeFloat})
      for (uint32_t fields : {1, 2, 3, 4, 8})
        for (int log = 0; log < 3; ++log)
          neighbours.around(kind | direction | (fields - 1) << 29 | unmasked |
                                rs1(Neighbours::base) | vectorWidth(log),
                            kind != 1U << 26);
  neighbours.finish();
}

} // namespace

void addEncodingTests(Suite &suite) {
  for (auto [name, side] : {std::pair{"legal", Side::Legal}, {"reserved", Side::Reserved}}) {
    for (bool floats : {false, true})
      suite.addDrawn(Stage::Vector, text("{0}-{1}", name, floats ? "floats" : "integers"),
                     Block::Vector, VectorFloats | NoMore,
                     [=](Builder &b) { arithmetic(b, side, floats); });
    suite.addDrawn(Stage::Vector, text("{0}-accesses", name), Block::Vector, Vectors | NoMore,
                   [=](Builder &b) { accesses(b, side); });
  }
}

} // namespace sluice::bringup
