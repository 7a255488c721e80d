#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

/// An operand of a sum, with the negations around it taken off.
struct Term {
  Term(Value operand, bool isSubtracted) : value(operand), isNegated(isSubtracted) {
    while (auto negation = value.getDefiningOp<NegFOp>()) {
      value = negation.getOperand();
      isNegated = !isNegated;
    }
  }

  /// How much is gained by fusing this term into `sum`; 0 where it is not a product to fuse.
  int merit(Operation *sum) const {
    auto product = value.getDefiningOp<MulFOp>();
    if (!product || product->getBlock() != sum->getBlock() ||
        !llvm::all_of(value.getUsers(), llvm::IsaPred<AddFOp, SubFOp, NegFOp>))
      return 0;
    // With the running value in the addend, the result is still a sum into one register.
    bool scalesCarriedValue = llvm::any_of(product.getOperands(), [&](Value factor) {
      auto argument = dyn_cast<BlockArgument>(factor);
      return argument && argument.getOwner() == sum->getBlock() &&
             sum->getParentOp()->getNumResults() > 0;
    });
    return 1 + 2 * value.hasOneUse() + !scalesCarriedValue;
  }

  Value value;
  bool isNegated;
};

Value fuse(Operation *sum) {
  Term addend(sum->getOperand(0), false), product(sum->getOperand(1), isa<SubFOp>(sum));
  if (addend.merit(sum) > product.merit(sum))
    std::swap(addend, product);
  if (!product.merit(sum))
    return nullptr;
  Build build(sum);
  auto factors = product.value.getDefiningOp<MulFOp>();
  FastMathFlags flags = cast<ArithFastMathInterface>(sum).getFastMathFlagsAttr().getValue();
  if (!product.isNegated && !addend.isNegated)
    return build.make<math::FmaOp>(factors.getLhs(), factors.getRhs(), addend.value, flags);
  return build.make<NegatedFmaOp>(factors.getLhs(), factors.getRhs(), addend.value,
                                  product.isNegated, addend.isNegated, flags);
}

std::optional<APFloat> floatOf(Value value) {
  APFloat number(0.0);
  return matchPattern(value, m_ConstantFloat(&number)) ? std::optional(number) : std::nullopt;
}

/// Dividing by a power of two is multiplying by another.
Value byReciprocal(DivFOp divide) {
  std::optional<APFloat> divisor = floatOf(divide.getRhs());
  APFloat reciprocal(0.0);
  if (!divisor || !divisor->getExactInverse(&reciprocal))
    return nullptr;
  Build build(divide);
  Value factor = build.make<ConstantOp>(build.getFloatAttr(divide.getType(), reciprocal));
  return build.make<MulFOp>(divide.getLhs(), factor, divide.getFastmath());
}

/// Against a constant, one comparison passes a NaN on and orders the zeros.
Value againstConstant(Operation *op) {
  Value value = op->getOperand(0), bound = op->getOperand(1);
  std::optional<APFloat> number = floatOf(bound);
  if (!number || number->isNaN())
    return nullptr;
  bool isMaximum = isa<MaximumFOp>(op), winsTies = number->isNegative() != isMaximum;
  CmpFPredicate boundWins = isMaximum ? (winsTies ? CmpFPredicate::OLE : CmpFPredicate::OLT)
                                      : (winsTies ? CmpFPredicate::OGE : CmpFPredicate::OGT);
  Build build(op);
  return build.select(build.make<CmpFOp>(boundWins, value, bound), bound, value);
}

/// The f32 that has the value of an f64, or null.
Value asSingle(Build &build, Value wide) {
  if (auto extension = wide.getDefiningOp<ExtFOp>())
    return extension.getIn().getType().isF32() ? extension.getIn() : Value();
  std::optional<APFloat> number = floatOf(wide);
  bool losesBits = true;
  if (number)
    number->convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &losesBits);
  return losesBits ? Value()
                   : build.make<ConstantOp>(build.getFloatAttr(build.getF32Type(), *number));
}

