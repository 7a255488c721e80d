// How a vector arithmetic instruction is described: its encoding, operands and work.
#pragma once

#include "sim/iss/Float.h"
#include "sim/iss/Instruction.h"
#include "sim/iss/VectorType.h"

#include <array>
#include <optional>

namespace sluice::iss {

/// Where the second operand comes from, as one bit for each value of `funct3`.
enum Form : uint8_t { IVV = 1, FVV = 2, MVV = 4, IVI = 8, IVX = 16, FVF = 32, MVX = 64 };

enum class Operand : uint8_t {
  None,
  Quarter, ///< A group of elements a quarter as wide as SEW.
  Half,
  Single,
  Wide,
  Sixteen, ///< A group of 16-bit elements, whatever SEW is.
  Mask,
  First, ///< Element 0 of one register.
  FirstWide,
  Whole,  ///< As many whole registers as the instruction says.
  Scalar, ///< An integer or float register.
};

/// The base-2 logarithm of the bytes in an element of `operand`.
constexpr int elementLogOf(Operand operand, int sewLog) {
  switch (operand) {
  case Operand::Quarter:
    return sewLog - 2;
  case Operand::Half:
    return sewLog - 1;
  case Operand::Wide:
  case Operand::FirstWide:
    return sewLog + 1;
  case Operand::Sixteen:
    return 1;
  case Operand::Mask:
    return RegisterGroup::maskElementLog;
  default:
    return sewLog;
  }
}

enum Rule : uint8_t {
  NeverMasked = 1,
  AlwaysMasked = 2,
  MaskIsOperand = 4, ///< `v0` is a carry or a choice, and every element is active.
  Disjoint = 8,      ///< The destination overlaps no source, the mask included.
  UnsignedImmediate = 16,
  QuickFloat = 32, ///< `QuickFloatUnit` has all that the definition uses.
};

struct Shape {
  Operand d = Operand::Single; ///< `vd`
  Operand a = Operand::Single; ///< `vs2`
  Operand b = Operand::Single; ///< `vs1`, or the scalar in its place
  unsigned rules = 0;

  constexpr Shape with(unsigned more) const { return {d, a, b, rules | more}; }
};

/// The operands of a running instruction.
struct Lanes {
  const uint8_t *d, *a, *b;
  const uint8_t *mask; ///< Null when not masked.
  uint32_t scalar;     ///< The scalar operand at its full width.
  uint32_t length, maxLength;
  uint32_t fixedPointRounding;
  uint32_t saturated;
  uint32_t running; ///< Carried from each active element to the next.
  FloatUnit fp;
};

/// Computes the elements from `begin` to `end`. Mask results take a byte each.
using Kernel = void (*)(Lanes &lanes, uint8_t *results, size_t begin, size_t end);

struct VectorOperation {
  struct Work {
    Shape shape;
    void (*run)(Hart &, const Decoded &, Lanes &);
    std::array<Kernel, 3> kernels{}; ///< By SEW.
    unsigned widths = 0;             ///< One bit for each legal SEW.
  };

  const char *name; ///< Up to the first dot, or whole where no form shares it.
  uint8_t funct6;
  uint8_t forms;
  Work work;
  int8_t selector = -1; ///< The value of the `vs1` field, where that is part of the opcode.

  /// The registers of `vd`, `vs2` and `vs1`, as far as they are vector registers.
  std::array<std::optional<RegisterGroup>, 3> groups(Instruction instruction,
                                                     VectorType type) const;
  bool isLegal(Instruction instruction, VectorType type) const;
};

inline bool isFloatForm(Instruction instruction) { return 1 << instruction.funct3() & (FVV | FVF); }

llvm::ArrayRef<VectorOperation> integerOperations();
llvm::ArrayRef<VectorOperation> floatOperations();
llvm::ArrayRef<VectorOperation> permuteOperations();
const VectorOperation *findVectorOperation(Instruction instruction);

void executeVectorArithmetic(Hart &hart, Decoded &decoded);

// The usual values of `Work::run`.
void runElementwise(Hart &hart, const Decoded &decoded, Lanes &lanes);
void runReduction(Hart &hart, const Decoded &decoded, Lanes &lanes);

inline bool maskBit(const uint8_t *mask, size_t index) { return mask[index / 8] >> index % 8 & 1; }

/// Calls `visit(begin, end)` for each stretch of active elements, until it returns false.
template <typename Visit>
void forEachActiveRun(const uint8_t *mask, size_t length, Visit visit) {
  for (size_t begin = 0; begin < length;) {
    size_t end = mask ? begin : length;
    while (end < length && maskBit(mask, end))
      ++end;
    if (end > begin && !visit(begin, end))
      return;
    begin = end + 1;
  }
}

} // namespace sluice::iss
