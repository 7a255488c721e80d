// Scalar float ops. A 16-bit float is widened to f32 for each op, which has enough bits for the
// second rounding to change nothing.
#include "lowering/emit/FloatFormats.h"
#include "lowering/emit/Structure.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace sluice::emit {
namespace {

using Opcode = llvm::Instruction::BinaryOps;
/// A float result may be wider than the op's, and is then rounded.
using Rule = std::function<Values(Emitter &, Operation *, const Values &)>;

bool isHalf(Type type) { return type.isF16() || type.isBF16(); }

Rule binary(Opcode opcode) {
  return [=](Emitter &e, Operation *, const Values &in) {
    return Values{e.ir.CreateBinOp(opcode, in[0], in[1])};
  };
}

Rule intrinsic(llvm::Intrinsic::ID id) {
  return [=](Emitter &e, Operation *, const Values &in) {
    return Values{e.ir.CreateIntrinsic(in[0]->getType(), id, in)};
  };
}

llvm::Value *callLibrary(Emitter &e, StringRef name, const Values &in) {
  llvm::Type *type = in[0]->getType();
  auto *signature =
      llvm::FunctionType::get(type, SmallVector<llvm::Type *>(in.size(), type), false);
  llvm::CallInst *call = e.ir.CreateCall(
      e.module.getOrInsertFunction((name + (type->isFloatTy() ? "f" : "")).str(), signature), in);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::NoBuiltin);
  return call;
}

Rule library(StringRef name) {
  return
      [=](Emitter &e, Operation *, const Values &in) { return Values{callLibrary(e, name, in)}; };
}

Rule classify(llvm::FPClassTest classes) {
  return [=](Emitter &e, Operation *, const Values &in) {
    return Values{e.ir.createIsFPClass(in[0], classes)};
  };
}

/// Between equal numbers the sign bit decides, so that -0 is below +0.
llvm::Value *extreme(Emitter &e, llvm::Value *lhs, llvm::Value *rhs, bool isMaximum,
                     bool passesNan) {
  llvm::IRBuilder<> &ir = e.ir;
  llvm::Value *picked = nullptr;
  if (lhs->getType()->isFloatTy() && e.target.core.hasFloats) {
    picked = isMaximum ? ir.CreateMaxNum(lhs, rhs) : ir.CreateMinNum(lhs, rhs);
  } else {
    llvm::Type *integer = ir.getIntNTy(lhs->getType()->getScalarSizeInBits());
    llvm::Value *isNegative = ir.CreateIsNeg(ir.CreateBitCast(lhs, integer));
    llvm::Value *isEqual = ir.CreateFCmpOEQ(lhs, rhs);
    llvm::Value *isBelow = ir.CreateSelect(isEqual, isNegative, ir.CreateFCmpOLT(lhs, rhs));
    picked = isMaximum ? ir.CreateSelect(isBelow, rhs, lhs) : ir.CreateSelect(isBelow, lhs, rhs);
    picked = ir.CreateSelect(ir.CreateFCmpUNO(lhs, lhs), rhs, picked);
    picked = ir.CreateSelect(ir.CreateFCmpUNO(rhs, rhs), lhs, picked);
  }
  if (!passesNan)
    return picked;
  return ir.CreateSelect(ir.CreateFCmpUNO(lhs, rhs), llvm::ConstantFP::getQNaN(lhs->getType()),
                         picked);
}

Rule extreme(bool isMaximum, bool passesNan) {
  return [=](Emitter &e, Operation *, const Values &in) {
    return Values{extreme(e, in[0], in[1], isMaximum, passesNan)};
  };
}

/// The C library's `fma` rounds twice, so it is never called.
Values fusedMultiplyAdd(Emitter &e, Operation *op, const Values &in) {
  Type type = op->getResult(0).getType();
  if (type.isF32() && e.target.core.hasFloats)
    return {e.ir.CreateFMA(in[0], in[1], in[2])};
  llvm::Type *wide = type.isF64() ? llvm::Type::getFP128Ty(e.ir.getContext()) : e.ir.getDoubleTy();
  return {fmaToOdd(e.ir, wide, in[0], in[1], in[2])};
}

/// picolibc 1.8's `trunc` clears bits of large numbers, so it is never called.
Values towardZero(Emitter &e, Operation *, const Values &in) {
  llvm::Value *size = e.ir.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, in[0]);
  return {e.ir.CreateCopySign(e.ir.CreateUnaryIntrinsic(llvm::Intrinsic::floor, size), in[0])};
}

Values reciprocalRoot(Emitter &e, Operation *, const Values &in) {
  return {e.ir.CreateFDiv(llvm::ConstantFP::get(in[0]->getType(), 1),
                          e.ir.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, in[0]))};
}

/// An f64 power keeps the error of an f32 result within an ulp, as repeated products would not.
Values integerPower(Emitter &e, Operation *, const Values &in) {
  llvm::Type *wide = e.ir.getDoubleTy();
  return {callLibrary(e, "pow", {e.ir.CreateFPExt(in[0], wide), e.ir.CreateSIToFP(in[1], wide)})};
}

Values sineAndCosine(Emitter &e, Operation *, const Values &in) {
  return {callLibrary(e, "sin", in), callLibrary(e, "cos", in)};
}

Values isNormal(Emitter &e, Operation *op, const Values &in) {
  APFloat least = APFloat::getSmallestNormalized(
      cast<FloatType>(op->getOperand(0).getType()).getFloatSemantics());
  llvm::Value *size = e.ir.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, in[0]);
  llvm::Value *isLarge =
      e.ir.CreateFCmpOGE(size, llvm::ConstantFP::get(size->getType(), least.convertToDouble()));
  return {e.ir.CreateAnd(isLarge, e.ir.createIsFPClass(size, llvm::fcFinite))};
}

