#include "lowering/verify/Evaluator.h"

#include "lowering/FoldAffine.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace sluice::verifying {

static Number numberOf(int64_t value) {
  return llvm::isInt<32>(value) ? Number(Linear{value}) : std::nullopt;
}

static Number divide(AffineExprKind kind, int64_t a, int64_t b) {
  if (b <= 0)
    return std::nullopt;
  if (kind == AffineExprKind::Mod)
    return numberOf(llvm::mod(a, b));
  return numberOf(kind == AffineExprKind::FloorDiv ? llvm::divideFloorSigned(a, b)
                                                   : llvm::divideCeilSigned(a, b));
}

static Number foldBinary(Operation *op, int64_t a, int64_t b) {
  if (isa<arith::AndIOp>(op))
    return numberOf(a & b);
  if (isa<arith::OrIOp>(op))
    return numberOf(a | b);
  if (isa<arith::XOrIOp>(op))
    return numberOf(a ^ b);
  if (isa<arith::FloorDivSIOp>(op) || (a >= 0 && isa<arith::DivSIOp, arith::DivUIOp>(op)))
    return divide(AffineExprKind::FloorDiv, a, b);
  if (isa<arith::CeilDivSIOp>(op) || (a >= 0 && isa<arith::CeilDivUIOp>(op)))
    return divide(AffineExprKind::CeilDiv, a, b);
  if (a >= 0 && isa<arith::RemSIOp, arith::RemUIOp>(op))
    return divide(AffineExprKind::Mod, a, b);
  if (b >= 0 && b < 32 && (isa<arith::ShRSIOp>(op) || (a >= 0 && isa<arith::ShRUIOp>(op))))
    return numberOf(a >> b);
  return std::nullopt;
}

Number Evaluator::operator[](Value value) const { return values.lookup(value); }

void Evaluator::set(Value value, const Number &number) { values[value] = number; }

Number Evaluator::addScaled(const Number &a, const Number &b, int64_t factor) {
  if (!a || !b || !llvm::isInt<32>(factor))
    return std::nullopt;
  Number sum = numberOf(a->constant + b->constant * factor);
  for (unsigned counter = 0; sum && counter < Linear::mostCounters; ++counter) {
    int64_t total = a->factors[counter] + b->factors[counter] * factor;
    if (!llvm::isInt<32>(total))
      return std::nullopt;
    sum->factors[counter] = total;
  }
  return sum;
}

std::pair<int64_t, int64_t> Evaluator::range(const Linear &number) const {
  int64_t low = number.constant, high = number.constant;
  for (auto [factor, count] : llvm::zip(number.factors, counts))
    (factor < 0 ? low : high) += factor * (count - 1);
  return {low, high};
}

std::nullopt_t Evaluator::lose(const Number &number) {
  for (unsigned counter = 0; number && counter < counts.size(); ++counter)
    wasLost[counter] |= number->factors[counter] != 0;
  return std::nullopt;
}

std::optional<bool> Evaluator::isNonNegative(const Number &number) {
  if (!number)
    return std::nullopt;
  auto [low, high] = range(*number);
  if (low < 0 && high >= 0)
    return lose(number);
  return low >= 0;
}

Number Evaluator::multiply(const Number &a, const Number &b) {
  if (std::optional<int64_t> factor = constantOf(b))
    return addScaled(Linear(), a, *factor);
  if (std::optional<int64_t> factor = constantOf(a))
    return addScaled(Linear(), b, *factor);
  return std::nullopt;
}

Number Evaluator::pick(const Number &a, const Number &b, bool isLeast) {
  Number difference = addScaled(a, b, -1);
  if (!difference)
    return std::nullopt;
  auto [low, high] = range(*difference);
  if (low < 0 && high > 0)
    return lose(difference);
  return (high <= 0) == isLeast ? a : b;
}

Number Evaluator::evaluate(AffineExpr expr, unsigned dimCount, ValueRange operands) {
  auto combine = [&](AffineExprKind kind, const Number &a, const Number &b) -> Number {
    if (kind == AffineExprKind::Add)
      return addScaled(a, b, 1);
    if (kind == AffineExprKind::Mul)
      return multiply(a, b);
    if (!constantOf(a) || !constantOf(b))
      return lose(a);
    return divide(kind, a->constant, b->constant);
  };
  return foldAffine<Number>(
      expr, dimCount, numberOf, [&](unsigned at) { return (*this)[operands[at]]; }, combine);
}

