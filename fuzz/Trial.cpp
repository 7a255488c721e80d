#include "fuzz/Trial.h"

#include "driver/Commands.h"
#include "driver/Files.h"
#include "fuzz/Code.h"
#include "lowering/Pipeline.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;

namespace sluice::fuzz {

using Kind = TrialResult::Kind;

struct Trials::Shared {
  Kind kind = Kind::Crashed;
  bool isTiled = false, isVectorized = false, isRewritten = false;
  char stage[32] = "parse";
  char message[1000] = {};
};

namespace {

constexpr uint64_t deviceTimeout = 500'000'000;
constexpr rlim_t rtlSlowdown = 30;
constexpr rlim_t buildSlowdown = LLVM_ADDRESS_SANITIZER_BUILD ? 5 : 1;
constexpr rlim_t memoryLimit = rlim_t{6} << 30;

template <size_t Size>
void put(char (&field)[Size], StringRef text) {
  *llvm::copy(text.take_front(Size - 1), field) = 0;
}

void require(bool isDone, const char *what) {
  if (!isDone)
    llvm::reportFatalUsageError(Twine("cannot ") + what + ": " + std::strerror(errno));
}

void limit(int resource, rlim_t most) {
  rlimit bounds{most, most + 1};
  setrlimit(resource, &bounds);
}

} // namespace

std::string TrialResult::signature() const {
  constexpr const char *kinds[] = {"passed", "wrong", "crashed", "hung", "refused"};
  // What follows these differs from one program to the next.
  StringRef gist = message;
  for (StringRef detail : {"\n", ";", " at pc", " (", "[", " is "})
    if (size_t at = gist.find(detail); at != StringRef::npos && (detail != " is " || at < 10))
      gist = gist.take_front(at);
  std::string general = gist.str();
  static const llvm::Regex number("0x[0-9a-f]+|[0-9]+");
  while (number.match(general))
    general = number.sub("N", general);
  return text("{0} in {1}: {2}", kinds[int(kind)], stage, general);
}

Trials::Trials(TrialOptions options) : options(std::move(options)) {
  void *memory =
      mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(memory != MAP_FAILED, "share memory");
  shared = new (memory) Shared;
  require(!llvm::sys::fs::createTemporaryFile("sluice-fuzz", "mlir", path), "create a file");
  context.printOpOnDiagnostic(false);
  check({R"(func.func @warm_up(%a: memref<2000xf32>) {
              affine.for %i = 0 to 2000 {
                %0 = affine.load %a[%i] : memref<2000xf32>
                %1 = math.absf %0 : f32
                affine.store %1, %a[%i] : memref<2000xf32>
              }
              return
            })",
         {},
         "base"});
}

Trials::~Trials() {
  munmap(shared, sizeof(Shared));
  std::ignore = llvm::sys::fs::remove(path);
}

void Trials::check(const TestCase &test) {
  llvm::ExitOnError orExit;
  orExit(driver::writeFiles({{path.c_str(), test.source}}));
  driver::Job job{path.c_str(), test.arguments, {}, test.specialize, test.seed};
  job.compile.target = orExit(loadTarget(test.target));
  job.compile.scratchpadLimit = test.scratchpad;
  job.compile.floatMode = driver::floatModeNamed(options.floatMode);
  job.run.timeout = deviceTimeout;
  job.run.misalign = test.misalign;
  if (!options.onRtl) {
    job.run.device.model = sim::DeviceOptions::Model::Iss;
    job.run.device.transferSeed = test.seed;
  }
  job.run.intercept = [&](std::unique_ptr<sim::Device> device) {
    put(shared->stage, "run");
    return device;
  };

  auto watchStage = [&](function_ref<void()> transform, const tracing::Action &action) {
    const auto *execution = dyn_cast<PassExecutionAction>(&action);
    if (!execution || execution->getOp()->getParentOp() ||
        llvm::none_of(stages(), [&](const Stage &stage) {
          return stage.name == execution->getPass().getName();
        }))
      return transform();
    put(shared->stage, execution->getPass().getName());
    transform();
    if (execution->getPass().getName() != stages().back().name)
      return;
    put(shared->stage, "emit");
    shared->isTiled = shared->isVectorized = false;
    execution->getOp()->walk([&](Operation *op) {
      StringRef name = op->getName().getStringRef();
      shared->isTiled |= name == "sluice.transfer" && op->getParentOfType<LoopLikeOpInterface>();
      shared->isVectorized |= (name == "sluice.load" || name == "sluice.store") &&
                              !StringRef(test.source).contains("vector<");
    });
  };
  job.compiler = [&](ModuleOp source, const CompileOptions &compileOptions, EmitKind kind) {
    context.registerActionHandler(watchStage);
    // Freed memory turns to rubbish, so that a use of it shows.
    mallopt(M_PERTURB, 0xa5);
    FailureOr<Compilation> compilation = compile(source, compileOptions, kind);
    mallopt(M_PERTURB, 0);
    context.registerActionHandler(nullptr);
    if (succeeded(compilation)) {
      put(shared->stage, "host");
      shared->isRewritten = StringRef(compilation->plan).contains("rewrites");
    }
    return compilation;
  };
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error && !shared->message[0])
      put(shared->message, diagnostic.str());
  });

  FailureOr<driver::Outcome> outcome = driver::checkJob(job, context);
  if (failed(outcome)) {
    shared->kind = Kind::Refused;
    return;
  }
  shared->kind = outcome->problems.empty() ? Kind::Passed : Kind::Wrong;
  put(shared->message, llvm::join(outcome->problems, "\n"));
}

TrialResult Trials::run(const TestCase &test) {
  *shared = {};
  llvm::outs().flush();
  pid_t child = fork();
  require(child >= 0, "start a process");
  if (child == 0) {
    limit(RLIMIT_CPU, options.seconds * buildSlowdown * (options.onRtl ? rtlSlowdown : 1));
    // The address sanitizer's shadow memory counts as data.
    if (!LLVM_ADDRESS_SANITIZER_BUILD)
      limit(RLIMIT_DATA, memoryLimit);
    limit(RLIMIT_CORE, 0);
    std::signal(SIGXCPU, SIG_DFL);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    llvm::install_fatal_error_handler(
        [](void *data, const char *cause, bool) {
          put(static_cast<Shared *>(data)->message, cause);
        },
        shared);
    check(test);
    _exit(0);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    require(errno == EINTR, "wait for a process");
  TrialResult result{shared->kind,    shared->stage,        shared->message,
                     shared->isTiled, shared->isVectorized, shared->isRewritten};
  if (WIFSIGNALED(status)) {
    result.kind = WTERMSIG(status) == SIGXCPU ? Kind::Hung : Kind::Crashed;
    if (result.message.empty())
      result.message = strsignal(WTERMSIG(status));
  }
  return result;
}

std::string asLitTest(const TestCase &test, const TrialOptions &options) {
  return text(
      "// RUN: sluice check %s {0} --target {1} --scratchpad {2} --fp {3} --seed {4}{5}{6}{7}\n{8}",
      llvm::join(test.arguments, " "), test.target, test.scratchpad, options.floatMode, test.seed,
      options.onRtl ? "" : text(" --sim iss --reorder {0}", test.seed),
      test.specialize ? " --specialize" : "", test.misalign ? " --misalign" : "", test.source);
}

} // namespace sluice::fuzz
