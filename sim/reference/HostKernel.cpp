#include "sim/reference/HostKernel.h"

#include "sim/reference/HostLowering.h"
#include "sim/reference/Instrument.h"

#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TargetSelect.h"

#include <cmath>
#include <deque>
#include <unordered_map>

using namespace mlir;

namespace sluice::reference {
namespace {

constexpr int64_t tripLimit = int64_t{1} << 30;
/// Upstream frees an `alloca` only when its function returns, even in a loop.
constexpr unsigned stackBytes = 1U << 30;
/// Around each argument, for the few kinds of access that have no check.
constexpr size_t slackBytes = 4096;

float reciprocalRoot(float x) { return 1 / std::sqrt(double{x}); }
double reciprocalRoot(double x) { return 1 / std::sqrt(static_cast<long double>(x)); }

class JitKernel final : public HostKernel {
public:
  JitKernel(Location location, std::vector<Parameter> parameters, std::vector<Parameter> results,
            Freedom freedom)
      : location(location), parameters(std::move(parameters)), resultTypes(std::move(results)),
        shadows(freedom) {}

  LogicalResult compile(ModuleOp module, StringRef entry) {
    FailureOr<std::vector<Check>> lowered = lowerForHost(module, entry);
    if (failed(lowered))
      return failure();
    checks = std::move(*lowered);
    if (llvm::Error error = createEngine(module))
      return emitError(location) << "the host cannot run this source: "
                                 << toString(std::move(error));
    return success();
  }

  HostRun run(ArrayRef<Array> arguments, unsigned variant) override {
    outcome = {};
    results.clear();
    heap.clear();
    shadows.restart(variant);
    budget.left = tripLimit;
    std::vector<void *> packed = pack(arguments);

    active = this;
    llvm::CrashRecoveryContext::Enable();
    bool finished =
        llvm::CrashRecoveryContext().RunSafelyOnThread([&] { main(packed.data()); }, stackBytes);
    llvm::CrashRecoveryContext::Disable();
    if (!finished) {
      if (!outcome.fault)
        outcome.fault = {location, "it crashes: an access or a division in it is undefined"};
      return std::move(outcome);
    }

    for (auto [argument, buffer] : llvm::zip(arguments, buffers))
      outcome.values.push_back(collect(argument.type, buffer.layout, buffer.start()));
    llvm::move(results, std::back_inserter(outcome.values));
    outcome.closeCalls = shadows.closeCalls();
    return std::move(outcome);
  }

private:
  struct Buffer {
    Layout layout;
    std::vector<uint8_t> bytes;
    int64_t address = 0;

    uint8_t *start() { return bytes.data() + slackBytes; }
  };

  llvm::Error createEngine(ModuleOp module) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    registerBuiltinDialectTranslation(*module.getContext());
    registerLLVMDialectTranslation(*module.getContext());

    auto host = llvm::orc::JITTargetMachineBuilder::detectHost();
    if (!host)
      return host.takeError();
    auto machine = host->setCodeGenOptLevel(llvm::CodeGenOptLevel::None).createTargetMachine();
    if (!machine)
      return machine.takeError();

    // The engine aborts on an error from its transformer.
    std::string refusal;
    auto transformer = [&](llvm::Module *code) {
      refusal = toString(instrument(*code->getFunction(hostMainName), budget, shadows));
      return llvm::Error::success();
    };
    ExecutionEngineOptions options{.transformer = transformer,
                                   .jitCodeGenOptLevel = llvm::CodeGenOptLevel::None,
                                   .enableGDBNotificationListener = false,
                                   .enablePerfNotificationListener = false};
    if (auto error = ExecutionEngine::create(module, options, std::move(*machine)).moveInto(engine))
      return error;
    if (!refusal.empty())
      return llvm::createStringError(refusal);

    engine->registerSymbols([](llvm::orc::MangleAndInterner mangle) {
      llvm::orc::SymbolMap symbols;
      auto define = [&](StringRef name, auto *function) {
        symbols[mangle(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                                 llvm::JITSymbolFlags::Exported};
      };
      define(failedCheckName, failedCheck);
      define(takeResultName, takeResult);
      define("malloc", allocate);
      define("free", release);
      define("rsqrtf", static_cast<float (*)(float)>(reciprocalRoot));
      define("rsqrt", static_cast<double (*)(double)>(reciprocalRoot));
      return symbols;
    });
    return engine->lookupPacked(hostMainName).moveInto(main);
  }

