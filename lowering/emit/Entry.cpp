#include "lowering/emit/Entry.h"

#include "target/CodeGen.h"
#include "target/Rv32.h"
#include "target/Symbols.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace sluice::emit {
namespace {

Type *typeOf(LLVMContext &context, ScalarType scalar) {
  if (scalar.kind == ScalarType::Kind::Float && scalar.bits >= 32)
    return scalar.bits == 32 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
  return Type::getIntNTy(context, scalar.kind == ScalarType::Kind::Index ? 32 : scalar.bits);
}

SmallVector<Type *> parameterTypes(LLVMContext &context, const Signature &signature,
                                   size_t resultPointers) {
  SmallVector<Type *> types;
  for (const Parameter &parameter : signature.parameters) {
    types.push_back(parameter.isArray ? PointerType::getUnqual(context)
                                      : typeOf(context, parameter.type));
    types.append(parameter.dynamicWords(), Type::getInt32Ty(context));
  }
  types.append(resultPointers, PointerType::getUnqual(context));
  return types;
}

Function *startFunction(IRBuilder<> &ir, Module &module, const Twine &name, Type *result,
                        ArrayRef<Type *> parameters) {
  Function *function = Function::Create(FunctionType::get(result, parameters, false),
                                        GlobalValue::ExternalLinkage, name, module);
  ir.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", function));
  return function;
}

/// Tells LLVM that the registers which a callee would keep, s0 to s11, have changed.
void clobberSavedRegisters(IRBuilder<> &ir) {
  std::string clobbers = "~{memory},~{x8},~{x9}";
  for (int number = 18; number <= 27; ++number)
    clobbers += ",~{x" + std::to_string(number) + "}";
  ir.CreateCall(InlineAsm::get(FunctionType::get(ir.getVoidTy(), false), "", clobbers, true));
}

/// `arguments` ends with a pointer for each result. Gives 0 or a KernelFailure.
Value *callKernel(IRBuilder<> &ir, Function &kernel, ArrayRef<Value *> arguments) {
  GlobalVariable *failure = kernel.getParent()->getNamedGlobal(failureVariable);
  if (failure)
    ir.CreateStore(ir.getInt32(0), failure);
  Value *result = ir.CreateCall(&kernel, arguments.take_front(kernel.arg_size()));
  if (kernel.hasFnAttribute(savesNothingAttribute))
    clobberSavedRegisters(ir);
  if (!result->getType()->isVoidTy())
    storeResult(ir, result, arguments.back());
  return failure ? cast<Value>(ir.CreateLoad(ir.getInt32Ty(), failure)) : ir.getInt32(0);
}

/// The bytes from an array's lowest element to the end of its highest.
struct Extent {
  Value *begin, *end, *isFilled;
  bool isWritten;
};

Extent extentOf(IRBuilder<> &ir, const Parameter &array, ArrayRef<Value *> arguments) {
  auto known = [&](int64_t entry) {
    return entry == Parameter::dynamic ? arguments.consume_front() : ir.getInt32(entry);
  };
  Value *storage = ir.CreatePtrToInt(arguments.consume_front(), ir.getInt32Ty());
  SmallVector<Value *, 4> sizes = map_to_vector<4>(array.sizes, known);
  Value *lowest = known(array.offset), *highest = lowest;
  Value *isFilled = ir.getTrue(), *elements = ir.getInt32(1), *zero = ir.getInt32(0);
  for (auto [d, size] : enumerate(sizes)) {
    isFilled = ir.CreateAnd(ir.CreateIsNotNull(size), isFilled);
    if (array.strides.empty()) {
      elements = ir.CreateMul(elements, size);
      continue;
    }
    Value *reach = ir.CreateMul(ir.CreateSub(size, ir.getInt32(1)), known(array.strides[d]));
    lowest = ir.CreateAdd(lowest, ir.CreateBinaryIntrinsic(Intrinsic::smin, reach, zero));
    highest = ir.CreateAdd(highest, ir.CreateBinaryIntrinsic(Intrinsic::smax, reach, zero));
  }
  auto address = [&](Value *element) {
    return ir.CreateAdd(storage, ir.CreateMul(element, ir.getInt32(array.type.bytes())));
  };
  return {address(lowest), address(ir.CreateAdd(highest, elements)), isFilled, array.isWritten};
}

/// For each parameter, its scalar, or its pointer and dynamic words.
using Groups = SmallVector<ArrayRef<Value *>>;

Groups groupsOf(const Signature &signature, ArrayRef<Value *> arguments) {
  Groups groups;
  for (const Parameter &parameter : signature.parameters) {
    groups.push_back(arguments.take_front(1 + parameter.dynamicWords()));
    arguments = arguments.drop_front(groups.back().size());
  }
  return groups;
}

Value *anyOverlap(IRBuilder<> &ir, const Signature &signature, const Groups &groups) {
  SmallVector<Extent> extents;
  Value *any = ir.getFalse();
  for (auto [parameter, words] : zip(signature.parameters, groups)) {
    if (!parameter.isArray || parameter.sameAs)
      continue;
    Extent next = extentOf(ir, parameter, words);
    for (const Extent &earlier : extents)
      if (next.isWritten || earlier.isWritten)
        any = ir.CreateOr(ir.CreateAnd({ir.CreateICmpULT(next.begin, earlier.end),
                                        ir.CreateICmpULT(earlier.begin, next.end), next.isFilled,
                                        earlier.isFilled}),
                          any);
    extents.push_back(next);
  }
  return any;
}

/// Ends the function with a status.
using Finish = function_ref<void(Value *status)>;

void refuseIf(IRBuilder<> &ir, Value *condition, KernelFailure failure, Finish finish) {
  Function *function = ir.GetInsertBlock()->getParent();
  BasicBlock *refuse = BasicBlock::Create(ir.getContext(), "refuse", function);
  BasicBlock *next = BasicBlock::Create(ir.getContext(), "next", function);
  ir.CreateCondBr(condition, refuse, next);
  ir.SetInsertPoint(refuse);
  finish(ir.getInt32(static_cast<uint32_t>(failure)));
  ir.SetInsertPoint(next);
}

/// Refuses the arguments that break what the compiler has assumed of them.
void checkAssumptions(IRBuilder<> &ir, const Signature &signature, const Groups &groups,
                      Finish finish) {
  for (auto [parameter, words] : zip(signature.parameters, groups)) {
    if (parameter.limit) {
      Value *number = words.front();
      if (number->getType()->getIntegerBitWidth() < 32)
        continue;
      Value *shifted = ir.CreateAdd(number, ConstantInt::get(number->getType(), *parameter.limit));
      refuseIf(ir,
               ir.CreateICmpUGT(shifted, ConstantInt::get(number->getType(), 2 * *parameter.limit)),
               KernelFailure::ArgumentTooLarge, finish);
    }
    if (parameter.sameAs)
      for (auto [mine, theirs] : zip(words, groups[*parameter.sameAs]))
        refuseIf(ir, ir.CreateICmpNE(mine, theirs), KernelFailure::ArraysDiffer, finish);
  }
}

} // namespace

