// Scalar integer ops, and those that do not look at the type: constants, selects and bit casts.
#include "lowering/emit/Structure.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace sluice::emit {

llvm::Value *emitRoundedDivision(Emitter &e, llvm::Value *lhs, llvm::Value *rhs,
                                 Rounding rounding) {
  llvm::IRBuilder<> &ir = e.ir;
  llvm::Value *quotient = ir.CreateSDiv(lhs, rhs);
  llvm::Value *isInexact = ir.CreateICmpNE(ir.CreateMul(quotient, rhs), lhs);
  llvm::Value *signs = ir.CreateXor(lhs, rhs);
  bool up = rounding == Rounding::Up;
  llvm::Value *isOff =
      ir.CreateAnd(isInexact, up ? ir.CreateIsNotNeg(signs) : ir.CreateIsNeg(signs));
  return ir.CreateAdd(quotient, ir.CreateIntCast(isOff, lhs->getType(), !up));
}

namespace {

using Opcode = llvm::Instruction::BinaryOps;
using Rule = std::function<Values(Emitter &, Operation *, const Values &)>;

Rule binary(Opcode opcode) {
  return [=](Emitter &e, Operation *, const Values &in) {
    return Values{e.ir.CreateBinOp(opcode, in[0], in[1])};
  };
}

/// An `index` may be shifted by up to 63.
Rule shift(Opcode opcode) {
  return [=](Emitter &e, Operation *op, const Values &in) {
    auto *amount = dyn_cast<llvm::ConstantInt>(in[1]);
    if (!op->getResult(0).getType().isIndex() || (amount && amount->getZExtValue() < 32))
      return binary(opcode)(e, op, in);
    llvm::Value *wide = e.ir.CreateSExt(in[0], e.ir.getInt64Ty());
    wide = e.ir.CreateBinOp(opcode, wide, e.ir.CreateZExt(in[1], wide->getType()));
    return Values{e.ir.CreateTrunc(wide, in[0]->getType())};
  };
}

Rule intrinsic(llvm::Intrinsic::ID id, bool takesPoisonFlag = false) {
  return [=](Emitter &e, Operation *, Values in) {
    if (takesPoisonFlag)
      in.push_back(e.ir.getFalse());
    return Values{e.ir.CreateIntrinsic(in[0]->getType(), id, in)};
  };
}

Rule resize(bool isSigned) {
  return [=](Emitter &e, Operation *op, const Values &in) {
    llvm::Value *value = in[0];
    if (op->getOperand(0).getType().isIndex())
      value = e.ir.CreateSExt(value, e.ir.getInt64Ty());
    return Values{e.ir.CreateIntCast(value, e.convert(op->getResult(0).getType()), isSigned)};
  };
}

Rule roundedDivision(Rounding rounding) {
  return [=](Emitter &e, Operation *, const Values &in) {
    return Values{emitRoundedDivision(e, in[0], in[1], rounding)};
  };
}

Rule extendedProduct(bool isSigned) {
  return [=](Emitter &e, Operation *, const Values &in) {
    auto *type = cast<llvm::IntegerType>(in[0]->getType());
    llvm::Value *lhs = e.ir.CreateIntCast(in[0], type->getExtendedType(), isSigned);
    llvm::Value *product = e.ir.CreateMul(lhs, e.ir.CreateIntCast(in[1], lhs->getType(), isSigned));
    return Values{e.ir.CreateTrunc(product, type),
                  e.ir.CreateTrunc(e.ir.CreateLShr(product, type->getBitWidth()), type)};
  };
}

Values addWithCarry(Emitter &e, Operation *, const Values &in) {
  llvm::Value *sum = e.ir.CreateAdd(in[0], in[1]);
  return {sum, e.ir.CreateICmpULT(sum, in[0])};
}

Values ceilingQuotient(Emitter &e, Operation *, const Values &in) {
  llvm::Value *quotient = e.ir.CreateUDiv(in[0], in[1]);
  llvm::Value *isInexact = e.ir.CreateICmpNE(e.ir.CreateMul(quotient, in[1]), in[0]);
  return {e.ir.CreateAdd(quotient, e.ir.CreateZExt(isInexact, quotient->getType()))};
}

Values compare(Emitter &e, Operation *op, const Values &in) {
  using P = llvm::CmpInst;
  // In the order of arith::CmpIPredicate.
  constexpr P::Predicate predicates[] = {P::ICMP_EQ,  P::ICMP_NE,  P::ICMP_SLT, P::ICMP_SLE,
                                         P::ICMP_SGT, P::ICMP_SGE, P::ICMP_ULT, P::ICMP_ULE,
                                         P::ICMP_UGT, P::ICMP_UGE};
  int64_t code = cast<IntegerAttr>(*op->getInherentAttr("predicate")).getInt();
  return {e.ir.CreateICmp(predicates[code], in[0], in[1])};
}

/// By squaring. A negative power is 0 unless the base is 1 or -1.
Values power(Emitter &e, Operation *, const Values &in) {
  llvm::IRBuilder<> &ir = e.ir;
  llvm::Value *one = llvm::ConstantInt::get(in[0]->getType(), 1);
  Values state{one, in[0], in[1]};
  emitRepeat(e, state, [&] {
    llvm::Value *factor = ir.CreateSelect(ir.CreateTrunc(state[2], ir.getInt1Ty()), state[1], one);
    state = {ir.CreateMul(state[0], factor), ir.CreateMul(state[1], state[1]),
             ir.CreateLShr(state[2], one)};
    return ir.CreateIsNotNull(state[2]);
  });
  llvm::Value *size = ir.CreateBinaryIntrinsic(llvm::Intrinsic::abs, in[0], ir.getFalse());
  llvm::Value *isUnit = ir.CreateICmpEQ(size, one);
  llvm::Value *isWhole = ir.CreateOr(isUnit, ir.CreateIsNotNeg(in[1]));
  return {ir.CreateSelect(isWhole, state[0], llvm::Constant::getNullValue(one->getType()))};
}

Values constant(Emitter &e, Operation *op, const Values &) {
  Attribute value = *op->getInherentAttr("value");
  llvm::Type *type = e.convert(op->getResult(0).getType());
  if (auto splat = dyn_cast<SplatElementsAttr>(value))
    value = splat.getSplatValue<Attribute>();
  if (!isa<IntegerAttr, FloatAttr>(value)) {
    e.refuse(op) << "a constant here must be a number or one number in every lane";
    return {};
  }
  APInt bits = isa<IntegerAttr>(value) ? cast<IntegerAttr>(value).getValue()
                                       : cast<FloatAttr>(value).getValue().bitcastToAPInt();
  bits = bits.trunc(type->getScalarSizeInBits());
  llvm::Constant *scalar = llvm::ConstantExpr::getBitCast(e.ir.getInt(bits), type->getScalarType());
  if (auto *vector = dyn_cast<llvm::VectorType>(type))
    return {llvm::ConstantVector::getSplat(vector->getElementCount(), scalar)};
  return {scalar};
}

Values anyValue(Emitter &e, Operation *op, const Values &) {
  return {llvm::Constant::getNullValue(e.convert(op->getResult(0).getType()))};
}

Values reinterpret(Emitter &e, Operation *op, const Values &in) {
  return {e.ir.CreateBitCast(in[0], e.convert(op->getResult(0).getType()))};
}

const llvm::StringMap<Rule> &rules() {
  namespace I = llvm::Intrinsic;
  static const llvm::StringMap<Rule> table = {
      {"arith.addi", binary(Opcode::Add)},
      {"arith.subi", binary(Opcode::Sub)},
      {"arith.muli", binary(Opcode::Mul)},
      {"arith.divsi", binary(Opcode::SDiv)},
      {"arith.divui", binary(Opcode::UDiv)},
      {"arith.remsi", binary(Opcode::SRem)},
      {"arith.remui", binary(Opcode::URem)},
      {"arith.andi", binary(Opcode::And)},
      {"arith.ori", binary(Opcode::Or)},
      {"arith.xori", binary(Opcode::Xor)},
      {"arith.shli", shift(Opcode::Shl)},
      {"arith.shrsi", shift(Opcode::AShr)},
      {"arith.shrui", shift(Opcode::LShr)},
      {"arith.floordivsi", roundedDivision(Rounding::Down)},
      {"arith.ceildivsi", roundedDivision(Rounding::Up)},
      {"arith.ceildivui", ceilingQuotient},
      {"arith.minsi", intrinsic(I::smin)},
      {"arith.maxsi", intrinsic(I::smax)},
      {"arith.minui", intrinsic(I::umin)},
      {"arith.maxui", intrinsic(I::umax)},
      {"arith.mulsi_extended", extendedProduct(true)},
      {"arith.mului_extended", extendedProduct(false)},
      {"arith.addui_extended", addWithCarry},
      {"arith.extsi", resize(true)},
      {"arith.extui", resize(false)},
      {"arith.trunci", resize(false)},
      {"arith.index_cast", resize(true)},
      {"arith.index_castui", resize(false)},
      {"arith.cmpi", compare},
      {"arith.constant", constant},
      {"arith.bitcast", reinterpret},
      {"ub.poison", anyValue},
      {"math.absi", intrinsic(I::abs, true)},
      {"math.ctlz", intrinsic(I::ctlz, true)},
      {"math.cttz", intrinsic(I::cttz, true)},
      {"math.ctpop", intrinsic(I::ctpop)},
      {"math.ipowi", power},
  };
  return table;
}

/// Sums and products of subscripts stay symbolic.
bool emitLinear(Emitter &e, Operation *op, StringRef name) {
  if (!llvm::is_contained({"arith.addi", "arith.subi", "arith.muli"}, name) ||
      !op->getResult(0).getType().isIndex())
    return false;
  IndexForm lhs = e.form(op->getOperand(0)), rhs = e.form(op->getOperand(1));
  e.bind(op->getResult(0), name == "arith.addi"   ? lhs + rhs
                           : name == "arith.subi" ? lhs - rhs
                                                  : e.indices.multiply(lhs, rhs));
  return true;
}

} // namespace

bool emitIntegerOp(Emitter &e, Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (emitLinear(e, op, name))
    return true;
  if (name == "arith.select") {
    Values yes = e.flatten(op->getOperand(1)), no = e.flatten(op->getOperand(2));
    for (auto [chosen, other] : llvm::zip(yes, no))
      chosen = e.ir.CreateSelect(e.value(op->getOperand(0)), chosen, other);
    bindResults(e, op, yes);
    return true;
  }
  auto rule = rules().find(name);
  if (rule == rules().end() || llvm::any_of(op->getResultTypes(), llvm::IsaPred<MemRefType>) ||
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>))
    return false;
  bindResults(e, op, rule->second(e, op, e.flatten(op->getOperands())));
  return true;
}

} // namespace sluice::emit