  /// A pointer to each scalar, and to each field of each memref descriptor.
  std::vector<void *> pack(ArrayRef<Array> arguments) {
    std::vector<void *> packed;
    buffers.clear();
    for (auto [parameter, argument] : llvm::zip(parameters, arguments)) {
      Buffer &buffer = buffers.emplace_back(Buffer{Layout::choose(parameter, argument.shape)});
      buffer.bytes.resize(buffer.layout.extent() * argument.type.bytes() + 2 * slackBytes);
      buffer.layout.scatter(argument, buffer.start());
      if (!parameter.isArray) {
        packed.push_back(buffer.start());
        continue;
      }
      buffer.address =
          reinterpret_cast<intptr_t>(buffer.start() + buffer.layout.lead * argument.type.bytes());
      packed.insert(packed.end(), {&buffer.address, &buffer.address, &buffer.layout.offset});
      llvm::append_range(packed, llvm::make_pointer_range(buffer.layout.sizes));
      llvm::append_range(packed, llvm::make_pointer_range(buffer.layout.strides));
    }
    return packed;
  }

  Reference collect(ScalarType type, const Layout &layout, const uint8_t *storage) {
    Reference reference{layout.gather(type, storage)};
    if (!isFloat(type))
      return reference;
    FloatFormat format(semanticsOf(type));
    reference.bounds.reserve(reference.plain.size());
    layout.forEach([&](size_t index, int64_t position) {
      reference.bounds.push_back(shadows.boundAt(storage + position * format.bytes, format,
                                                 reference.plain.asFloat(index)));
    });
    return reference;
  }

  static void takeResult(int64_t rank, const int64_t *descriptor) {
    // Two pointers, the offset, the sizes and the strides.
    const int64_t *sizes = descriptor + 3, *strides = sizes + rank;
    Layout layout{{sizes, strides}, {strides, strides + rank}, descriptor[2]};
    const auto *storage = reinterpret_cast<const uint8_t *const *>(descriptor)[1];
    ScalarType type = active->resultTypes[active->results.size()].type;
    active->results.push_back(active->collect(type, layout, storage));
  }

  /// Sources seldom free what they allocate, so the kernel owns it.
  static void *allocate(size_t bytes) {
    void *block = std::malloc(bytes);
    active->heap.try_emplace(block, block);
    return block;
  }
  static void release(void *block) { active->heap.erase(block); }

  [[noreturn]] static void stop() { llvm::CrashRecoveryContext::GetCurrent()->HandleExit(1); }

  static void failedCheck(int64_t number, int64_t subscript, int64_t size, int64_t storage) {
    const Check &check = active->checks[number];
    HostRun &outcome = active->outcome;
    if (check.kind == Check::Kind::Poison) {
      if (!outcome.poison)
        outcome.poison = {check.location, check.message};
      return;
    }
    outcome.fault = {check.location, check.message};
    if (check.kind == Check::Kind::Subscript) {
      outcome.fault->message = llvm::formatv("subscript {0} is outside dimension {1}, of size {2}",
                                             subscript, check.dimension, size);
      for (auto [argument, buffer] : llvm::enumerate(active->buffers))
        if (buffer.address == storage && subscript >= size &&
            check.dimension < buffer.layout.sizes.size())
          outcome.fault->overrun = {unsigned(argument), check.dimension, subscript};
    }
    stop();
  }

  static void ranTooLong() {
    active->outcome.fault = {active->location,
                             llvm::formatv("it has not ended after {0} loop trips", tripLimit)};
    stop();
  }

  /// The kernel that is running, for the functions that its code calls.
  static inline JitKernel *active = nullptr;

  Location location;
  std::vector<Parameter> parameters;
  std::vector<Parameter> resultTypes;
  ShadowRun shadows;
  TripBudget budget{0, ranTooLong};
  std::vector<Check> checks;
  std::unique_ptr<ExecutionEngine> engine;
  void (*main)(void **) = nullptr;

  std::unordered_map<void *, std::unique_ptr<void, llvm::FreeDeleter>> heap;
  std::deque<Buffer> buffers;
  std::vector<Reference> results;
  HostRun outcome;
};

} // namespace

std::unique_ptr<HostKernel> HostKernel::build(ModuleOp module, StringRef entry,
                                              std::vector<Parameter> parameters,
                                              std::vector<Parameter> results, Freedom freedom) {
  auto kernel = std::make_unique<JitKernel>(module.lookupSymbol(entry)->getLoc(),
                                            std::move(parameters), std::move(results), freedom);
  if (failed(kernel->compile(module, entry)))
    return nullptr;
  return kernel;
}

} // namespace sluice::reference
