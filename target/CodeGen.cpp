#include "target/CodeGen.h"

#include "target/MachinePasses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/RISCVISAInfo.h"
#include "llvm/TargetParser/RISCVTargetParser.h"
#include "llvm/Transforms/Scalar.h"
#include "llvm/Transforms/Utils.h"

using namespace llvm;

namespace sluice {
namespace {

constexpr StringLiteral isaFlag = "sluice-isa";

std::unique_ptr<TargetMachine> createMachine(const Target &target, StringRef isa) {
  static const Triple triple("riscv32-unknown-elf");
  static const llvm::Target *backEnd = [] {
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmPrinter();
    LLVMInitializeRISCVAsmParser();
    std::string unused;
    return TargetRegistry::lookupTarget(triple, unused);
  }();

  std::vector<std::string> features =
      cantFail(RISCVISAInfo::parseArchString(isa, false))->toFeatures();
  if (target.vector.hasIntegers)
    features.push_back("+zvl" + std::to_string(target.vector.registerBits) + "b");
  TargetOptions options;
  options.MCOptions.ABIName = abiOf(target);
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(backEnd->createTargetMachine(
      triple, "generic-rv32", join(features, ","), options, Reloc::Static, CodeModel::Small));
}

/// Takes LLVM's code generation pipeline, less the passes that would move vector code or redo
/// what the emitter has decided, and with this project's own machine passes.
class Pipeline : public legacy::PassManager {
public:
  explicit Pipeline(MachineCode &code) : code(code) {}

  void add(Pass *pass) override {
    static constexpr StringLiteral omitted[] = {
        // Loops arrive with their pointers stepped and their invariants placed.
        "loop-simplify", "loop-data-prefetch", "canon-freeze", "loop-reduce", "loop-term-fold",
        "consthoist", "codegenprepare", "machine-sink", "postra-machine-sink",
        // The order of a register tile is the vectorizer's.
        "machine-scheduler", "postmisched", "machine-combiner", "early-tailduplication",
        // These look for code that the emitter never makes.
        "riscv-gather-scatter-lowering", "interleaved-access", "mergeicmps", "expand-memcmp",
        "replace-with-veclib", "partially-inline-libcalls", "scalarize-masked-mem-intrin",
        "expand-reductions", "riscv-promote-const", "global-merge", "objc-arc-contract",
        "shrink-wrap", "livedebugvalues", "stack-frame-layout"};
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    StringRef name = info ? info->getPassArgument() : "";
    if (is_contained(omitted, name)) {
      delete pass;
      return;
    }
    if (name == "early-machinelicm")
      PassManager::add(createPinVectorsPass());
    if (name == "prologepilog")
      PassManager::add(createSkipSavesPass());
    PassManager::add(pass);
    if (name == "machine-cse")
      PassManager::add(createUnpinVectorsPass());
    if (name == "peephole-opt")
      PassManager::add(createHideLoadLatencyPass());
    if (name == "prologepilog")
      PassManager::add(createMeasureFramePass(code));
  }

private:
  MachineCode &code;
};

} // namespace

StringRef abiOf(const Target &target) { return target.core.hasFloats ? "ilp32f" : "ilp32"; }

std::string modelledIsa(const Target &target) {
  auto described = cantFail(RISCVISAInfo::parseArchString(target.core.isa, false));
  std::string isa = "rv32im";
  for (const char *extension : {"f", "zicsr", "zifencei", "zve32x", "zve32f"})
    if (described->hasExtension(extension))
      isa.append("_").append(extension);
  return isa;
}

std::unique_ptr<Module> createModule(LLVMContext &context, const Target &target, StringRef isa) {
  std::unique_ptr<TargetMachine> machine = createMachine(target, isa);
  auto module = std::make_unique<Module>("sluice", context);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  module->addModuleFlag(Module::Error, "target-abi", MDString::get(context, abiOf(target)));
  module->addModuleFlag(Module::Error, isaFlag, MDString::get(context, isa));
  return module;
}

void simplify(Module &module, const Target &target) {
  legacy::FunctionPassManager passes(&module);
  passes.add(createPromoteMemoryToRegisterPass());
  passes.add(createEarlyCSEPass());
  // A branch that chose between vectors would become a merge of whole registers.
  passes.add(createCFGSimplificationPass(SimplifyCFGOptions().speculateBlocks(false)));
  passes.add(createDeadCodeEliminationPass());

  unsigned scale = target.vector.registerBits / RISCV::RVVBitsPerBlock;
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.setDoesNotThrow();
    function.setDSOLocal(true);
    function.addFnAttr("no-jump-tables", "true");
    if (target.vector.hasIntegers)
      function.addFnAttr(Attribute::getWithVScaleRangeArgs(module.getContext(), scale, scale));
    passes.run(function);
  }
}

MachineCode generateCode(Module &module, const Target &target, CodeFormat format) {
  MachineCode code;
  SmallString<0> bytes;
  raw_svector_ostream out(bytes);
  std::unique_ptr<TargetMachine> machine =
      createMachine(target, cast<MDString>(module.getModuleFlag(isaFlag))->getString());
  Pipeline passes(code);
  machine->addPassesToEmitFile(passes, out, nullptr,
                               format == CodeFormat::Object ? CodeGenFileType::ObjectFile
                                                            : CodeGenFileType::AssemblyFile);
  passes.run(module);
  code.bytes = bytes.str();
  return code;
}

} // namespace sluice