Constant *addressOfSymbol(Module &module, StringRef name) {
  LLVMContext &context = module.getContext();
  GlobalVariable *symbol =
      module.getOrInsertGlobal(name, ArrayType::get(Type::getInt8Ty(context), 0));
  symbol->setDSOLocal(true);
  return ConstantExpr::getPtrToInt(symbol, Type::getInt32Ty(context));
}

Function *declareKernel(Module &module, const Signature &signature, const Twine &name) {
  LLVMContext &context = module.getContext();
  bool returnsOne = signature.results.size() == 1;
  Type *result = returnsOne ? typeOf(context, signature.results[0]) : Type::getVoidTy(context);
  SmallVector<Type *> parameters =
      parameterTypes(context, signature, returnsOne ? 0 : signature.results.size());
  Function *kernel = Function::Create(FunctionType::get(result, parameters, false),
                                      GlobalValue::ExternalLinkage, name, module);
  // C callers expect a narrow result to fill its register.
  if (result->isIntegerTy() && result->getIntegerBitWidth() < 32)
    kernel->addRetAttr(signature.results[0].isSignedInC() ? Attribute::SExt : Attribute::ZExt);
  return kernel;
}

void storeResult(IRBuilder<> &ir, Value *value, Value *pointer) {
  if (auto *integer = dyn_cast<IntegerType>(value->getType()))
    value =
        ir.CreateZExt(value, ir.getIntNTy(8 * ScalarType{.bits = integer->getBitWidth()}.bytes()));
  ir.CreateStore(value, pointer);
}