/// C does `y = 0.5 * x` in f64. After one such op, rounding twice is the same as rounding once.
Value inSingle(TruncFOp rounding) {
  Operation *op = rounding.getIn().getDefiningOp();
  if (!isa_and_present<AddFOp, SubFOp, MulFOp, DivFOp, math::SqrtOp, math::AbsFOp>(op) ||
      !rounding.getType().isF32() || rounding.getRoundingmode())
    return nullptr;
  Build build(rounding);
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value wide) { return asSingle(build, wide); });
  if (llvm::is_contained(operands, Value()))
    return nullptr;
  return build
      .OpBuilder::create(op->getLoc(), op->getName().getIdentifier(), operands, rounding.getType())
      ->getResult(0);
}

Value respell(Operation *op) {
  Build build(op);
  if (auto clamp = dyn_cast<math::ClampFOp>(op))
    return build.make<MaximumFOp>(build.make<MinimumFOp>(clamp.getValue(), clamp.getMax()),
                                  clamp.getMin());
  if (isa<math::IsFiniteOp, math::IsInfOp>(op)) {
    Value size = build.make<math::AbsFOp>(op->getOperand(0));
    return build.make<CmpFOp>(isa<math::IsInfOp>(op) ? CmpFPredicate::OEQ : CmpFPredicate::OLT,
                              size,
                              build.make<ConstantOp>(build.getFloatAttr(size.getType(), INFINITY)));
  }
  auto rounding = dyn_cast<TruncFOp>(op);
  return rounding ? inSingle(rounding) : nullptr;
}

} // namespace

void respellFloats(Operation *root) {
  for (Operation *op : leavesOf(root))
    if (Value plain = op->getNumResults() == 1 ? respell(op) : Value()) {
      op->getResult(0).replaceAllUsesWith(plain);
      op->erase();
    }
}

void widenHalves(Operation *root) {
  auto isHalf = [](Value value) { return value.getType().isF16() || value.getType().isBF16(); };
  for (Operation *op : leavesOf(root)) {
    // With these, rounding to f32 and then to 16 bits is as good as rounding once.
    bool widens = isa<math::MathDialect>(op->getDialect()) ? !isa<math::FmaOp, math::IsNormalOp>(op)
                  : isa<SIToFPOp, UIToFPOp>(op)
                      ? widthOf(op->getOperand(0)) <= 24
                      : isa<AddFOp, SubFOp, MulFOp, DivFOp, NegFOp, CmpFOp, MinNumFOp, MaxNumFOp,
                            MinimumFOp, MaximumFOp, FPToSIOp, FPToUIOp>(op);
    if (!widens)
      continue;
    Build build(op);
    for (OpOperand &operand : op->getOpOperands())
      if (isHalf(operand.get()))
        operand.set(build.createOrFold<ExtFOp>(build.getF32Type(), operand.get()));
    build.setInsertionPointAfter(op);
    for (Value result : llvm::make_filter_range(op->getResults(), isHalf)) {
      Type half = result.getType();
      result.setType(build.getF32Type());
      Value rounded = build.make<TruncFOp>(half, result);
      result.replaceAllUsesExcept(rounded, rounded.getDefiningOp());
    }
  }
}

void rewriteFloats(Operation *root, const CompileOptions &options) {
  bool fuses = options.floatMode != FloatMode::Strict && options.target.core.hasFloats;
  for (Operation *op : leavesOf(root)) {
    bool isSum = isa<AddFOp, SubFOp>(op);
    if ((isSum || isa<math::FmaOp>(op)) && options.floatMode == FloatMode::Fast) {
      auto flagged = cast<ArithFastMathInterface>(op);
      FastMathFlags flags = flagged.getFastMathFlagsAttr().getValue() | FastMathFlags::reassoc;
      op->setAttr(flagged.getFastMathAttrName(), FastMathFlagsAttr::get(op->getContext(), flags));
    }
    if (op->getNumResults() != 1 || !op->getResult(0).getType().isF32())
      continue;
    Value cheaper;
    if (isSum && fuses)
      cheaper = fuse(op);
    else if (auto divide = dyn_cast<DivFOp>(op))
      cheaper = byReciprocal(divide);
    else if (isa<MaximumFOp, MinimumFOp>(op))
      cheaper = againstConstant(op);
    // A replaced sum stays as a user, so that each sum of a shared product decides alike.
    if (cheaper)
      op->getResult(0).replaceAllUsesWith(cheaper);
  }
}

} // namespace sluice::narrowing
