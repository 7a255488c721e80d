#include "sim/iss/VectorOperation.h"

#include "sim/iss/Hart.h"

namespace sluice::iss {

static bool hasVectorForm(Instruction instruction) {
  return 1 << instruction.funct3() & (IVV | FVV | MVV);
}

static bool matches(const VectorOperation &operation, Instruction instruction) {
  const Shape &shape = operation.work.shape;
  return operation.funct6 == instruction.funct6() && operation.forms & 1 << instruction.funct3() &&
         (operation.selector < 0 || instruction.rs1() == uint32_t(operation.selector)) &&
         (shape.a != Operand::None || instruction.rs2() == 0) &&
         !(shape.rules & (instruction.masked() ? NeverMasked : AlwaysMasked));
}

const VectorOperation *findVectorOperation(Instruction instruction) {
  if (!instruction.isVectorArithmetic())
    return nullptr;
  for (auto table : {integerOperations(), floatOperations(), permuteOperations()})
    for (const VectorOperation &operation : table)
      if (matches(operation, instruction))
        return &operation;
  return nullptr;
}

std::array<std::optional<RegisterGroup>, 3> VectorOperation::groups(Instruction instruction,
                                                                    VectorType type) const {
  auto group = [&](Operand operand, uint32_t first) -> std::optional<RegisterGroup> {
    int elementLog = elementLogOf(operand, type.elementLog());
    switch (operand) {
    case Operand::None:
    case Operand::Scalar:
      return std::nullopt;
    case Operand::Mask:
    case Operand::First:
    case Operand::FirstWide:
      return RegisterGroup{first, elementLog, 0};
    case Operand::Whole:
      return RegisterGroup{first, 0, std::countr_zero(selector + 1U)};
    default:
      return RegisterGroup::like(type, first, elementLog);
    }
  };
  return {group(work.shape.d, instruction.rd()), group(work.shape.a, instruction.rs2()),
          group(hasVectorForm(instruction) ? work.shape.b : Operand::None, instruction.rs1())};
}

bool VectorOperation::isLegal(Instruction instruction, VectorType type) const {
  const Shape &shape = work.shape;
  if (!type.isSupported() || !(work.widths >> type.elementLog() & 1))
    return false;
  auto operands = groups(instruction, type);
  for (const auto &group : operands)
    if (group && !group->isValid())
      return false;

  const auto &destination = operands[0];
  if (!destination || shape.d == Operand::First || shape.d == Operand::FirstWide)
    return true;
  bool disjoint = shape.rules & Disjoint;
  if (instruction.masked() && destination->first == 0 && (disjoint || shape.d != Operand::Mask))
    return false;
  for (const auto &source : {operands[1], operands[2]})
    if (source &&
        (disjoint ? destination->overlaps(*source) : !destination->mayBeWrittenFrom(*source)))
      return false;
  return true;
}

static uint32_t scalarOperand(Hart &hart, const Decoded &decoded) {
  switch (1 << decoded.funct3()) {
  case FVF:
    return hart.f[decoded.rs1()];
  case IVI:
    return decoded.operation->work.shape.rules & UnsignedImmediate
               ? decoded.rs1()
               : uint32_t(int32_t(decoded.rs1() << 27) >> 27);
  default:
    return hart.x[decoded.rs1()];
  }
}

static const uint8_t *repeat(Hart &hart, uint32_t value) {
  constexpr uint32_t masks[] = {0xff, 0xffff, ~0U}, spreads[] = {0x0101'0101, 0x0001'0001, 1};
  int log = hart.vtype.elementLog();
  std::array<uint32_t, 8> chunk;
  chunk.fill((value & masks[log]) * spreads[log]);
  uint8_t *bytes = hart.broadcast.data();
  for (size_t offset = 0, end = hart.vl << log; offset < end; offset += sizeof chunk)
    std::memcpy(bytes + offset, chunk.data(), sizeof chunk);
  return bytes;
}

void executeVectorArithmetic(Hart &hart, Decoded &decoded) {
  if (decoded.legalType != hart.vtype.bits) [[unlikely]] {
    if (!decoded.operation->isLegal(decoded, hart.vtype))
      return hart.illegal(decoded);
    decoded.legalType = hart.vtype.bits;
  }
  bool floatsWork = hart.floatEnabled && hart.frm <= uint32_t(Rounding::NearestAway);
  if (!hart.vectorEnabled || hart.vstart || (!floatsWork && isFloatForm(decoded))) [[unlikely]]
    return hart.illegal(decoded);

  Lanes lanes{.d = hart.v(decoded.rd()),
              .a = hart.v(decoded.rs2()),
              .b = hart.v(decoded.rs1()),
              .mask = decoded.masked() ? hart.v(0) : nullptr,
              .length = hart.vl,
              .maxLength = hart.vtype.maxLength(hart.registerBytes),
              .fixedPointRounding = hart.vxrm,
              .fp = {Rounding(hart.frm), 0}};
  if (!hasVectorForm(decoded)) {
    lanes.scalar = scalarOperand(hart, decoded);
    lanes.b = repeat(hart, lanes.scalar);
  }
  decoded.operation->work.run(hart, decoded, lanes);
  hart.vxsat |= lanes.saturated;
  hart.fp.flags |= lanes.fp.flags;
}

void runElementwise(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  const VectorOperation::Work &work = decoded.operation->work;
  Kernel kernel = work.kernels[hart.vtype.elementLog()];
  int log = elementLogOf(work.shape.d, hart.vtype.elementLog());
  uint8_t *results = hart.results.data(), *destination = hart.v(decoded.rd());
  // Results go to the register only after their stretch is read, and the rules on overlap keep them
  // off the sources of later stretches.
  const uint8_t *mask = work.shape.rules & MaskIsOperand ? nullptr : lanes.mask;
  forEachActiveRun(mask, lanes.length, [&](size_t begin, size_t end) {
    kernel(lanes, results, begin, end);
    if (log >= 0) {
      std::memcpy(destination + (begin << log), results + (begin << log), (end - begin) << log);
      hart.wroteVector(decoded.rd(), end << log);
      return true;
    }
    for (size_t index = begin; index < end; ++index)
      destination[index / 8] ^= (maskBit(destination, index) ^ (results[index] & 1)) << index % 8;
    hart.wroteVector(decoded.rd(), 1);
    return true;
  });
}

void runReduction(Hart &hart, const Decoded &decoded, Lanes &lanes) {
  if (!lanes.length)
    return;
  const VectorOperation::Work &work = decoded.operation->work;
  size_t bytes = size_t{1} << elementLogOf(work.shape.d, hart.vtype.elementLog());
  std::memcpy(&lanes.running, lanes.b, bytes);
  forEachActiveRun(lanes.mask, lanes.length, [&](size_t begin, size_t end) {
    work.kernels[hart.vtype.elementLog()](lanes, nullptr, begin, end);
    return true;
  });
  std::memcpy(hart.v(decoded.rd()), &lanes.running, bytes);
  hart.wroteVector(decoded.rd(), bytes);
}

} // namespace sluice::iss
