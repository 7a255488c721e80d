#include "driver/Commands.h"

#include "driver/Arguments.h"
#include "driver/Judge.h"
#include "lowering/Pipeline.h"
#include "lowering/import/Import.h"
#include "source/Source.h"

#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

#include <ctime>

using namespace mlir;
using namespace sluice::reference;

namespace sluice::driver {
namespace {

Freedom freedomOf(FloatMode mode) {
  if (mode == FloatMode::Strict)
    return Freedom::None;
  return mode == FloatMode::Fast ? Freedom::Reassociate : Freedom::Contract;
}

/// Fills in what only the first stage can tell. Where that stage refuses, so will the compiler.
void describeByImporting(Kernel &kernel, const CompileOptions &options) {
  auto isInteger = [](const Port &port) {
    return !port.parameter.isArray && !isFloat(port.parameter.type);
  };
  auto isDynamic = [](const Port &port) { return port.parameter.dynamicWords() > 0; };
  if (llvm::none_of(kernel.arguments, isInteger) && llvm::none_of(kernel.results, isDynamic))
    return;
  OwningOpRef<ModuleOp> imported = kernel.source().clone();
  ScopedDiagnosticHandler silence(imported->getContext(), [](Diagnostic &) {});
  PassManager passes(imported->getContext());
  passes.addPass(createStagePass(stages().front(), [&]() -> auto & { return options; }));
  if (failed(passes.run(*imported)))
    return;
  func::FuncOp function = findEntry(*imported, kernel.entry);
  for (unsigned number = 0; number < function.getNumArguments(); ++number) {
    if (auto limit = function.getArgAttrOfType<IntegerAttr>(number, argumentLimitAttrName)) {
      kernel.arguments[number].limit = limit.getInt();
      kernel.arguments[number].isSize = true;
    }
    if (auto shape = function.getArgAttrOfType<AffineMapAttr>(number, resultShapeAttrName)) {
      auto result = function.getArgAttrOfType<IntegerAttr>(number, resultAttrName);
      kernel.results[result.getInt()].shape = shape.getValue();
    }
  }
}

/// The steps that the commands are made of.
class Session {
public:
  explicit Session(const Job &job) : job(job) {}

  LogicalResult open(MLIRContext &context) {
    kernel = Kernel::load(job.path, job.compile.entry, context);
    if (!kernel)
      return failure();
    describeByImporting(*kernel, job.compile);
    arguments = Arguments::parse(*kernel, job.arguments, job.compile.target.dram.bytes);
    return success(arguments.has_value());
  }

  /// `values` matters only where the job specializes.
  LogicalResult compile(EmitKind kind) {
    if (!job.run.program.empty())
      return adoptProgram();
    OwningOpRef<ModuleOp> special = job.specialize ? kernel->specialize(values) : nullptr;
    std::clock_t before = std::clock();
    auto compilation = job.compiler(special ? *special : kernel->source(), job.compile, kind);
    outcome.compileSeconds = double(std::clock() - before) / CLOCKS_PER_SEC;
    if (failed(compilation))
      return failure();
    outcome.compilation = std::move(*compilation);
    return success();
  }

  /// Settles the values, and has later runs judged.
  LogicalResult runOnHost() {
    judge = Judge::prepare(*kernel, *arguments, freedomOf(job.compile.floatMode), job.seed);
    if (judge)
      values = judge->inputs();
    return success(judge.has_value());
  }

  LogicalResult run() {
    std::vector<Array> arrays = values;
    if (failed(addResultArrays(arrays)))
      return failure();
    auto run =
        runKernel(*kernel, outcome.compilation, job.compile.target, arrays, job.run, job.seed);
    if (failed(run))
      return failure();
    outcome.counters = run->counters;
    outcome.problems = run->problems;
    outcome.profile = run->profile;
    if (judge && run->hasFinished) {
      Verdict verdict = judge->judge(run->values);
      llvm::append_range(outcome.problems, verdict.mismatches);
      outcome.notes = verdict.notes;
    }
    outcome.outputs.clear();
    TypeRange types = findEntry(kernel->source(), kernel->entry).getArgumentTypes();
    for (auto [number, value] : llvm::enumerate(run->values))
      if (number >= types.size() || isa<MemRefType>(types[number]))
        outcome.outputs.push_back({kernel->port(number).name, value});
    return success();
  }

  const Job &job;
  std::optional<Kernel> kernel;
  std::optional<Arguments> arguments;
  std::optional<Judge> judge;
  std::vector<Array> values;
  Outcome outcome;

private:
  /// Describes a foreign program as the compiler would its own.
  LogicalResult adoptProgram() {
    Compilation &compilation = outcome.compilation;
    auto file = llvm::MemoryBuffer::getFile(job.run.program);
    if (!file)
      return emitError(kernel->location())
             << "'" << job.run.program << "' cannot be read: " << file.getError().message();
    compilation.bytes = (*file)->getBuffer();
    compilation.scratchpadBytes = job.compile.scratchpadBytes();
    Signature &signature = compilation.launch.signature;
    for (size_t number = 0; number < kernel->arguments.size() + kernel->results.size(); ++number) {
      const Parameter &parameter = kernel->port(number).parameter;
      if (number < kernel->arguments.size() || parameter.isArray)
        signature.parameters.emplace_back(parameter).isWritten = true;
      else
        signature.results.push_back(parameter.type);
    }
    const Target &target = job.compile.target;
    compilation.launch.block = {target.scratchpad.base, BlockLayout(signature).bytes};
    compilation.launch.freeDram = {target.dram.base + target.dram.bytes / 2, target.dram.bytes / 2};
    return success();
  }

