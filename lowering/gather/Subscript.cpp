#include "lowering/gather/Subscript.h"

#include "lowering/FoldAffine.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace sluice::gathering {
namespace {

using Reading = std::optional<Subscript>;

Reading number(int64_t value) { return Subscript{.constant = static_cast<int32_t>(value)}; }

Subscript plus(Subscript sum, const Subscript &other, int64_t factor) {
  sum.constant = static_cast<int32_t>(sum.constant + other.constant * factor);
  for (auto [value, weight] : other.terms)
    sum.terms[value] = static_cast<int32_t>(sum.terms[value] + weight * factor);
  return sum;
}

Reading combine(AffineExprKind kind, Reading left, Reading right) {
  if (!left || !right)
    return std::nullopt;
  if (kind == AffineExprKind::Add)
    return plus(*left, *right, 1);
  if (left->terms.empty())
    std::swap(left, right);
  return kind == AffineExprKind::Mul && right->terms.empty()
             ? Reading(plus({}, *left, right->constant))
             : std::nullopt;
}

bool holdsWord(Type type) { return type.isIndex() || type.getIntOrFloatBitWidth() >= 32; }

Subscript read(Value value, int &stepsLeft) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return *number(*constant);
  Operation *op = --stepsLeft > 0 ? value.getDefiningOp() : nullptr;
  auto operand = [&](unsigned position) { return read(op->getOperand(position), stepsLeft); };
  Reading reading;
  if (auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op)) {
    reading = foldAffine<Reading>(apply.getMap().getResult(0), apply.getMap().getNumDims(), number,
                                  operand, combine);
  } else if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op)) {
    Subscript left = operand(0), right = operand(1);
    reading = isa<arith::MulIOp>(op) ? combine(AffineExprKind::Mul, left, right)
                                     : plus(left, right, isa<arith::AddIOp>(op) ? 1 : -1);
  } else if (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
                             arith::ExtUIOp, arith::TruncIOp>(op) &&
             holdsWord(op->getOperand(0).getType())) {
    reading = operand(0);
  }
  if (!reading)
    reading.emplace().terms[value] = 1;
  return *reading;
}

} // namespace

Subscript Subscript::of(Value index) {
  int steps = 64;
  return read(index, steps);
}

} // namespace sluice::gathering