void defineLaunch(Function &kernel, const Signature &signature, const Target &target) {
  Module &module = *kernel.getParent();
  IRBuilder<> ir(module.getContext());
  Function *launch = startFunction(ir, module, symbols::launch, ir.getVoidTy(), {});
  // Nothing runs after these two, so saving registers would only cost start-up time.
  for (Function *function : {launch, &kernel})
    function->addFnAttr(savesNothingAttribute);
  auto at = [&](uint32_t offset) {
    return ir.CreateIntToPtr(ir.getInt32(target.scratchpad.base + offset), ir.getPtrTy());
  };

  BlockLayout layout(signature);
  SmallVector<Value *> arguments;
  for (auto [parameter, offset] : zip(signature.parameters, layout.parameters))
    for (unsigned word = 0; word <= parameter.dynamicWords(); ++word) {
      Type *type = kernel.getArg(arguments.size())->getType();
      Type *stored =
          type->isIntegerTy() ? ir.getIntNTy(alignTo(type->getIntegerBitWidth(), 32)) : type;
      arguments.push_back(
          ir.CreateTrunc(ir.CreateLoad(stored, at(offset + rv32::wordBytes * word)), type));
    }
  append_range(arguments, map_range(layout.results, at));
  auto finish = [&](Value *status) {
    ir.CreateStore(ir.CreateOr(ir.CreateShl(status, 1), 1), at(0), true);
    BasicBlock *halt = BasicBlock::Create(ir.getContext(), "halt", launch);
    ir.CreateBr(halt);
    IRBuilder<>(halt).CreateBr(halt);
  };
  checkAssumptions(ir, signature, groupsOf(signature, arguments), finish);
  finish(callKernel(ir, kernel, arguments));

  // 0x2200 turns on the float and vector units in mstatus. The stack lies under the buffers.
  module.setModuleInlineAsm(
      (".section .text.start,\"ax\"\n.option push\n.option arch, +zicsr\n.globl _start\n_start:\n"
       "li t0, 0x2200\ncsrs mstatus, t0\nlui sp, %hi(" +
       symbols::buffers + ")\naddi sp, sp, %lo(" + symbols::buffers + ")\nj " + symbols::launch +
       "\n.option pop\n.text\n")
          .str());
}

void defineCheckedEntry(Function &kernel, const Signature &signature, const KernelNeeds &needs) {
  Module &module = *kernel.getParent();
  LLVMContext &context = module.getContext();
  IRBuilder<> ir(context);
  Function *entry = startFunction(ir, module, signature.name, ir.getInt32Ty(),
                                  parameterTypes(context, signature, signature.results.size()));
  SmallVector<Value *> arguments(make_pointer_range(entry->args()));
  auto finish = [&](Value *status) { ir.CreateRet(status); };
  auto requireArea = [&](StringRef begin, StringRef end, uint32_t bytes, KernelFailure failure) {
    if (!bytes)
      return;
    Value *first = addressOfSymbol(module, begin);
    Value *room = ir.CreateSub(addressOfSymbol(module, end), first);
    refuseIf(ir, ir.CreateICmpULT(room, ir.getInt32(bytes)), failure, finish);
  };
  Groups groups = groupsOf(signature, arguments);
  checkAssumptions(ir, signature, groups, finish);
  refuseIf(ir, anyOverlap(ir, signature, groups), KernelFailure::ArraysOverlap, finish);
  requireArea(symbols::buffers, symbols::buffersEnd, needs.bufferBytes, KernelFailure::BuffersFull);
  requireArea(symbols::workspace, symbols::workspaceEnd, needs.workspaceBytes,
              KernelFailure::WorkspaceFull);
  finish(callKernel(ir, kernel, arguments));
}

} // namespace sluice::emit
