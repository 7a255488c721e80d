#include "sim/reference/Instrument.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#include <cmath>

using namespace llvm;

namespace sluice::reference {
namespace {

using Kind = FloatOp::Kind;
using Wide = long double;

struct MathFunction {
  StringLiteral name; ///< In the C library or among LLVM's intrinsics.
  Kind kind;
  Wide (*evaluate)(Wide, Wide);
};

template <Wide (*function)(Wide)>
Wide unary(Wide x, Wide) {
  return function(x);
}

constexpr MathFunction mathFunctions[] = {
    {"fma", Kind::Fma, nullptr},
    {"fmuladd", Kind::Fma, nullptr},
    {"fabs", Kind::Exact, unary<fabsl>},
    {"copysign", Kind::Exact, copysignl},
    {"maximum", Kind::Exact, fmaxl},
    {"minimum", Kind::Exact, fminl},
    {"maximumnum", Kind::Exact, fmaxl},
    {"minimumnum", Kind::Exact, fminl},
    {"sqrt", Kind::Rounding, unary<sqrtl>},
    {"floor", Kind::Step, unary<floorl>},
    {"ceil", Kind::Step, unary<ceill>},
    {"trunc", Kind::Step, unary<truncl>},
    {"round", Kind::Step, unary<roundl>},
    {"roundeven", Kind::Step, unary<nearbyintl>},
    {"rsqrt", Kind::Elementary, [](Wide x, Wide) { return 1 / sqrtl(x); }},
    {"cbrt", Kind::Elementary, unary<cbrtl>},
    {"exp", Kind::Elementary, unary<expl>},
    {"exp2", Kind::Elementary, unary<exp2l>},
    {"expm1", Kind::Elementary, unary<expm1l>},
    {"log", Kind::Elementary, unary<logl>},
    {"log2", Kind::Elementary, unary<log2l>},
    {"log10", Kind::Elementary, unary<log10l>},
    {"log1p", Kind::Elementary, unary<log1pl>},
    {"pow", Kind::Elementary, powl},
    {"powi", Kind::Elementary, powl},
    {"sin", Kind::Elementary, unary<sinl>},
    {"cos", Kind::Elementary, unary<cosl>},
    {"tan", Kind::Elementary, unary<tanl>},
    {"asin", Kind::Elementary, unary<asinl>},
    {"acos", Kind::Elementary, unary<acosl>},
    {"atan", Kind::Elementary, unary<atanl>},
    {"atan2", Kind::Elementary, atan2l},
    {"sinh", Kind::Elementary, unary<sinhl>},
    {"cosh", Kind::Elementary, unary<coshl>},
    {"tanh", Kind::Elementary, unary<tanhl>},
    {"asinh", Kind::Elementary, unary<asinhl>},
    {"acosh", Kind::Elementary, unary<acoshl>},
    {"atanh", Kind::Elementary, unary<atanhl>},
    {"erf", Kind::Elementary, unary<erfl>},
    {"erfc", Kind::Elementary, unary<erfcl>},
};

const MathFunction *findMathFunction(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getCalledFunction())
    return nullptr;
  StringRef name = call->getCalledFunction()->getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (call->getType()->isFloatTy())
    name.consume_back("f");
  const auto *found =
      find_if(mathFunctions, [&](const MathFunction &function) { return function.name == name; });
  return found == std::end(mathFunctions) ? nullptr : found;
}

Value *pointerTo(IRBuilder<> &builder, const void *address) {
  return builder.CreateIntToPtr(builder.getInt64(reinterpret_cast<uintptr_t>(address)),
                                builder.getPtrTy());
}

Error runPasses(Module &module, const char *pipeline) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  Error error = unwrap(LLVMRunPasses(wrap(&module), pipeline, nullptr, options));
  LLVMDisposePassBuilderOptions(options);
  return error;
}

/// Follows each float instruction with a call of `ShadowRun::trace`.
class FloatTracer {
public:
  FloatTracer(Function &function, ShadowRun &run)
      : function(function), run(run), builder(function.getContext()) {}

  void traceAll() {
    std::vector<Instruction *> original;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      append_range(original, make_pointer_range(*block));
    for (Instruction *instruction : original)
      if (!instruction->isTerminator() && !isa<PHINode>(instruction))
        trace(*instruction);
  }

private:
  static bool isFloat(const Value *value) { return value->getType()->isFloatingPointTy(); }

  const Shadow *shadowOf(Value *value) {
    if (const Shadow *known = shadows.lookup(value))
      return known;
    // A constant, or the integer exponent of a power.
    Value *wide = isFloat(value) ? widen(value) : builder.CreateSIToFP(value, doubleType());
    FloatOp &op = run.addOp();
    if (auto *constant = dyn_cast<ConstantFP>(wide))
      op.result.plain = constant->getValue().convertToDouble();
    else
      call(op, wide, nullptr);
    return &op.result;
  }

