// Random vector instructions.
#include "sim/random/Generator.h"

namespace sluice::random {

using namespace iss;
using namespace field;
using Mode = VectorAccess::Mode;

VectorType Generator::anyType() {
  for (;;) {
    int elementLog = dice.between(0, 2);
    if (auto candidate = VectorType::of(elementLog, dice.between(-2, 3)); candidate.isSupported())
      return candidate;
  }
}

/// Sets `wanted` and a random length, by any of the three instructions.
void Generator::configure(VectorType wanted) {
  uint32_t most = wanted.maxLength(registerBytes);
  uint32_t length = dice.oneOf({dice.below(most + 1), dice.below(most + 1), dice.below(10), most,
                                most - 1, most + 1, dice.integer(32)});
  if (style == Style::Sweep && dice.percent(60))
    length = most - dice.below(most / 2 + 1);
  uint32_t bits = wanted.bits | dice.below(4) << 6, result = destination(), source = 0;
  uint32_t word = opcode::vector | funct3(7);
  if (length < 32 && bits < 1024 && dice.percent(50)) {
    word |= 3U << 30 | immediateI(bits) | rs1(length);
  } else {
    if (dice.percent(85))
      source = registerHolding(length);
    else if (most == type.maxLength(registerBytes) && dice.percent(70))
      result = 0, length = lengthBound;
    else
      result = std::max(result, 1U), length = most;
    bool fromRegister = bits >= 2048 || dice.percent(20);
    if (fromRegister)
      code.constant(temporary, bits);
    word |= rs1(source) | (fromRegister ? 1U << 31 | rs2(temporary) : immediateI(bits));
  }
  draw(word | rd(result));
  logScalar(result);
  type = wanted;
  lengthBound = std::min(length, most);
}

/// A register that may begin a group, often in the same eight as `like` so that groups overlap.
uint32_t Generator::groupStart(uint32_t like) {
  uint32_t index = dice.percent(25) ? like ^ dice.oneOf({0, 0, 1, 2, 3, 4, 6}) : anyRegister();
  return dice.percent(50) ? index : index & -(1U << dice.below(4));
}

void Generator::refresh(const RegisterGroup &group, Pool pool) {
  uint32_t registers = group.fieldRegisters(), offset = 0;
  if (pool == Masks)
    offset = dice.below(32) * registerBytes;
  else if (pool == Small)
    offset = (8 * group.elementLog + dice.below(9 - registers)) * registerBytes;
  else
    offset = dice.below((32 - registers) * registerBytes) & ~3U;
  code.constant(temporary, pools[pool] + offset);
  code.wholeRegisters(false, group.first, registers, temporary);
}

void Generator::prepareMask(Instruction instruction) {
  if (instruction.masked() && prepares(40))
    refresh({0}, Masks);
}

Instruction Generator::encode(const VectorOperation &operation, uint32_t form) {
  const Shape &shape = operation.work.shape;
  uint32_t result = shape.d == Operand::Scalar ? destination() : groupStart(anyRegister());
  uint32_t word = opcode::vector | operation.funct6 << 26 | funct3(form) | rd(result);
  word |= shape.a == Operand::None ? 0 : rs2(groupStart(result));
  if (operation.selector >= 0)
    word |= rs1(operation.selector);
  else
    word |= rs1(1 << form & (IVX | MVX) ? destination()
                : 1 << form == IVI      ? dice.below(32)
                                        : groupStart(result));
  bool masked = shape.rules & AlwaysMasked || (!(shape.rules & NeverMasked) && dice.percent(35));
  return {word | (masked ? 0 : unmasked)};
}

/// Every operation with every one of its forms, each as likely as the next.
static llvm::ArrayRef<std::pair<const VectorOperation *, uint32_t>> allForms() {
  static const auto forms = [] {
    std::vector<std::pair<const VectorOperation *, uint32_t>> all;
    for (auto table : {integerOperations(), floatOperations(), permuteOperations()})
      for (const VectorOperation &operation : table)
        for (uint32_t form = 0; form < 7; ++form)
          if (operation.forms >> form & 1)
            all.emplace_back(&operation, form);
    return all;
  }();
  return forms;
}

void Generator::vectorArithmetic() {
  auto [operation, form] = dice.pick(allForms());
  bool keepType = mustKeepType || dice.percent(70);
  for (int types = mustKeepType ? 1 : 100; types; --types, keepType = false) {
    VectorType wanted = keepType ? type : anyType();
    for (int tries = 0; tries < 200 && operation->work.widths >> wanted.elementLog() & 1; ++tries) {
      Instruction instruction = encode(*operation, form);
      if (!operation->isLegal(instruction, wanted))
        continue;
      if (!keepType)
        configure(wanted);
      return runArithmetic(*operation, instruction);
    }
  }
}

/// QEMU 7.2 fails an assertion on a truncating vector conversion unless an earlier instruction of
/// the same translation block used the dynamic rounding mode. A jump or a page starts a block.
static void prepareQemuForTruncation(Assembler &code) {
  do
    code.emit("jal", offsetJ(4));
  while ((code.here() + 4) % 4096 == 0);
  code.emit("fcvt.s.w", rd(31) | funct3(7));
}

void Generator::runArithmetic(const VectorOperation &operation, Instruction instruction) {
  auto groups = operation.groups(instruction, type);
  llvm::StringRef name = operation.name;
  bool isFloat = isFloatForm(instruction);
  bool takesIndex = name.starts_with("vrgather") || name.starts_with("vslide");
  for (auto [position, group] : llvm::enumerate(groups)) {
    if (!group || !prepares(position ? 40 : 20))
      continue;
    if (group->elementLog == RegisterGroup::maskElementLog)
      refresh(*group, Masks);
    else if (takesIndex && position == 2)
      refresh(*group, Small);
    else
      refresh(*group, isFloat && !name.contains("cvt.f.") ? Floats : Pool(group->elementLog));
  }
  prepareMask(instruction);

  uint32_t form = 1 << instruction.funct3();
  if (form == FVF && prepares(60)) {
    code.constant(temporary, dice.floating());
    code.immediate("fmv.w.x", instruction.rs1(), temporary, 0);
  } else if (form & (IVX | MVX) && prepares(70)) {
    code.constant(instruction.rs1(), takesIndex && dice.percent(80)
                                         ? dice.below(lengthBound + 3)
                                         : dice.integer(dice.oneOf({32, 8U << type.elementLog()})));
  }

  if (options.portable && name.contains(".rtz."))
    prepareQemuForTruncation(code);
  draw(instruction.word);
  if (groups[0])
    logVector(*groups[0]);
  else
    logScalar(instruction.rd(), isFloat);
  readFlags(isFloat ? csr::fflags : csr::vxsat);
}

Instruction Generator::anyAccess() {
  constexpr uint32_t strided = 2 << 26, unordered = 1 << 26, ordered = 3 << 26;
  uint32_t first = groupStart(anyRegister()), indices = rs2(groupStart(first));
  uint32_t word = dice.oneOf({0, 0, 0, rs2(0x08), rs2(0x0b), rs2(0x10), strided | rs2(temporary),
                              strided | rs2(temporary), unordered | indices, ordered | indices});
  word |= dice.percent(45) ? opcode::storeFloat : opcode::loadFloat;
  word |= dice.percent(35) ? 0 : unmasked;
  word |= dice.percent(50) ? 0 : dice.below(8) << 29;
  return {word | vectorWidth(dice.between(0, 2)) | rd(first)};
}

void Generator::vectorMemory() { tryAccess(anyAccess()); }

bool Generator::tryAccess(Instruction model) {
  // Keeping the kind while looking for a type and registers stops the easy kinds from winning.
  uint32_t kind = model.word & ~rd(31);
  bool keepType = style != Style::Sweep && dice.percent(70);
  for (int types = 0; types < 20; ++types, keepType = false) {
    VectorType wanted = keepType ? type : anyType();
    for (int tries = 0; tries < 20; ++tries) {
      uint32_t first = groupStart(anyRegister());
      Instruction instruction{kind | rd(first)};
      if (VectorAccess(instruction, wanted).mode == Mode::Indexed)
        instruction.word = (instruction.word & ~rs2(31)) | rs2(groupStart(first));
      VectorAccess access(instruction, wanted);
      if (!access.isLegal())
        continue;
      if (!keepType)
        configure(wanted);
      runAccess(access);
      return true;
    }
  }
  return false;
}

void Generator::runAccess(const VectorAccess &access) {
  uint32_t size = 1 << access.data.elementLog, segment = size * access.data.fields;
  uint32_t elements = access.mode == Mode::WholeRegister
                          ? access.data.registers() * registerBytes / size
                          : std::max(lengthBound, 1U);
  const Area &area = freeArea(elements * access.data.fields <= 16);
  if (access.isStore && prepares(30))
    refresh(access.data, Pool(access.data.elementLog));
  prepareMask(access.instruction);

  uint32_t span = elements * segment, firstOffset = 0;
  if (access.mode == Mode::Indexed) {
    span = areaBytes / 2 + segment;
    code.constant(temporary, offsetPools[access.indices.elementLog][access.data.elementLog]);
    code.wholeRegisters(false, access.indices.first, access.indices.registers(), temporary);
  } else if (access.mode == Mode::Strided) {
    uint32_t widest = (areaBytes - segment) / elements, bankRow = 4 * target.scratchpad.banks;
    uint32_t stride = dice.oneOf({0, size, segment, segment + size, bankRow, bankRow / 2,
                                  dice.below(widest + 1), dice.below(widest + 1)});
    stride = std::min(stride, widest) & -size;
    span = (elements - 1) * stride + segment;
    bool backwards = dice.percent(30);
    firstOffset = backwards ? span - segment : 0;
    code.constant(temporary, backwards ? -stride : stride);
  }
  uint32_t room = areaBytes - span;
  uint32_t start =
      area.base + (dice.below(dice.percent(50) ? std::min(room, 32U) + 1 : room + 1) & -size);
  bool endsScratchpad = area.base + areaBytes == target.scratchpad.base + target.scratchpad.bytes;
  if (access.mode == Mode::FaultOnlyFirst && endsScratchpad && !options.portable)
    start = area.base + areaBytes - segment - (dice.below(span - segment + 1) & -size);

  draw(access.instruction.word | rs1(registerHolding(start + firstOffset)));
  if (!access.isStore)
    return logVector(access.data);
  if (logs()) {
    // Later stores will cover this one, so read some of it back now.
    RegisterGroup group{anyRegister() & ~1U, 0, 1};
    code.constant(temporary, std::min(start, area.base + areaBytes - 2 * registerBytes));
    code.wholeRegisters(false, group.first, group.registers(), temporary);
    logVector(group);
  }
}

/// An encoding near a legal one, or any under an unsupported `vtype`, that must trap.
void Generator::reservedVector() {
  bool spoilType = dice.percent(15);
  if (spoilType) {
    VectorType spoiled{dice.below(64) | (dice.percent(30) ? 1U << dice.between(8, 31) : 0)};
    configure(spoiled);
  }
  auto [near, form] = dice.pick(allForms());
  Instruction instruction = dice.percent(30) ? anyAccess() : encode(*near, form);
  if (dice.percent(50))
    instruction.word ^= 1 << dice.between(7, 31);

  const VectorOperation *operation = findVectorOperation(instruction);
  bool isLegal = instruction.isVectorMemory() ? VectorAccess(instruction, type).isLegal()
                                              : operation && operation->isLegal(instruction, type);
  if (instruction.isVector() && !isLegal) {
    draw(instruction.word);
    logScalar(trapCounter);
  }
  if (spoilType)
    configure(anyType());
}

} // namespace sluice::random
