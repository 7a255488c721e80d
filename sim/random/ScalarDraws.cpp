// Random scalar instructions and transfers.
#include "sim/random/Generator.h"

#include "target/DmaRegisters.h"

namespace sluice::random {

using namespace iss;
using namespace field;

static const ScalarDefinition &pickAmong(Dice &dice, std::initializer_list<uint32_t> opcodes) {
  for (;;) {
    const ScalarDefinition &definition = dice.pick(scalarDefinitions());
    if (llvm::is_contained(opcodes, Instruction{definition.encoding.match}.opcode()))
      return definition;
  }
}

/// The instruction with `fields` wherever its encoding leaves them free.
static uint32_t with(const ScalarDefinition &definition, uint32_t fields) {
  return definition.encoding.match | (fields & ~definition.encoding.mask);
}

uint32_t Generator::integerOperand() {
  return prepares(35) ? registerHolding(dice.integer(32)) : destination();
}

uint32_t Generator::floatOperand() {
  uint32_t index = anyRegister();
  if (prepares(50)) {
    code.constant(temporary, pools[Floats] + 4 * dice.below(8 * registerBytes));
    code.immediate("flw", index, temporary, 0);
  }
  return index;
}

void Generator::integerArithmetic() {
  const auto &definition =
      pickAmong(dice, {opcode::integer, opcode::immediate, opcode::lui, opcode::auipc});
  bool hasRs2 = Instruction{definition.encoding.match}.opcode() == opcode::integer;
  uint32_t fields = rs1(integerOperand());
  fields |= hasRs2 ? rs2(integerOperand()) : immediateI(dice.integer(12));
  uint32_t result = destination();
  draw(with(definition, fields | rd(result)));
  logScalar(result);
}

void Generator::floatArithmetic() {
  const auto &definition = pickAmong(
      dice, {opcode::floating, opcode::fmadd, opcode::fmsub, opcode::fnmsub, opcode::fnmadd});
  llvm::StringRef name = definition.name;
  bool readsInteger = name.starts_with("fcvt.s") || name == "fmv.w.x";
  uint32_t fields = rs1(readsInteger ? integerOperand() : floatOperand());
  fields |= rs2(floatOperand());
  if (Instruction{definition.encoding.match}.opcode() != opcode::floating)
    fields |= floatOperand() << 27;
  fields |= funct3(dice.percent(2) ? dice.below(8) : dice.oneOf({0, 1, 2, 3, 4, 7, 7}));
  uint32_t result = destination();
  draw(with(definition, fields | rd(result)));
  logScalar(result);
  logScalar(result, true);
  readFlags(csr::fflags);
}

void Generator::scalarMemory() {
  const auto &definition =
      pickAmong(dice, {opcode::load, opcode::store, opcode::loadFloat, opcode::storeFloat});
  Instruction kind{definition.encoding.match};
  bool isStore = kind.opcode() == opcode::store || kind.opcode() == opcode::storeFloat;
  uint32_t bytes = 1 << (kind.funct3() & 3);
  // The start of an area is where vector accesses gather too.
  uint32_t address = freeArea(true).base + (dice.below(dice.oneOf({32, areaBytes})) & -bytes);
  if (!options.portable && dice.percent(3))
    address = dice.percent(50) && bytes > 1 ? address + 1 : dice.below(target.code.base);

  uint32_t offset = dice.between(-2048, 2047), base = registerHolding(address - offset);
  uint32_t value = destination();
  draw(with(definition, rs1(base) | (isStore ? rs2(value) | immediateS(offset)
                                             : rd(value) | immediateI(offset))));
  logScalar(value, kind.opcode() == opcode::loadFloat);
}

void Generator::statusRegister() {
  struct Writable {
    uint32_t number, limit;
  };
  static constexpr Writable writable[] = {{csr::fflags, 32}, {csr::frm, 5},  {csr::frm, 5},
                                          {csr::fcsr, 160},  {csr::vxrm, 4}, {csr::vxrm, 4},
                                          {csr::vxsat, 2},   {csr::vcsr, 8}};
  uint32_t result = destination();
  if (dice.percent(15)) {
    code.immediate("csrrs", result, 0, dice.oneOf({csr::vl, csr::vtype, csr::vlenb, csr::vstart}));
    return logScalar(result);
  }
  auto [number, limit] = dice.pick(writable);
  // Setting bits could make a reserved rounding mode, after which every float instruction traps.
  bool holdsMode = number == csr::frm || number == csr::fcsr;
  uint32_t kind = holdsMode ? dice.oneOf({1, 1, 3}) : dice.between(1, 3);
  uint32_t value = dice.below(limit);
  uint32_t source =
      value < 32 && dice.percent(50) ? funct3(4) | rs1(value) : rs1(registerHolding(value));
  draw(opcode::system | funct3(kind) | source | rd(result) | immediateI(number));
  logScalar(result);
}

/// A few instructions that leave what the generator knows true whether or not they run.
void Generator::straightLine() {
  mustKeepType = true;
  for (int count = dice.between(0, 3); count; --count) {
    if (dice.percent(40))
      vectorArithmetic();
    else if (dice.percent(60))
      integerArithmetic();
    else
      floatArithmetic();
  }
  mustKeepType = false;
}

void Generator::controlFlow() {
  if (dice.percent(20)) {
    code.constant(loopCounter, dice.between(2, 3));
    uint32_t top = code.here();
    straightLine();
    code.immediate("addi", loopCounter, loopCounter, -1);
    return code.emit("bne", rs1(loopCounter) | offsetB(top - code.here()));
  }
  const auto &definition = pickAmong(dice, {opcode::branch, opcode::jal, opcode::jalr});
  uint32_t kind = Instruction{definition.encoding.match}.opcode(), fields = rd(destination());
  if (kind == opcode::branch) {
    fields = rs1(integerOperand());
    fields |= rs2(integerOperand());
  } else if (kind == opcode::jalr) {
    code.emit("auipc", rd(temporary));
    fields |= rs1(temporary);
  }
  uint32_t from = code.here();
  draw(with(definition, fields));
  straightLine();
  uint32_t distance = code.here() - from;
  if (!options.portable && dice.percent(3))
    distance += 2;
  code.patch(from, kind == opcode::branch ? offsetB(distance)
                   : kind == opcode::jal  ? offsetJ(distance)
                                          : immediateI(distance + 4 + dice.below(2)));
}

/// A word next to a scalar instruction's encoding that is itself none.
void Generator::undefinedWord() {
  const Encoding &near = dice.pick(scalarDefinitions()).encoding;
  Instruction instruction{(near.match | (dice.word() & ~near.mask)) ^ 1 << dice.between(2, 31)};
  // Linux has instructions of its own in the system opcode.
  if (findScalarDefinition(instruction) || instruction.isVector() ||
      (options.portable && instruction.opcode() == opcode::system))
    return;
  draw(instruction.word);
  logScalar(trapCounter);
}

void Generator::machineMode() {
  // Runs a few instructions with a register set to `value`, and then to `usual`.
  auto briefly = [&](uint32_t number, uint32_t value, uint32_t usual) {
    code.immediate("csrrw", 0, registerHolding(value), number);
    straightLine();
    code.immediate("csrrw", destination(), registerHolding(usual), number);
  };
  // The cases from 4 on may read what depends on timing.
  switch (dice.below(style == Style::Program ? 8 : 4)) {
  case 0:
    return draw(dice.oneOf({0x0000'0073, 0x0010'0073, 0x1050'0073, 0x0000'100f, 0x0ff0'000f}));
  case 1:
    return briefly(csr::vstart, dice.integer(32), 0);
  case 2:
    return briefly(csr::frm, dice.between(5, 7), dice.below(5));
  case 3:
    return briefly(csr::mstatus, dice.word(), ~0U);
  case 4:
    code.constant(temporary, target.dma.base);
    return draw(opcode::load | funct3(dice.oneOf({2, 2, 2, 1, 4})) | rd(destination()) |
                rs1(temporary) | immediateI(4 * dice.below(dma::tagWait / 4)));
  case 5: {
    // Rewrites the instruction behind the fence.
    uint32_t word = opcode::immediate | rd(destination()) | immediateI(dice.word());
    code.constant(Assembler::valueRegister, word);
    code.emit("auipc", rd(temporary));
    code.store("sw", Assembler::valueRegister, temporary, 12);
    code.emit("fence.i", 0);
    return draw(0);
  }
  default: {
    uint32_t number = dice.oneOf({0x300, 0x310, 0x340, 0xb00, 0xb80, 0xc00, 0xc20, 0xc80, 0xf10});
    number += dice.below(6);
    bool mayWrite = number != csr::mstatus && number != csr::mtvec && dice.percent(40);
    uint32_t access = mayWrite ? funct3(dice.between(1, 3)) | rs1(integerOperand()) : funct3(2);
    return draw(opcode::system | access | rd(destination()) | immediateI(number));
  }
  }
}

void Generator::transfer() {
  Area &from = dice.pick(areas), &to = dice.pick(areas);
  if (&from == &to || target.code.contains(to.base) ||
      (target.dram.contains(from.base) && target.dram.contains(to.base)))
    return;
  settle(from);
  settle(to);

  unsigned rank = dice.between(1, int(target.dma.rank));
  sim::Transfer transfer{.tag = dice.below(target.dma.tags)};
  transfer.rowBytes = dice.below(dice.oneOf({8, 70, areaBytes}) >> (rank - 1));
  // Each side grows outwards from its first row, and `first` follows that row's offset.
  struct Side {
    uint32_t span, first = 0;
  } source{transfer.rowBytes}, destination{transfer.rowBytes};
  for (unsigned level = 0; level + 1 < rank; ++level) {
    uint32_t most = areaBytes / std::max({source.span, destination.span, 1U});
    uint32_t count = dice.below(std::min(most, 12U) + 1), steps = std::max(count, 1U) - 1;
    auto grow = [&](Side &side, uint32_t least) {
      uint32_t widest = (areaBytes - side.span) / std::max(steps, 1U);
      auto stride = int32_t(std::min(widest, least + dice.below(dice.oneOf({1, 9, 200}))));
      side.span += steps * stride;
      bool backwards = dice.percent(25);
      side.first += backwards ? steps * stride : 0;
      return backwards ? -stride : stride;
    };
    transfer.outer[level] = {count, grow(source, dice.oneOf({0, source.span, source.span})),
                             grow(destination, destination.span)};
  }
  auto place = [&](const Area &area, const Side &side) {
    return area.base + side.first + dice.below(areaBytes - side.span + 1);
  };
  transfer.source = place(from, source);
  transfer.destination = place(to, destination);
  code.fence();
  code.startTransfer(target, transfer, rank);
  from.tag = to.tag = transfer.tag;
}

} // namespace sluice::random
