#include "lowering/Compiler.h"

#include "lowering/Pipeline.h"
#include "lowering/allocate/Allocate.h"
#include "lowering/emit/Translate.h"
#include "lowering/plan/PlanStage.h"
#include "source/Source.h"
#include "target/CHeader.h"
#include "target/CodeGen.h"
#include "target/Link.h"

#include "mlir/Pass/PassManager.h"

#include "llvm/IR/Module.h"

using namespace mlir;

namespace sluice {
namespace {

constexpr uint32_t reservationGranule = 64;

/// A linked program, before it has been compared with the device's memories.
struct Build {
  Location location;
  Signature signature;
  KernelNeeds needs;
  LinkedProgram program;
  uint32_t spilledVectors = 0;

  uint32_t reservedBytes() const {
    return llvm::alignTo(program.dataBytes + needs.stackBytes, reservationGranule);
  }
};

FailureOr<Build> buildProgram(ModuleOp scheduled, const CompileOptions &options) {
  llvm::LLVMContext context;
  FailureOr<emit::Translation> ir =
      emit::translate(scheduled, options, emit::Packaging::Program, context);
  if (failed(ir))
    return failure();
  MachineCode code = generateCode(*ir->module, options.target, CodeFormat::Object);
  Build build{
      emit::kernelOf(scheduled)->getLoc(), ir->signature, ir->needs, {}, code.spilledVectors};
  LinkRequest request{code.bytes, BlockLayout(build.signature).bytes, options.reservedBytes,
                      build.needs};
  if (llvm::Error error = linkProgram(request, options.target).moveInto(build.program))
    return emitError(build.location, llvm::toString(std::move(error)));
  build.needs.stackBytes = code.stackBytes + build.program.libraryStackBytes;
  return build;
}

LogicalResult checkFit(const Build &build, const CompileOptions &options) {
  const Target &target = options.target;
  if (build.program.codeBytes > target.code.bytes)
    return emitError(build.location)
           << "the code takes " << build.program.codeBytes << " bytes, and code memory holds "
           << target.code.bytes << "; split the kernel";
  if (build.program.dramBytes > target.dram.bytes)
    return emitError(build.location)
           << "globals and temporary arrays take " << build.program.dramBytes
           << " bytes, and DRAM holds " << target.dram.bytes;
  if (build.reservedBytes() > options.reservedBytes ||
      build.needs.bufferBytes > options.bufferBytes())
    return emitError(build.location)
           << "the scratchpad's " << options.scratchpadBytes() << " bytes cannot hold a stack of "
           << build.needs.stackBytes << ", " << build.program.dataBytes
           << " of arguments and library tables, and " << build.needs.bufferBytes
           << " of buffers; allow more with --scratchpad";
  return success();
}

/// A stack that outgrows its allowance takes room that the buffers leave free, with no new plan.
FailureOr<Build> buildWithRoomForStack(ModuleOp scheduled, CompileOptions &options) {
  FailureOr<Build> build = buildProgram(scheduled, options);
  if (failed(build) || build->reservedBytes() <= options.reservedBytes ||
      build->reservedBytes() + build->needs.bufferBytes > options.scratchpadBytes())
    return build;
  options.reservedBytes = build->reservedBytes();
  return buildProgram(scheduled, options);
}

/// The outputs that are not the linked program come from a translation of their own.
LogicalResult emitUnlinked(ModuleOp scheduled, const Build &build, const CompileOptions &options,
                           EmitKind kind, Compilation &result) {
  const Target &target = options.target;
  bool isObject = kind == EmitKind::Object;
  if (llvm::Error error = isObject ? checkCName(build.signature.name) : llvm::Error::success())
    return emitError(build.location, llvm::toString(std::move(error)));
  llvm::LLVMContext context;
  FailureOr<emit::Translation> ir = emit::translate(
      scheduled, options, isObject ? emit::Packaging::Object : emit::Packaging::Program, context);
  if (failed(ir))
    return failure();
  if (kind == EmitKind::Llvm) {
    llvm::raw_string_ostream(result.bytes) << *ir->module;
    return success();
  }
  MachineCode code =
      generateCode(*ir->module, target, isObject ? CodeFormat::Object : CodeFormat::Assembly);
  result.bytes = std::move(code.bytes);
  if (isObject) {
    ir->needs.stackBytes = result.stackBytes = code.stackBytes + build.program.libraryStackBytes;
    result.header = writeCHeader(ir->signature, ir->needs, target);
  }
  return success();
}

FailureOr<Compilation> package(ModuleOp scheduled, Build build, const CompileOptions &options,
                               EmitKind kind) {
  if (failed(checkFit(build, options)))
    return failure();
  const Target &target = options.target;
  auto dramInUse = static_cast<uint32_t>(build.program.dramBytes);
  Compilation result{.scratchpadBytes = options.reservedBytes + build.needs.bufferBytes,
                     .codeBytes = build.program.codeBytes,
                     .stackBytes = build.needs.stackBytes,
                     .workspaceBytes = build.needs.workspaceBytes,
                     .tags = build.needs.tags,
                     .launch = {build.signature,
                                {target.scratchpad.base, BlockLayout(build.signature).bytes},
                                {target.dram.base + dramInUse, target.dram.bytes - dramInUse}}};
  if (auto text = dyn_cast_if_present<StringAttr>(scheduled->removeAttr(planTextAttribute)))
    result.plan = text.str();
  if (auto cycles = scheduled->getAttrOfType<IntegerAttr>(estimatedCyclesAttribute))
    result.estimatedCycles = cycles.getInt();
  if (kind == EmitKind::Elf)
    result.bytes = std::move(build.program.elf);
  else if (kind == EmitKind::Hex)
    result.bytes = toHex(build.program.elf);
  else if (kind == EmitKind::Mlir)
    llvm::raw_string_ostream(result.bytes) << scheduled << "\n";
  else if (failed(emitUnlinked(scheduled, build, options, kind, result)))
    return failure();
  return result;
}

/// Makes each pair of in-place arguments one array, so that every stage sees their dependences.
LogicalResult mergeInPlace(ModuleOp module, const CompileOptions &options) {
  DenseSet<unsigned> merged;
  for (auto [first, second] : options.inPlace) {
    func::FuncOp entry = findEntry(module, options.entry);
    if (!entry)
      return failure();
    ArrayRef<Type> types = entry.getArgumentTypes();
    if (first >= second || second >= types.size() || types[first] != types[second] ||
        !isa<MemRefType>(types[first]) || !merged.insert(first).second ||
        !merged.insert(second).second)
      return emitError(entry.getLoc())
             << "arguments " << first << " and " << second
             << " cannot be one array: --in-place takes "
             << "two memrefs of one type, the earlier first, and each argument at most once";

    entry.getArgument(second).replaceAllUsesWith(entry.getArgument(first));
  }
  return success();
}

LogicalResult runStages(ModuleOp module, const CompileOptions &options) {
  PassManager passes(module.getContext());
  for (const Stage &stage : stages())
    passes.addPass(createStagePass(stage, [&]() -> const CompileOptions & { return options; }));
  return passes.run(module);
}

/// Gives whether planning again with the changed options may do better.
bool tighten(CompileOptions &options, const Build &build) {
  constexpr uint32_t fewestRegisters = 8, registerStep = 4;
  bool tilesAreTooLarge =
      build.spilledVectors || build.program.codeBytes > options.target.code.bytes;
  if (tilesAreTooLarge && options.vectorRegisters > fewestRegisters) {
    options.vectorRegisters -= options.vectorRegisters > 24 ? registerStep : 2 * registerStep;
    return true;
  }
  if (build.reservedBytes() <= options.reservedBytes ||
      build.reservedBytes() > options.scratchpadBytes())
    return false;
  // Another plan has another frame, so this leaves room to spare where there is some.
  options.reservedBytes = build.reservedBytes();
  if (options.bufferBytes() >= 4 * options.reservedBytes)
    options.reservedBytes += reservationGranule;
  return true;
}

/// Buffers of different lifetimes may not pack as tightly as the planner counts them.
bool widenMargin(int64_t &margin, ModuleOp scheduled, const CompileOptions &options) {
  if (!options.planFile.empty() || margin >= options.bufferBytes())
    return false;
  for (Operation &op : scheduled)
    if (auto shortfall = op.getAttrOfType<IntegerAttr>(shortfallAttrName)) {
      margin = 2 * margin + std::max(shortfall.getInt(), options.bufferBytes() / 32);
      return true;
    }
  return false;
}

/// Runs `attempt`, and keeps its diagnostics in `held` in place of showing them.
FailureOr<Build> holdingDiagnostics(MLIRContext *context, std::vector<Diagnostic> &held,
                                    function_ref<FailureOr<Build>()> attempt) {
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    held.push_back(std::move(diagnostic));
    return success();
  });
  return attempt();
}

} // namespace

