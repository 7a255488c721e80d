#include "sim/iss/VectorMemory.h"

#include "sim/iss/Hart.h"
#include "sim/iss/VectorOperation.h"

#include "llvm/Support/FormatVariadic.h"

namespace sluice::iss {

using Mode = VectorAccess::Mode;

static Mode modeOf(Instruction instruction) {
  if (instruction.field(28, 1))
    return Mode::Reserved;
  if (instruction.field(26, 1))
    return Mode::Indexed;
  if (instruction.field(27, 1))
    return Mode::Strided;
  switch (instruction.rs2()) {
  case 0x00:
    return Mode::Unit;
  case 0x08:
    return Mode::WholeRegister;
  case 0x0b:
    return Mode::Mask;
  case 0x10:
    return instruction.opcode() == opcode::loadFloat ? Mode::FaultOnlyFirst : Mode::Reserved;
  default:
    return Mode::Reserved;
  }
}

VectorAccess::VectorAccess(Instruction instruction, VectorType type)
    : instruction(instruction), type(type), mode(modeOf(instruction)),
      isStore(instruction.opcode() == opcode::storeFloat) {
  int widthLog = int(instruction.funct3() & 3);
  uint32_t fields = instruction.field(29, 3) + 1;
  if (mode == Mode::WholeRegister || mode == Mode::Mask) {
    data = {instruction.rd(), widthLog, std::countr_zero(fields)};
    return;
  }
  indices = RegisterGroup::like(type, instruction.rs2(), widthLog);
  data = RegisterGroup::like(type, instruction.rd(),
                             mode == Mode::Indexed ? type.elementLog() : widthLog);
  data.fields = fields;
}

bool VectorAccess::isLegal() const {
  uint32_t fields = instruction.field(29, 3) + 1;
  if (mode == Mode::Reserved || !data.isValid())
    return false;
  if (mode == Mode::WholeRegister)
    return !instruction.masked() && std::has_single_bit(fields) && (!isStore || !data.elementLog);
  if (!type.isSupported() || (!isStore && instruction.masked() && data.first == 0))
    return false;
  if (mode == Mode::Mask)
    return !instruction.masked() && fields == 1 && data.elementLog == 0;
  if (mode != Mode::Indexed)
    return true;
  return indices.isValid() &&
         (isStore || (fields > 1 ? !data.overlaps(indices) : data.mayBeWrittenFrom(indices)));
}

namespace {

/// Runs an access whose elements have `Size` bytes.
template <uint32_t Size>
class Mover {
public:
  Mover(Hart &hart, const VectorAccess &access)
      : hart(hart), access(access), base(hart.x[access.instruction.rs1()]),
        stride(access.mode == Mode::Strided ? hart.x[access.instruction.rs2()]
                                            : Size * access.data.fields),
        registers(hart.v(access.data.first)),
        fieldBytes(access.data.fieldRegisters() * hart.registerBytes) {}

  void run() {
    // It stops at the end of its memory, whatever its mask.
    if (access.mode == Mode::FaultOnlyFirst)
      while (hart.vl > 1 && !hart.memory.find(base, uint64_t{hart.vl} * stride))
        --hart.vl;
    bool contiguous = access.mode != Mode::Indexed && access.data.fields == 1 && stride == Size;
    const uint8_t *mask = access.instruction.masked() ? hart.v(0) : nullptr;
    forEachActiveRun(mask, length(), [&](size_t begin, size_t end) {
      if (!access.isStore)
        hart.wroteVector(access.data.first, (access.data.fields - 1) * fieldBytes + end * Size);
      if (contiguous && move(base + begin * Size, (end - begin) * Size, registers + begin * Size))
        return true;
      for (size_t index = begin; index < end; ++index)
        if (!moveSegment(index))
          return false;
      return true;
    });
  }

private:
  size_t length() const {
    if (access.mode == Mode::WholeRegister)
      return fieldBytes / Size;
    return access.mode == Mode::Mask ? (hart.vl + 7) / 8 : hart.vl;
  }

  [[gnu::always_inline]] bool move(uint32_t address, uint32_t bytes, uint8_t *elements) {
    Access piece{address, bytes, Size,
                 access.mode == Mode::WholeRegister ? Access::WholeRegister : Access::Vector};
    return access.isStore ? hart.write(piece, elements) : hart.read(piece, elements);
  }

  uint32_t offsetOf(size_t index) const {
    if (access.mode != Mode::Indexed)
      return index * stride;
    uint32_t offset = 0;
    int log = access.indices.elementLog;
    std::memcpy(&offset, hart.v(access.indices.first) + (index << log), size_t{1} << log);
    return offset;
  }

  bool moveSegment(size_t index) {
    uint32_t address = base + offsetOf(index);
    for (uint32_t field = 0; field < access.data.fields; ++field, address += Size) {
      if (!move(address, Size, registers + field * fieldBytes + index * Size)) {
        hart.fault(llvm::formatv("vector {0} the {1} address {2:x8}",
                                 access.isStore ? "store to" : "load from",
                                 address % Size ? "misaligned" : "unmapped", address),
                   Cause::VectorAddress, address);
        return false;
      }
    }
    return true;
  }

  Hart &hart;
  const VectorAccess &access;
  uint32_t base, stride;
  uint8_t *registers;
  size_t fieldBytes;
};

} // namespace

void executeVectorMemory(Hart &hart, Decoded &decoded) {
  VectorAccess access(decoded, hart.vtype);
  if (!hart.vectorEnabled || hart.vstart ||
      (decoded.legalType != hart.vtype.bits && !access.isLegal()))
    return hart.illegal(decoded);
  decoded.legalType = hart.vtype.bits;
  switch (access.data.elementLog) {
  case 0:
    return Mover<1>(hart, access).run();
  case 1:
    return Mover<2>(hart, access).run();
  default:
    return Mover<4>(hart, access).run();
  }
}

} // namespace sluice::iss