  FailureOr<std::vector<int64_t>> resultShape(const Port &result) const {
    if (!llvm::is_contained(result.parameter.sizes, Parameter::dynamic))
      return result.parameter.sizes;
    SmallVector<Attribute> symbols, sizes;
    Builder builder(result.location.getContext());
    for (auto [port, value] : llvm::zip(kernel->arguments, values)) {
      if (!port.parameter.isArray && !isFloat(value.type))
        symbols.push_back(builder.getIndexAttr(value.asInteger(0)));
      for (auto [declared, size] : llvm::zip(port.parameter.sizes, value.shape))
        if (declared == Parameter::dynamic)
          symbols.push_back(builder.getIndexAttr(size));
    }
    if (!result.shape || failed(result.shape.constantFold(symbols, sizes)))
      return result.refuse() << "has a shape that does not follow from the arguments";
    std::vector<int64_t> shape;
    for (Attribute size : sizes)
      if (shape.emplace_back(cast<IntegerAttr>(size).getInt()) < 0)
        return result.refuse() << "would have a size of " << shape.back() << " for these arguments";
    return shape;
  }

  LogicalResult addResultArrays(std::vector<Array> &arrays) {
    for (const Port &port : kernel->results) {
      if (!port.parameter.isArray)
        continue;
      FailureOr<std::vector<int64_t>> shape = resultShape(port);
      if (failed(shape))
        return failure();
      if (countElements(*shape) > job.compile.target.dram.bytes / port.parameter.type.bytes())
        return port.refuse() << "of shape " << formatShape(*shape) << " does not fit the DRAM";
      // Not zeros, which a kernel that forgets to clear its result would get away with.
      llvm::fill(arrays.emplace_back(port.parameter.type, *shape).bytes, 0x5b);
    }
    return success();
  }
};

} // namespace

FloatMode floatModeNamed(StringRef name) {
  if (name == "strict")
    return FloatMode::Strict;
  return name == "fast" ? FloatMode::Fast : FloatMode::Contract;
}

FailureOr<Outcome> compileJob(const Job &job, EmitKind kind, MLIRContext &context) {
  Session session(job);
  if (failed(session.open(context)))
    return failure();
  if (job.specialize) {
    if (failed(session.arguments->requireShapes()))
      return failure();
    session.values = session.arguments->make(job.seed);
  }
  if (failed(session.compile(kind)))
    return failure();
  return std::move(session.outcome);
}

FailureOr<Outcome> runJob(const Job &job, MLIRContext &context) {
  Session session(job);
  if (failed(session.open(context)) || failed(session.arguments->requireData()))
    return failure();
  session.values = session.arguments->make(job.seed);
  if (failed(session.compile(EmitKind::Elf)) || failed(session.run()))
    return failure();
  return std::move(session.outcome);
}

FailureOr<Outcome> checkJob(const Job &job, MLIRContext &context) {
  // The compiler goes first where it can, since its refusals say more than the host's.
  Session session(job);
  if (failed(session.open(context)) || (!job.specialize && failed(session.compile(EmitKind::Elf))))
    return failure();
  if (failed(session.runOnHost()) || (job.specialize && failed(session.compile(EmitKind::Elf))) ||
      failed(session.run()))
    return failure();
  return std::move(session.outcome);
}

FailureOr<Tuning> tuneJob(Job job, unsigned variants, MLIRContext &context) {
  job.run = {.timeout = job.run.timeout, .progress = job.run.progress};
  ScopedDiagnosticHandler errorsOnly(&context, [&](Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() != DiagnosticSeverity::Error ||
                   job.compile.planVariant > 0);
  });
  Session session(job);
  if (failed(session.open(context)) || failed(session.runOnHost()))
    return failure();

  Tuning tuning;
  llvm::StringSet<> plans;
  for (uint32_t &variant = job.compile.planVariant; variant < variants; ++variant) {
    bool isCompiled = succeeded(session.compile(EmitKind::Elf));
    if (isCompiled && !plans.insert(session.outcome.compilation.plan).second)
      continue;
    if (!isCompiled || failed(session.run())) {
      if (variant == 0)
        return failure();
      continue;
    }
    Measurement measured{variant, session.outcome.counters.cycles};
    bool hasPassed = session.outcome.problems.empty();
    if (variant == 0 && !hasPassed)
      return emitError(session.kernel->location())
             << "cannot tune a kernel that fails its check: " << session.outcome.problems.front();
    if (variant == 0)
      tuning.usual = measured;
    if (variant == 0 || (hasPassed && measured.cycles < tuning.best.cycles))
      tuning.best = measured;
    // No later plan needs to run for longer than it takes to lose.
    job.run.timeout = tuning.best.cycles;
  }
  tuning.plans = plans.size();
  return tuning;
}

} // namespace sluice::driver