FailureOr<Compilation> compile(ModuleOp source, const CompileOptions &given, EmitKind kind) {
  MLIRContext *context = source.getContext();
  int64_t margin = 0;
  for (CompileOptions options = given;;) {
    OwningOpRef<ModuleOp> scheduled = source.clone();
    emit::markSharedGlobals(*scheduled);
    scheduled.get()->setAttr(marginAttribute, Builder(context).getI64IntegerAttr(margin));
    std::vector<Diagnostic> diagnostics;
    FailureOr<Build> build = holdingDiagnostics(context, diagnostics, [&]() -> FailureOr<Build> {
      if (failed(mergeInPlace(*scheduled, options)) || failed(runStages(*scheduled, options)))
        return failure();
      return buildWithRoomForStack(*scheduled, options);
    });
    if (succeeded(build) ? tighten(options, *build) : widenMargin(margin, *scheduled, options))
      continue;
    for (Diagnostic &diagnostic : diagnostics)
      context->getDiagEngine().emit(std::move(diagnostic));
    if (failed(build))
      return failure();
    return package(*scheduled, std::move(*build), options, kind);
  }
}

FailureOr<Compilation> compileScheduled(ModuleOp scheduled, const CompileOptions &given,
                                        EmitKind kind) {
  CompileOptions options = given;
  FailureOr<Build> build = buildWithRoomForStack(scheduled, options);
  if (failed(build))
    return failure();
  return package(scheduled, std::move(*build), options, kind);
}

} // namespace sluice