Number Evaluator::extreme(AffineMap map, ValueRange operands, bool isLeast) {
  Number result = evaluate(map.getResult(0), map.getNumDims(), operands);
  for (AffineExpr expr : map.getResults().drop_front())
    result = pick(result, evaluate(expr, map.getNumDims(), operands), isLeast);
  return result;
}

Number Evaluator::compare(Operation *op, const Number &a, const Number &b) {
  arith::CmpIPredicate predicate = cast<arith::CmpIOp>(op).getPredicate();
  Number difference = addScaled(a, b, -1);
  bool isUnsigned = predicate >= arith::CmpIPredicate::ult;
  if (!difference || (isUnsigned && (range(*a).first < 0 || range(*b).first < 0)))
    return std::nullopt;
  auto holdsAt = [&](int64_t value) {
    APInt left(64, std::max<int64_t>(value, 0)), right(64, std::max<int64_t>(-value, 0));
    return arith::applyCmpPredicate(predicate, left, right);
  };
  auto [low, high] = range(*difference);
  if (holdsAt(low) != holdsAt(high) || holdsAt(low) != holdsAt(std::clamp<int64_t>(0, low, high)))
    return lose(difference);
  return numberOf(holdsAt(low));
}

Number Evaluator::evaluateBinary(Operation *op, const Number &a, const Number &b) {
  if (!a || !b)
    return std::nullopt;
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return addScaled(a, b, isa<arith::AddIOp>(op) ? 1 : -1);
  if (isa<arith::MulIOp>(op))
    return multiply(a, b);
  if (isa<arith::CmpIOp>(op))
    return compare(op, a, b);
  if (isa<arith::MinSIOp, arith::MaxSIOp>(op) ||
      (isa<arith::MinUIOp, arith::MaxUIOp>(op) && range(*a).first >= 0 && range(*b).first >= 0))
    return pick(a, b, isa<arith::MinSIOp, arith::MinUIOp>(op));
  if (isa<arith::ShLIOp>(op) && b->isConstant() && b->constant >= 0 && b->constant < 31)
    return addScaled(Linear(), a, int64_t{1} << b->constant);
  if (a->isConstant() && b->isConstant())
    return foldBinary(op, a->constant, b->constant);
  lose(a);
  return lose(b);
}

Number Evaluator::evaluate(Operation *op) {
  auto operand = [&](unsigned position) { return (*this)[op->getOperand(position)]; };
  Type type = op->getResult(0).getType();
  Number result;
  if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    APInt value = cast<IntegerAttr>(constant.getValue()).getValue();
    // True is 1 here, so only the unsigned readings of an i1 are followed.
    result = numberOf(type.isInteger(1) ? value.getZExtValue() : value.getSExtValue());
  } else if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    result = extreme(apply.getMap(), op->getOperands(), /*isLeast=*/true);
  } else if (auto least = dyn_cast<affine::AffineMinOp>(op)) {
    result = extreme(least.getMap(), op->getOperands(), /*isLeast=*/true);
  } else if (auto greatest = dyn_cast<affine::AffineMaxOp>(op)) {
    result = extreme(greatest.getMap(), op->getOperands(), /*isLeast=*/false);
  } else if (isa<arith::SelectOp>(op)) {
    if (std::optional<int64_t> condition = constantOf(operand(0)))
      result = operand(*condition ? 1 : 2);
  } else if (isa<arith::IndexCastUIOp, arith::ExtUIOp>(op)) {
    if (isNonNegative(operand(0)).value_or(false))
      result = operand(0);
  } else if (op->getNumOperands() == 0 || (op->getOperand(0).getType().isInteger(1) &&
                                           !isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))) {
    return std::nullopt;
  } else if (isa<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp>(op)) {
    result = operand(0);
  } else if (op->getNumOperands() == 2) {
    result = evaluateBinary(op, operand(0), operand(1));
  }
  if (!result)
    return result;

  unsigned bits = type.isIndex() ? 32 : std::min(type.getIntOrFloatBitWidth(), 32U);
  auto [low, high] = range(*result);
  bool fits =
      bits == 1 ? low >= 0 && high <= 1 : llvm::isIntN(bits, low) && llvm::isIntN(bits, high);
  return fits ? result : std::nullopt;
}

} // namespace sluice::verifying
