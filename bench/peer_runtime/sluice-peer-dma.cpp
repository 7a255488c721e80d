// Takes another compiler's DMA schedule through Sluice's path for hand-written ones, and leaves its
// loops to that compiler. Each transfer and wait becomes a call of a function that Sluice emits as
// bitcode, to be inlined, and each buffer a symbol at the place that Sluice gave it.
#include "dialects/MemoryOps.h"
#include "lowering/Pipeline.h"
#include "lowering/emit/Translate.h"
#include "source/Source.h"
#include "target/CodeGen.h"
#include "target/Symbols.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/PassManager.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace sluice;
namespace cl = llvm::cl;

namespace {

cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("SCHEDULED.mlir"));
cl::opt<std::string> targetName("target", cl::init("base"));
cl::opt<uint32_t> reservedBytes("reserve", cl::Required, cl::desc("Scratchpad for the stack"));
cl::opt<std::string> bitcodePath("bitcode", cl::Required, cl::desc("Where the transfers go"));

enum ExitStatus : uint8_t { Done, Failed, Wrong, TooLarge };

ExitStatus runStages(ModuleOp module, const CompileOptions &options) {
  for (const Stage &stage : stages()) {
    if (!llvm::is_contained({"import", "allocate", "verify"}, stage.name))
      continue;
    PassManager passes(module.getContext());
    passes.addPass(createStagePass(stage, [&]() -> const CompileOptions & { return options; }));
    if (failed(passes.run(module)))
      return stage.name == "allocate" ? TooLarge : Wrong;
  }
  return Done;
}

/// A function that does `op` alone. Constants and tags are copied in; `passed` gets the rest.
func::FuncOp outline(Operation *op, StringRef name, SmallVector<Value> &passed) {
  OpBuilder builder(op->getContext());
  auto function = func::FuncOp::create(op->getLoc(), name, builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(function.addEntryBlock());
  IRMapping inside;
  for (Value operand : op->getOperands()) {
    Operation *maker = operand.getDefiningOp();
    if (inside.contains(operand))
      continue;
    if (maker && (maker->hasTrait<OpTrait::ConstantLike>() ||
                  (isa<BufferOp>(maker) && memorySpaceOf(operand) == MemorySpace::Tags))) {
      builder.clone(*maker, inside);
    } else {
      inside.map(operand, function.front().addArgument(operand.getType(), op->getLoc()));
      passed.push_back(operand);
    }
  }
  builder.clone(*op, inside);
  func::ReturnOp::create(builder, op->getLoc());
  function.setType(builder.getFunctionType(ValueRange(passed).getTypes(), {}));
  return function;
}

LogicalResult replaceByCall(Operation *op, const std::string &name, const CompileOptions &options,
                            llvm::Module &bitcode) {
  SmallVector<Value> passed;
  OwningOpRef<ModuleOp> alone = ModuleOp::create(op->getLoc());
  func::FuncOp function = outline(op, name, passed);
  alone->push_back(function);
  auto emitted = emit::translate(*alone, options, emit::Packaging::Object, bitcode.getContext());
  if (failed(emitted))
    return failure();
  emitted->module->getFunction(name)->eraseFromParent();
  if (llvm::Linker::linkModules(bitcode, std::move(emitted->module)))
    return failure();

  auto declaration = function.cloneWithoutRegions();
  declaration.setName(name + symbols::uncheckedSuffix.str());
  declaration.setPrivate();
  op->getParentOfType<ModuleOp>().push_back(declaration);
  OpBuilder builder(op);
  func::CallOp::create(builder, op->getLoc(), declaration, passed);
  op->erase();
  return success();
}

/// Separate symbols tell LLVM that buffers do not overlap.
void replaceBySymbol(BufferOp buffer, const std::string &name, llvm::Module &bitcode) {
  if (!buffer->use_empty()) {
    auto builder = OpBuilder::atBlockEnd(buffer->getParentOfType<ModuleOp>().getBody());
    builder.create(
        buffer.getLoc(), builder.getStringAttr("memref.global"), {}, {},
        {{"sym_name", builder.getStringAttr(name)}, {"type", TypeAttr::get(buffer.getType())}});
    builder.setInsertionPoint(buffer);
    buffer->replaceAllUsesWith(builder.create(
        buffer.getLoc(), builder.getStringAttr("memref.get_global"), {}, buffer.getType(),
        {{"name", SymbolRefAttr::get(buffer.getContext(), name)}}));
    bitcode.appendModuleInlineAsm(
        llvm::formatv(".set {0}, {1} + {2}", name, symbols::buffers, buffer.getOffset().value_or(0))
            .str());
  }
  buffer.erase();
}

} // namespace

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  llvm::ExitOnError exitOnError;
  CompileOptions options{.target = exitOnError(loadTarget(targetName)),
                         .reservedBytes = reservedBytes};
  MLIRContext context(MLIRContext::Threading::DISABLED);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = parseSource(input, context);
  if (!module)
    return Failed;
  if (ExitStatus status = runStages(*module, options))
    return status;

  llvm::LLVMContext llvmContext;
  auto bitcode = createModule(llvmContext, options.target, options.target.core.isa);
  unsigned count = 0;
  WalkResult walk = module->walk([&](Operation *op) -> WalkResult {
    return isa<TransferOp, WaitOp>(op)
               ? replaceByCall(op, "dma" + std::to_string(count++), options, *bitcode)
               : success();
  });
  if (walk.wasInterrupted())
    return Failed;
  module->walk([&](BufferOp buffer) {
    replaceBySymbol(buffer, "buffer" + std::to_string(count++), *bitcode);
  });

  llvm::StripDebugInfo(*bitcode);
  for (llvm::Function &function : *bitcode) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    function.setLinkage(llvm::GlobalValue::LinkOnceODRLinkage);
  }
  exitOnError(llvm::writeToOutput(bitcodePath, [&](llvm::raw_ostream &out) {
    llvm::WriteBitcodeToFile(*bitcode, out);
    return llvm::Error::success();
  }));
  llvm::outs() << *module << "\n";
  return Done;
}