  Type *doubleType() { return builder.getDoubleTy(); }
  Value *widen(Value *value) {
    return isFloat(value) ? builder.CreateFPExt(value, doubleType())
                          : builder.CreateUIToFP(value, doubleType());
  }

  Value *call(FloatOp &op, Value *plain, Value *extra) {
    Type *pointer = builder.getPtrTy(), *word = builder.getInt64Ty();
    auto *type = FunctionType::get(doubleType(), {pointer, pointer, doubleType(), word}, false);
    if (!extra)
      extra = builder.getInt64(0);
    extra = extra->getType()->isPointerTy() ? builder.CreatePtrToInt(extra, word)
                                            : builder.CreateZExt(extra, word);
    return builder.CreateCall(type, pointerTo(builder, reinterpret_cast<void *>(ShadowRun::trace)),
                              {pointerTo(builder, &run), pointerTo(builder, &op), plain, extra});
  }

  /// Traces the operation that gave `value`. Returns the value for later instructions to use.
  Value *emit(Value *value, Kind kind, ArrayRef<Value *> operands, Value *extra = nullptr,
              Wide (*evaluate)(Wide, Wide) = nullptr) {
    FloatOp &op = run.addOp();
    op.kind = kind;
    op.function = evaluate;
    if (isFloat(value))
      op.format = FloatFormat(value->getType()->getFltSemantics());
    if (auto *math = dyn_cast<FPMathOperator>(value))
      op.isRelaxed = math->hasAllowReassoc() || math->hasAllowReciprocal() ||
                     math->hasApproxFunc() || math->hasNoSignedZeros();
    for (auto [shadow, operand] : zip(op.operands, operands))
      shadow = shadowOf(operand);

    SmallVector<Use *> uses(make_pointer_range(value->uses()));
    Value *outcome = call(op, widen(value), extra);
    if (kind == Kind::Compare || kind == Kind::Step) {
      value = isFloat(value) ? builder.CreateFPTrunc(outcome, value->getType())
                             : builder.CreateFCmpONE(outcome, ConstantFP::getZero(doubleType()));
      for (Use *use : uses)
        use->set(value);
    }
    shadows[value] = &op.result;
    return value;
  }

  void traceStore(StoreInst &store) {
    Value *value = store.getValueOperand();
    FloatOp &op = run.addOp();
    op.kind = Kind::Store;
    op.format = FloatFormat(value->getType()->getFltSemantics());
    op.operands[0] = shadowOf(value);
    call(op, ConstantFP::getZero(doubleType()), store.getPointerOperand());
  }

  /// An instruction whose result is a float.
  void traceResult(Instruction &instruction) {
    SmallVector<Value *> operands(instruction.operand_values());
    auto plainly = [&](Kind kind, Wide (*evaluate)(Wide, Wide) = nullptr) {
      emit(&instruction, kind, operands, nullptr, evaluate);
    };
    switch (instruction.getOpcode()) {
    case Instruction::FAdd:
      return plainly(Kind::Add);
    case Instruction::FSub:
      return plainly(Kind::Subtract);
    case Instruction::FMul:
      return plainly(Kind::Multiply);
    case Instruction::FDiv:
      return plainly(Kind::Divide);
    case Instruction::FRem:
      return plainly(Kind::Exact, fmodl);
    case Instruction::FNeg:
      return plainly(Kind::Exact, [](Wide x, Wide) { return -x; });
    case Instruction::FPExt:
      return plainly(Kind::Exact, [](Wide x, Wide) { return x; });
    case Instruction::FPTrunc:
      return plainly(Kind::Rounding, [](Wide x, Wide) { return x; });
    case Instruction::Load:
      emit(&instruction, Kind::Load, {}, operands[0]);
      return;
    case Instruction::Select:
      emit(&instruction, Kind::Select, ArrayRef(operands).drop_front(), operands[0]);
      return;
    default:
      if (const MathFunction *math = findMathFunction(instruction)) {
        operands.pop_back(); // The callee.
        return plainly(math->kind, math->evaluate);
      }
      emit(&instruction, Kind::Constant, {});
    }
  }

