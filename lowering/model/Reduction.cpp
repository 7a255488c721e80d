#include "lowering/model/Reduction.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace sluice {
namespace {

struct Accumulation {
  StringLiteral op, opcode;
  int operand; ///< Where the running value must be; -1 for either side.
};

constexpr StringLiteral integerSum = "arith.addi", floatSum = "arith.addf";
constexpr Accumulation accumulations[] = {
    {integerSum, integerSum, -1},
    {"arith.subi", integerSum, 0},
    {"sluice.mul_add", integerSum, 2},
    {"sluice.wide_mul_add", integerSum, 2},
    {"sluice.wide_add", integerSum, 0},
    {floatSum, floatSum, -1},
    {"arith.subf", floatSum, 0},
    {"math.fma", floatSum, 2},
    {"sluice.negated_fma", floatSum, 2},
    {"arith.andi", "arith.andi", -1},
    {"arith.ori", "arith.ori", -1},
    {"arith.xori", "arith.xori", -1},
    {"arith.minsi", "arith.minsi", -1},
    {"arith.maxsi", "arith.maxsi", -1},
    {"arith.minui", "arith.minui", -1},
    {"arith.maxui", "arith.maxui", -1},
    {"arith.minnumf", "arith.minnumf", -1},
    {"arith.maxnumf", "arith.maxnumf", -1},
    {"arith.minimumf", "arith.minimumf", -1},
    {"arith.maximumf", "arith.maximumf", -1},
};

std::optional<StringRef> opcodeOfStep(OpOperand &running) {
  Operation *op = running.getOwner();
  const Accumulation *found = llvm::find_if(accumulations, [&](const Accumulation &each) {
    return each.op == op->getName().getStringRef() &&
           (each.operand < 0 || each.operand == static_cast<int>(running.getOperandNumber()));
  });
  if (found == std::end(accumulations) || op->hasAttr("negate_addend") ||
      op->getResult(0).getType() != running.get().getType())
    return std::nullopt;
  auto flags = op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
  if (found->opcode == floatSum &&
      !(flags && bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::reassoc)))
    return std::nullopt;
  return found->opcode;
}

} // namespace

std::optional<StringRef> reductionOpcode(Operation *load, Operation *store) {
  std::optional<StringRef> opcode;
  Value running = load->getResult(0);
  if (running.getType().isIndex() || running.getType().isInteger(1))
    return std::nullopt;
  while (running.hasOneUse()) {
    OpOperand &use = *running.use_begin();
    if (use.getOwner()->getBlock() != load->getBlock())
      break;
    if (use.getOwner() == store)
      return opcode;
    std::optional<StringRef> step = opcodeOfStep(use);
    if (!step || step != opcode.value_or(*step))
      break;
    opcode = step;
    running = use.getOwner()->getResult(0);
  }
  return std::nullopt;
}

bool startsFromZero(StringRef opcode) {
  return opcode == integerSum || opcode == floatSum || opcode == "arith.xori";
}

} // namespace sluice
