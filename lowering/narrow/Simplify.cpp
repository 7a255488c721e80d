#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

/// `select(a < b, a, b)` and its relatives.
Value asExtreme(SelectOp select) {
  auto test = select.getCondition().getDefiningOp<CmpIOp>();
  if (!test)
    return nullptr;
  Value lhs = test.getLhs(), rhs = test.getRhs();
  CmpIPredicate predicate = test.getPredicate();
  if (select.getTrueValue() == rhs && select.getFalseValue() == lhs)
    predicate = invertPredicate(predicate);
  else if (select.getTrueValue() != lhs || select.getFalseValue() != rhs)
    return nullptr;
  Build build(select);
  switch (predicate) {
  case CmpIPredicate::slt:
  case CmpIPredicate::sle:
    return build.make<MinSIOp>(lhs, rhs);
  case CmpIPredicate::sgt:
  case CmpIPredicate::sge:
    return build.make<MaxSIOp>(lhs, rhs);
  case CmpIPredicate::ult:
  case CmpIPredicate::ule:
    return build.make<MinUIOp>(lhs, rhs);
  case CmpIPredicate::ugt:
  case CmpIPredicate::uge:
    return build.make<MaxUIOp>(lhs, rhs);
  default:
    return nullptr;
  }
}

/// The operand that a signed minimum or maximum always gives.
Value decidedExtreme(Operation *op, Ranges &ranges) {
  for (unsigned low : {0, 1})
    if (ranges.most(op->getOperand(low)) <= ranges.least(op->getOperand(1 - low)))
      return op->getOperand(isa<MinSIOp>(op) ? low : 1 - low);
  return nullptr;
}

/// An op on numbers that are never negative is spelled as the signed one.
template <typename Signed>
Value asSigned(Operation *op, Ranges &ranges) {
  if (ranges.least(op->getOperand(0)) < 0 || ranges.least(op->getOperand(1)) < 0)
    return nullptr;
  return Build(op).make<Signed>(op->getOperand(0), op->getOperand(1));
}

Value simplify(Operation *op, Ranges &ranges) {
  Value result = op->getResult(0);
  std::optional<APInt> only = ranges.of(result).getConstantValue();
  if (only && !isa<ConstantOp>(op) && isPure(op))
    return Build(op).integer(widthOf(result), only->getSExtValue());
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](SelectOp select) {
        if (std::optional<int64_t> condition = constantOf(select.getCondition()))
          return select.getOperand(*condition ? 1 : 2);
        return asExtreme(select);
      })
      .Case<MinSIOp, MaxSIOp>([&](auto) { return decidedExtreme(op, ranges); })
      .Case([&](MinUIOp) { return asSigned<MinSIOp>(op, ranges); })
      .Case([&](MaxUIOp) { return asSigned<MaxSIOp>(op, ranges); })
      .Case([&](ShRUIOp) { return asSigned<ShRSIOp>(op, ranges); })
      .Case([&](DivUIOp) { return asSigned<DivSIOp>(op, ranges); })
      .Case([&](RemUIOp) { return asSigned<RemSIOp>(op, ranges); })
      .Case([&](FloorDivSIOp) { return asSigned<DivSIOp>(op, ranges); })
      .Case([&](ShLIOp shift) -> Value {
        // A product can widen its operand and fuse with a sum.
        std::optional<uint64_t> amount = constantOf(shift.getRhs());
        if (!amount || *amount >= widthOf(result))
          return nullptr;
        return Build(op).with<MulIOp>(shift.getLhs(), uint64_t{1} << *amount);
      })
      .Default(Value());
}

/// One op for each half of the product.
void splitExtendedProduct(Operation *op, Ranges &ranges) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (!isNumber(lhs) || !llvm::is_contained(laneWidths, widthOf(lhs)))
    return;
  Build build(op);
  ranges.replace(op->getResult(0), build.make<MulIOp>(lhs, rhs));
  ranges.replace(op->getResult(1), build.make<MulHighOp>(lhs, rhs, isa<MulUIExtendedOp>(op)));
}

} // namespace

void simplifyIntegers(Operation *root, Ranges &ranges) {
  for (Operation *op : leavesOf(root)) {
    if (isa<MulSIExtendedOp, MulUIExtendedOp>(op))
      splitExtendedProduct(op, ranges);
    if (op->getNumResults() != 1 ||
        !(isNumber(op->getResult(0)) || op->getResult(0).getType().isInteger(1)))
      continue;
    // A new op may be simplified in its turn.
    while (Value simpler = op ? simplify(op, ranges) : nullptr) {
      bool isNew = simpler.use_empty();
      ranges.replace(op->getResult(0), simpler);
      op = isNew ? simpler.getDefiningOp() : nullptr;
    }
  }
}

} // namespace sluice::narrowing