Values compare(Emitter &e, Operation *op, const Values &in) {
  using P = llvm::CmpInst;
  // In the order of arith::CmpFPredicate.
  constexpr P::Predicate predicates[] = {P::FCMP_FALSE, P::FCMP_OEQ, P::FCMP_OGT, P::FCMP_OGE,
                                         P::FCMP_OLT,   P::FCMP_OLE, P::FCMP_ONE, P::FCMP_ORD,
                                         P::FCMP_UEQ,   P::FCMP_UGT, P::FCMP_UGE, P::FCMP_ULT,
                                         P::FCMP_ULE,   P::FCMP_UNE, P::FCMP_UNO, P::FCMP_TRUE};
  int64_t code = cast<IntegerAttr>(*op->getInherentAttr("predicate")).getInt();
  return {e.ir.CreateFCmp(predicates[code], in[0], in[1])};
}

Rule fromInteger(llvm::Instruction::CastOps opcode) {
  return [=](Emitter &e, Operation *op, const Values &in) {
    Type result = op->getResult(0).getType();
    llvm::Type *type = result.isF64() ? e.ir.getDoubleTy() : e.ir.getFloatTy();
    // Every integer that f32 would round is beyond f16, but not beyond bf16.
    if (unsigned bits = in[0]->getType()->getIntegerBitWidth(); result.isBF16() && bits > 24)
      type = bits > 53 ? llvm::Type::getFP128Ty(e.ir.getContext()) : e.ir.getDoubleTy();
    return Values{e.ir.CreateCast(opcode, in[0], type)};
  };
}

Rule toInteger(llvm::Instruction::CastOps opcode) {
  return [=](Emitter &e, Operation *op, const Values &in) {
    // Out of range the result is poison, which must not spread to the code around it.
    return Values{
        e.ir.CreateFreeze(e.ir.CreateCast(opcode, in[0], e.convert(op->getResult(0).getType())))};
  };
}

Values changeWidth(Emitter &e, Operation *op, const Values &in) {
  auto mode =
      dyn_cast_if_present<IntegerAttr>(op->getInherentAttr("roundingmode").value_or(nullptr));
  if (mode && mode.getInt() != 0)
    e.refuse(op) << "only rounding to nearest even is supported; remove the rounding mode";
  return in;
}

llvm::StringMap<Rule> makeRules() {
  namespace I = llvm::Intrinsic;
  llvm::StringMap<Rule> rules = {
      {"arith.addf", binary(Opcode::FAdd)},
      {"arith.subf", binary(Opcode::FSub)},
      {"arith.mulf", binary(Opcode::FMul)},
      {"arith.divf", binary(Opcode::FDiv)},
      {"arith.remf", library("fmod")},
      {"arith.negf",
       [](Emitter &e, Operation *, const Values &in) { return Values{e.ir.CreateFNeg(in[0])}; }},
      {"arith.minnumf", extreme(false, false)},
      {"arith.maxnumf", extreme(true, false)},
      {"arith.minimumf", extreme(false, true)},
      {"arith.maximumf", extreme(true, true)},
      {"arith.cmpf", compare},
      {"arith.sitofp", fromInteger(llvm::Instruction::SIToFP)},
      {"arith.uitofp", fromInteger(llvm::Instruction::UIToFP)},
      {"arith.fptosi", toInteger(llvm::Instruction::FPToSI)},
      {"arith.fptoui", toInteger(llvm::Instruction::FPToUI)},
      {"arith.extf", changeWidth},
      {"arith.truncf", changeWidth},
      {"math.absf", intrinsic(I::fabs)},
      {"math.copysign", intrinsic(I::copysign)},
      {"math.sqrt", intrinsic(I::sqrt)},
      {"math.floor", intrinsic(I::floor)},
      {"math.ceil", intrinsic(I::ceil)},
      {"math.trunc", towardZero},
      {"math.round", intrinsic(I::round)},
      {"math.roundeven", intrinsic(I::rint)},
      {"math.rsqrt", reciprocalRoot},
      {"math.fma", fusedMultiplyAdd},
      {"math.powf", library("pow")},
      {"math.fpowi", integerPower},
      {"math.sincos", sineAndCosine},
      {"math.isnan", classify(llvm::fcNan)},
      {"math.isinf", classify(llvm::fcInf)},
      {"math.isfinite", classify(llvm::fcFinite)},
      {"math.isnormal", isNormal},
  };
  for (StringRef name : {"acos",  "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt",
                         "cos",   "cosh",  "erf",  "erfc",  "exp",  "exp2",  "expm1", "log",
                         "log10", "log1p", "log2", "sin",   "sinh", "tan",   "tanh"})
    rules[("math." + name).str()] = library(name);
  return rules;
}

} // namespace

bool emitFloatOp(Emitter &e, Operation *op) {
  static const llvm::StringMap<Rule> rules = makeRules();
  auto rule = rules.find(op->getName().getStringRef());
  if (rule == rules.end() || llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>))
    return false;
  Values in = e.flatten(op->getOperands());
  for (auto [value, type] : llvm::zip(in, op->getOperandTypes()))
    if (isHalf(type))
      value = widenHalf(e.ir, value, type.isBF16());
  Values out = rule->second(e, op, in);
  for (auto [value, type] : llvm::zip(out, op->getResultTypes()))
    if (isHalf(type))
      value = roundToHalf(e.ir, value, type.isBF16());
    else if (isa<FloatType>(type))
      value = e.ir.CreateFPCast(value, e.convert(type));
  bindResults(e, op, out);
  return true;
}

} // namespace sluice::emit
