#include "lowering/emit/Translate.h"

#include "dialects/MemoryOps.h"
#include "dialects/ScalarOps.h"
#include "lowering/emit/DmaBinding.h"
#include "lowering/emit/Entry.h"
#include "lowering/emit/Structure.h"
#include "lowering/emit/Workspace.h"
#include "lowering/import/Import.h"
#include "target/CodeGen.h"
#include "target/Symbols.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Verifier.h"

using namespace mlir;

namespace sluice::emit {
namespace {

static_assert(Parameter::dynamic == ShapedType::kDynamic);

ScalarType describe(Type type) {
  using Kind = ScalarType::Kind;
  if (type.isIndex())
    return {Kind::Index, IndexType::kInternalStorageBitWidth};
  return {type.isBF16()          ? Kind::BrainFloat
          : isa<FloatType>(type) ? Kind::Float
                                 : Kind::Integer,
          type.getIntOrFloatBitWidth()};
}

/// True unless every user is known only to read.
bool mayBeWritten(Value memref) {
  return llvm::any_of(memref.getUsers(), [&](Operation *user) {
    auto effects = dyn_cast<MemoryEffectOpInterface>(user);
    return !effects || effects.getEffectOnValue<MemoryEffects::Write>(memref) ||
           user->hasTrait<OpTrait::IsTerminator>() ||
           llvm::any_of(user->getResultTypes(), llvm::IsaPred<MemRefType>);
  });
}

FailureOr<Signature> describe(Emitter &e, FunctionOpInterface kernel,
                              const CompileOptions &options) {
  auto isScalar = [&](Type type) {
    return type.isIntOrIndexOrFloat() && e.convert(type) && describe(type).bits <= 64;
  };
  Signature signature{kernel.getName().str()};
  for (BlockArgument argument : kernel.getArguments()) {
    auto memref = dyn_cast<MemRefType>(argument.getType());
    Type element = memref ? memref.getElementType() : argument.getType();
    if (!isScalar(element) || !e.convert(argument.getType()) ||
        (memref && memorySpaceOf(memref) == MemorySpace::Tags))
      return emitError(argument.getLoc())
             << "a kernel cannot take an argument of type " << argument.getType();
    Parameter &parameter = signature.parameters.emplace_back(Parameter{describe(element)});
    unsigned position = argument.getArgNumber();
    parameter.type.isUnsigned = kernel.getArgAttr(position, unsignedAttrName) != nullptr;
    if (auto limit = kernel.getArgAttrOfType<IntegerAttr>(position, argumentLimitAttrName))
      parameter.limit = limit.getInt();
    if (!memref)
      continue;
    parameter.isArray = true;
    parameter.isWritten = mayBeWritten(argument);
    parameter.sizes = memref.getShape();
    if (!memref.getLayout().isIdentity()) {
      auto [strides, offset] = memref.getStridesAndOffset();
      parameter.strides = ArrayRef(strides);
      parameter.offset = offset;
    }
  }
  for (auto [first, second] : options.inPlace) {
    signature.parameters[second].sameAs = first;
    signature.parameters[second].isWritten = signature.parameters[first].isWritten;
  }
  for (auto [position, result] : llvm::enumerate(kernel.getResultTypes())) {
    if (!isScalar(result))
      return emitError(kernel.getLoc()) << "a kernel cannot return a value of type " << result;
    signature.results.push_back(describe(result));
    signature.results.back().isUnsigned =
        kernel.getResultAttr(position, unsignedAttrName) != nullptr;
  }
  return signature;
}

void measureBuffers(Operation *kernel, KernelNeeds &needs) {
  kernel->walk([&](BufferOp buffer) {
    MemRefType type = buffer.getType();
    uint32_t offset = buffer.getOffset().value_or(0), bytes = spanBytes(type);
    if (memorySpaceOf(type) == MemorySpace::Tags)
      needs.tags =
          std::max<uint32_t>(needs.tags, offset + bytes / storageBytes(type.getElementType()));
    else
      needs.bufferBytes = std::max(needs.bufferBytes, offset + bytes);
  });
}

void addLineTable(llvm::Function &function, Location location) {
  llvm::Module &module = *function.getParent();
  auto place = location->findInstanceOf<FileLineColLoc>();
  unsigned line = place ? place.getLine() : 0;
  llvm::DIBuilder debug(module);
  llvm::DIFile *file = debug.createFile(place ? place.getFilename().getValue() : "<unknown>", "");
  debug.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "sluice", true, "", 0, "",
                          llvm::DICompileUnit::LineTablesOnly);
  function.setSubprogram(
      debug.createFunction(file, function.getName(), "", file, line,
                           debug.createSubroutineType(debug.getOrCreateTypeArray({})), line,
                           llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  debug.finalize();
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

void emitKernel(Emitter &e, FunctionOpInterface kernel, llvm::Function &function) {
  llvm::Argument *next = function.arg_begin();
  for (Value argument : kernel.getArguments()) {
    auto memref = dyn_cast<MemRefType>(argument.getType());
    if (!memref) {
      e.bind(argument, next++);
      continue;
    }
    IndexForm storage = e.indices.opaque(e.ir.CreatePtrToInt(next++, e.ir.getInt32Ty()));
    e.bind(argument, e.layOut(memref, storage, [&] { return e.indices.opaque(next++); }));
  }
  Values results = emitBody(e, kernel.front());
  if (results.size() == 1) {
    e.ir.CreateRet(results.front());
    return;
  }
  for (llvm::Value *result : results)
    storeResult(e.ir, result, next++);
  e.ir.CreateRetVoid();
}

} // namespace

Operation *kernelOf(ModuleOp module) {
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!function.isExternal())
      return function;
  return nullptr;
}

FailureOr<Translation> translate(ModuleOp source, const CompileOptions &options,
                                 Packaging packaging, llvm::LLVMContext &context) {
  const Target &target = options.target;
  OwningOpRef<ModuleOp> expanded = source.clone();
  auto kernel = cast_if_present<FunctionOpInterface>(kernelOf(*expanded));
  if (!kernel)
    return emitError(source.getLoc(), "there is no function to compile");
  if (!kernel.getFunctionBody().hasOneBlock())
    return emitError(kernel.getLoc(), "control flow must be structured; use the scf dialect");
  expandScalarOps(kernel);

  bool isProgram = packaging == Packaging::Program;
  Translation result{
      createModule(context, target, isProgram ? modelledIsa(target) : target.core.isa)};
  Emitter e(*result.module, target);
  Workspace workspace;
  FailureOr<Signature> signature = describe(e, kernel, options);
  if (failed(signature) || failed(workspace.plan(kernel, target)))
    return failure();
  result.signature = *signature;
  result.needs = {.workspaceBytes = workspace.staticBytes(),
                  .growsWorkspace = workspace.isDynamic()};
  measureBuffers(kernel, result.needs);
  e.workspace = &workspace;
  e.tagsInUse = result.needs.tags;
  result.needs.tags = std::min(e.tagsInUse, target.dma.tags);

  // In a program the prefix keeps the kernel's name apart from those of the C library.
  llvm::Function *function = declareKernel(
      *result.module, *signature,
      isProgram ? "kernel." + signature->name : signature->name + symbols::uncheckedSuffix.str());
  addLineTable(*function, kernel.getLoc());
  e.ir.SetInsertPoint(llvm::BasicBlock::Create(context, "entry", function));
  std::unique_ptr<DmaBinding> dma = bindDma(e.ir, target, result.needs.tags);
  e.dma = dma.get();
  emitKernel(e, kernel, *function);
  if (e.hasRefused())
    return failure();

  if (isProgram) {
    defineLaunch(*function, *signature, target);
    defineDmaFunctions(*result.module, target);
  } else {
    defineCheckedEntry(*function, *signature, result.needs);
  }
  std::string fault;
  if (llvm::raw_string_ostream out(fault); llvm::verifyModule(*result.module, &out))
    return emitError(kernel.getLoc()) << "internal error: the LLVM IR is not valid: " << fault;
  simplify(*result.module, target);
  removeNeedlessDmaWork(*function, target);
  return result;
}

} // namespace sluice::emit