  void trace(Instruction &instruction) {
    builder.SetInsertPoint(instruction.getNextNode());
    if (isFloat(&instruction))
      return traceResult(instruction);
    if (instruction.getNumOperands() == 0 || !isFloat(instruction.getOperand(0)))
      return;
    Value *input = instruction.getOperand(0);
    if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      traceStore(*store);
    } else if (auto *compare = dyn_cast<FCmpInst>(&instruction)) {
      if (!is_contained({FCmpInst::FCMP_ORD, FCmpInst::FCMP_UNO}, compare->getPredicate()))
        emit(compare, Kind::Compare, {input, compare->getOperand(1)});
    } else if (isa<FPToSIInst, FPToUIInst>(instruction) && !isa<Constant>(input)) {
      builder.SetInsertPoint(&instruction);
      Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, input);
      instruction.setOperand(0, emit(whole, Kind::Step, input, nullptr, unary<truncl>));
    }
  }

  Function &function;
  ShadowRun &run;
  IRBuilder<> builder;
  DenseMap<Value *, const Shadow *> shadows;
};

bool hasFreeFloats(Function &main, Freedom freedom) {
  return any_of(instructions(main), [&](Instruction &instruction) {
    const MathFunction *math = findMathFunction(instruction);
    return freedom == Freedom::None ? math && math->kind == Kind::Elementary
                                    : isa<FPMathOperator>(instruction);
  });
}

Error traceFloats(Function &main, ShadowRun &shadows) {
  // Leaves scalars only. The round trip through memory splits aggregates that loops carry.
  if (Error error = runPasses(*main.getParent(),
                              "function(scalarize-masked-mem-intrin,expand-reductions,reg2mem,sroa,"
                              "instsimplify,scalarizer<load-store>,dce)"))
    return error;
  for (BasicBlock &block : main)
    for (PHINode *phi : to_vector(make_pointer_range(block.phis())))
      if (phi->getType()->isFloatingPointTy())
        DemotePHIToStack(phi);
  FloatTracer(main, shadows).traceAll();
  return Error::success();
}

/// `maxnum` may give either of two zeros. This picks the one that IEEE 754-2019 and RISC-V do.
void orderZeros(Function &main) {
  for (Instruction &instruction : instructions(main)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_contained({Intrinsic::maxnum, Intrinsic::minnum}, call->getIntrinsicID()))
      continue;
    bool isMax = call->getIntrinsicID() == Intrinsic::maxnum;
    call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        main.getParent(), isMax ? Intrinsic::maximumnum : Intrinsic::minimumnum, call->getType()));
  }
}

void resetGlobals(Function &main) {
  Module &module = *main.getParent();
  IRBuilder<> builder(&*main.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (GlobalVariable *global : to_vector(make_pointer_range(module.globals()))) {
    if (global->isConstant() || !global->hasInitializer())
      continue;
    auto *initial = new GlobalVariable(module, global->getValueType(), true,
                                       GlobalValue::PrivateLinkage, global->getInitializer());
    builder.CreateMemCpy(global, MaybeAlign(), initial, MaybeAlign(),
                         module.getDataLayout().getTypeAllocSize(global->getValueType()));
  }
}

void spendOnLoops(Function &main, TripBudget &budget) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> edges;
  FindFunctionBackedges(main, edges);
  for (auto [latch, header] : edges) {
    Instruction *branch = const_cast<BasicBlock *>(latch)->getTerminator();
    IRBuilder<> builder(branch);
    Value *counter = pointerTo(builder, &budget.left);
    Value *left =
        builder.CreateSub(builder.CreateLoad(builder.getInt64Ty(), counter), builder.getInt64(1));
    builder.CreateStore(left, counter);
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder.CreateIsNeg(left), branch->getIterator(), true));
    builder.CreateCall(FunctionType::get(builder.getVoidTy(), false),
                       pointerTo(builder, reinterpret_cast<void *>(budget.exhausted)));
  }
}

} // namespace

Error instrument(Function &main, TripBudget &budget, ShadowRun &shadows) {
  Module &module = *main.getParent();
  for (Function &function : module)
    if (&function != &main && !function.isDeclaration() &&
        !function.getName().starts_with("_mlir")) {
      function.setLinkage(GlobalValue::InternalLinkage);
      function.removeFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::AlwaysInline);
    }
  // Simplifying takes the memref descriptors apart, which makes code generation much quicker.
  if (Error error = runPasses(module, "always-inline,globaldce,function(instsimplify,dce)"))
    return error;
  for (Function &function : module)
    if (function.hasInternalLinkage())
      return createStringError("@" + function.getName().split('.').second + " calls itself");

  orderZeros(main);
  if (hasFreeFloats(main, shadows.freedom))
    if (Error error = traceFloats(main, shadows))
      return error;
  for (Instruction &instruction : instructions(main))
    if (isa<FPMathOperator>(instruction))
      instruction.copyFastMathFlags(FastMathFlags());
  resetGlobals(main);
  spendOnLoops(main, budget);
  return Error::success();
}

} // namespace sluice::reference
