#include "dialects/ScalarOps.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include "llvm/ADT/TypeSwitch.h"

#define GET_OP_CLASSES
#include "dialects/ScalarOps.cpp.inc"

using namespace mlir;

namespace sluice {

void SluiceDialect::addScalarOps() {
  getContext()->loadDialect<arith::ArithDialect>();
  addOperations<
#define GET_OP_LIST
#include "dialects/ScalarOps.cpp.inc"
      >();
}

namespace {

/// Writes an op's formula in a type that is wide enough for it not to overflow.
class Expander {
public:
  explicit Expander(Operation *op) : builder(op->getLoc(), op), op(op) {}

  /// Null where the op is not of this family.
  Value expand() {
    return llvm::TypeSwitch<Operation *, Value>(op)
        .Case<NegatedFmaOp, AtLeastOp, MulAddOp, WideAddOp, WideMulOp, WideMulAddOp, NarrowShiftOp,
              ClipOp, RoundShiftOp, MulHighOp, MulFractionOp, SaturatingAddOp, AverageOp>(
            [&](auto typed) { return define(typed); })
        .Default(Value());
  }

private:
  Value define(NegatedFmaOp fma) {
    auto negateIf = [&](bool negate, Value value) -> Value {
      return negate ? arith::NegFOp::create(builder, value) : value;
    };
    Value lhs = negateIf(fma.getNegateProduct(), fma.getLhs());
    Value addend = negateIf(fma.getNegateAddend(), fma.getAddend());
    return math::FmaOp::create(builder, lhs, fma.getRhs(), addend);
  }
  Value define(AtLeastOp raise) {
    Value bound = arith::ConstantOp::create(builder, raise.getBoundAttr());
    Value isBelow =
        arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, raise.getValue(), bound);
    return arith::SelectOp::create(builder, isBelow, bound, raise.getValue());
  }
  Value define(MulAddOp mul) {
    return sum(mul.getAddend(), product(bits(), false, false), mul.getNegateProduct());
  }
  Value define(WideAddOp add) { return operandSum(bits(), add.getIsUnsigned(), add.getSubtract()); }
  Value define(WideMulOp mul) {
    return product(bits(), mul.getLhsUnsigned(), mul.getRhsUnsigned());
  }
  Value define(WideMulAddOp mul) {
    return sum(mul.getAddend(), product(bits(), mul.getLhsUnsigned(), mul.getRhsUnsigned()), false);
  }
  Value define(NarrowShiftOp shift) { return wrap(shiftedOperand(shift.getIsUnsigned(), false)); }
  Value define(ClipOp clip) {
    Value value = shiftedOperand(clip.getIsUnsigned(), clip.getRound());
    if (!clip.getIsUnsigned())
      return saturate(value, false);
    return wrap(arith::MinUIOp::create(builder, value, like(value, llvm::maxUIntN(bits()))));
  }
  Value define(RoundShiftOp shift) { return shiftedOperand(shift.getIsUnsigned(), true); }
  Value define(MulHighOp mul) {
    Value wide = product(2 * bits(), mul.getIsUnsigned(), mul.getIsUnsigned());
    return wrap(scaleDown(wide, bits(), false));
  }
  Value define(MulFractionOp mul) {
    return saturate(scaleDown(product(2 * bits(), false, false), bits() - 1, mul.getRound()),
                    false);
  }
  Value define(SaturatingAddOp add) {
    return saturate(operandSum(2 * bits(), add.getIsUnsigned(), add.getSubtract()),
                    add.getIsUnsigned());
  }
  Value define(AverageOp mean) {
    return wrap(scaleDown(operandSum(2 * bits(), mean.getIsUnsigned(), false), 1, mean.getRound()));
  }

  unsigned bits() const { return op->getResult(0).getType().getIntOrFloatBitWidth(); }

  Value like(Value model, int64_t number) {
    return arith::ConstantIntOp::create(builder, model.getType(), number);
  }

  Value operand(unsigned index, unsigned width, bool isUnsigned) {
    return convertScalarToDtype(builder, op->getLoc(), op->getOperand(index),
                                builder.getIntegerType(width), isUnsigned);
  }

  Value sum(Value lhs, Value rhs, bool subtract) {
    if (subtract)
      return arith::SubIOp::create(builder, lhs, rhs);
    return arith::AddIOp::create(builder, lhs, rhs);
  }

  Value operandSum(unsigned width, bool isUnsigned, bool subtract) {
    Value lhs = operand(0, width, isUnsigned);
    return sum(lhs, operand(1, width, isUnsigned), subtract);
  }

  Value product(unsigned width, bool lhsUnsigned, bool rhsUnsigned) {
    Value lhs = operand(0, width, lhsUnsigned);
    return arith::MulIOp::create(builder, lhs, operand(1, width, rhsUnsigned));
  }

  Value scaleDown(Value value, unsigned amount, bool round) {
    if (round)
      value = sum(value, like(value, int64_t{1} << (amount - 1)), false);
    return arith::ShRSIOp::create(builder, value, like(value, amount));
  }

  Value shiftedOperand(bool isUnsigned, bool round) {
    Value value = op->getOperand(0);
    unsigned width = value.getType().getIntOrFloatBitWidth();
    Value amount = operand(1, width, true);
    amount = builder.createOrFold<arith::AndIOp>(amount, like(value, width - 1));
    Value shifted = isUnsigned ? builder.createOrFold<arith::ShRUIOp>(value, amount)
                               : builder.createOrFold<arith::ShRSIOp>(value, amount);
    if (!round)
      return shifted;
    // Adding the last bit that was shifted out cannot overflow, as adding the half first could.
    Value one = like(value, 1);
    Value doubled = arith::ShLIOp::create(builder, value, one);
    Value lastOut = arith::ShRUIOp::create(builder, doubled, amount);
    return sum(shifted, arith::AndIOp::create(builder, lastOut, one), false);
  }

  Value wrap(Value value) {
    return arith::TruncIOp::create(builder, op->getResult(0).getType(), value);
  }

  Value saturate(Value value, bool isUnsigned) {
    int64_t least = isUnsigned ? 0 : llvm::minIntN(bits());
    int64_t most =
        isUnsigned ? static_cast<int64_t>(llvm::maxUIntN(bits())) : llvm::maxIntN(bits());
    value = arith::MaxSIOp::create(builder, value, like(value, least));
    return wrap(arith::MinSIOp::create(builder, value, like(value, most)));
  }

  ImplicitLocOpBuilder builder;
  Operation *op;
};

} // namespace

void expandScalarOps(Operation *root) {
  root->getContext()->loadDialect<arith::ArithDialect, math::MathDialect>();
  root->walk([](Operation *op) {
    if (Value definition = Expander(op).expand()) {
      op->getResult(0).replaceAllUsesWith(definition);
      op->erase();
    }
  });
}

} // namespace sluice
