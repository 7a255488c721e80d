#include "sim/bringup/Campaign.h"

#include "sim/bringup/Bundle.h"
#include "sim/random/AssemblyText.h"
#include "sim/verilator/ModelCache.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;

namespace sluice::bringup {
namespace {

using random::text;
using Status = Result::Status;
using Model = sim::DeviceOptions::Model;
using Clock = std::chrono::steady_clock;

constexpr int stopSignals[] = {SIGINT, SIGTERM, SIGHUP};
volatile std::sig_atomic_t caughtSignal = 0;

void takeFailure(Result &result, const Failure &failure) {
  result.status = Status::Failed;
  result.block = nameOf(failure.block);
  result.what = failure.what;
  result.expected = failure.expected;
  result.actual = failure.actual;
}

/// What one process does for one test.
struct Worker {
  Error work(bool runs) {
    Expected<Test> test = recipe.make();
    if (!test)
      return test.takeError();
    result.command = options.command + " --only " + shellWord(recipe.name) + options.operands;
    if (!options.bundles.empty() && test->skipped.empty()) {
      if (Error error = writeBundle(*test, target, recipe.name, result.command,
                                    options.bundles + "/" + recipe.name))
        return error;
      result.status = Status::Written;
    }
    if (!runs && test->skipped.empty())
      return Error::success();

    std::string record = recipe.name + ".dat";
    replace(record, '/', '-');
    Expected<Outcome> outcome =
        runTest(*test, target, options.device,
                options.lineCoverage.empty() ? "" : options.lineCoverage + "/" + record);
    if (!outcome)
      return outcome.takeError();
    result.status = outcome->skipped.empty() ? Status::Passed : Status::Skipped;
    result.reason = outcome->skipped;
    result.cycles = outcome->cycles;
    result.measurements = outcome->measurements;
    if (result.status == Status::Passed)
      result.covered = test->covered;
    if (!outcome->failure)
      return Error::success();
    takeFailure(result, *outcome->failure);
    if (recipe.shrink && !options.failures.empty() && options.device.model == Model::Rtl)
      if (Error error = shrink())
        result.reason = "it could not be shrunk: " + toString(std::move(error));
    return Error::success();
  }

  Error shrink() {
    sim::DeviceOptions device = options.device;
    device.wave = {};
    Recipe::Shrunk shrunk = recipe.shrink([&](const Test &candidate) {
      auto outcome = expectedToOptional(runTest(candidate, target, device));
      return outcome && outcome->failure;
    });
    result.listing = shrunk.listing;
    std::string directory = options.failures + "/" + recipe.name;
    if (Error error = writeBundle(shrunk.test, target, recipe.name, result.command, directory))
      return error;
    result.files.push_back(directory + "/program.elf");
    device.wave = {directory + "/wave.fst"};
    Expected<Outcome> outcome = runTest(shrunk.test, target, device);
    if (!outcome)
      return outcome.takeError();
    result.files.push_back(device.wave.path);
    if (outcome->failure)
      takeFailure(result, *outcome->failure);
    return Error::success();
  }

  const Target &target;
  const Recipe &recipe;
  const CampaignOptions &options;
  Result result{recipe.name};
};

/// Processes take the tests in order. Each sends a line with a test's number as it begins one, and
/// a line with its result as it ends. A model that crashes so takes only that test with it.
class Farm {
public:
  Farm(const Target &target, ArrayRef<Recipe> recipes, const CampaignOptions &options)
      : target(target), recipes(recipes), options(options), isSettled(recipes.size()) {
    for (const Recipe &recipe : recipes)
      campaign.results.push_back({recipe.name});
  }

  ~Farm() {
    for (const Process &process : processes) {
      kill(process.id, SIGKILL);
      waitpid(process.id, nullptr, 0);
      close(process.pipe);
    }
    if (queue != MAP_FAILED)
      munmap(queue, sizeof *queue);
  }

  Expected<Campaign> run(function_ref<void(const Result &)> show) {
    if (queue == MAP_FAILED)
      return cannotStart();
    if (Error error = saveJunit())
      return error;
    size_t shown = 0;
    while (!caughtSignal) {
      while (hasWork() && processes.size() < options.jobs)
        if (Error error = start())
          return error;
      if (processes.empty())
        break;
      listen();
      while (shown < recipes.size() && isSettled[shown])
        show(campaign.results[shown++]);
      if (hasNews && Clock::now() >= nextSave)
        if (Error error = saveJunit())
          return error;
    }
    for (const Result &result : drop_begin(campaign.results, shown))
      show(result);
    campaign.signal = caughtSignal;
    if (Error error = saveJunit())
      return error;
    return std::move(campaign);
  }

private:
  struct Queue {
    std::atomic<size_t> next;
    std::atomic<bool> hasStopped;
  };

  struct Process {
    pid_t id;
    int pipe;
    std::string unread;
    std::optional<size_t> test;
  };

  static Error cannotStart() {
    return createStringError("cannot start a process: " + errnoAsErrorCode().message());
  }

  bool hasWork() const {
    return queue->next < recipes.size() && (!queue->hasStopped || !options.bundles.empty());
  }

  void stopAfter(const Result &result) {
    if ((result.status == Status::Failed || result.status == Status::Error) && !options.keepsGoing)
      queue->hasStopped = true;
  }

  Error start() {
    outs().flush();
    int ends[2];
    pid_t id = pipe2(ends, O_CLOEXEC) ? -1 : fork();
    if (id < 0)
      return cannotStart();
    if (id == 0)
      serve(ends[1]);
    close(ends[1]);
    processes.push_back({id, ends[0]});
    return Error::success();
  }

  [[noreturn]] void serve(int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int signal : stopSignals)
      if (std::signal(signal, SIG_DFL) == SIG_IGN)
        std::signal(signal, SIG_IGN);
    // What the RTL prints must not mix with the report, and its $fatal is no fault of Sluice.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::signal(SIGABRT, SIG_DFL);
    raw_fd_ostream out(pipe, /*shouldClose=*/false);
    while (hasWork()) {
      size_t index = queue->next++;
      if (index >= recipes.size())
        break;
      (out << index << "\n").flush();
      Clock::time_point began = Clock::now();
      Worker worker{target, recipes[index], options};
      if (Error error = worker.work(options.runs && !queue->hasStopped)) {
        worker.result.status = Status::Error;
        worker.result.reason = toString(std::move(error));
      }
      stopAfter(worker.result);
      json::Value value = toJSON(worker.result);
      json::Object &fields = *value.getAsObject();
      fields["covered"] = worker.result.covered;
      fields["seconds"] = std::chrono::duration<double>(Clock::now() - began).count();
      (out << value << "\n").flush();
      // The platform can be made only once in a process.
      if (options.device.model != Model::Rtl && options.device.model != Model::Iss)
        break;
    }
    std::fflush(stdout);
    _exit(0);
  }

  void listen() {
    std::vector<pollfd> pipes;
    pipes.reserve(processes.size());
    for (const Process &process : processes)
      pipes.push_back({process.pipe, POLLIN});
    poll(pipes.data(), pipes.size(), /*milliseconds=*/500);
    for (size_t index = pipes.size(); index-- > 0;)
      if (pipes[index].revents && !receive(processes[index])) {
        bury(processes[index]);
        processes.erase(processes.begin() + index);
      }
  }

  /// False once the process has ended.
  bool receive(Process &process) {
    std::array<char, 1 << 16> bytes;
    ssize_t count = sys::RetryAfterSignal(-1, read, process.pipe, bytes.data(), bytes.size());
    if (count <= 0)
      return false;
    process.unread.append(bytes.data(), count);
    for (size_t end; (end = process.unread.find('\n')) != std::string::npos;) {
      json::Value value = cantFail(json::parse(StringRef(process.unread).take_front(end)));
      process.unread.erase(0, end + 1);
      if (process.test) {
        readResult(value, campaign.results[*process.test]);
        isSettled[*process.test] = hasNews = true;
      }
      process.test = value.getAsUINT64();
    }
    return true;
  }

  void bury(const Process &process) {
    int status = 0;
    sys::RetryAfterSignal(-1, waitpid, process.id, &status, 0);
    close(process.pipe);
    if (WIFSIGNALED(status) && is_contained(stopSignals, WTERMSIG(status))) {
      caughtSignal = WTERMSIG(status);
    } else if (process.test) {
      Result &result = campaign.results[*process.test];
      result.status = Status::Error;
      result.reason = WIFSIGNALED(status)
                          ? text("the simulation ended with signal {0}", WTERMSIG(status))
                          : text("the simulation ended with status {0}", WEXITSTATUS(status));
      isSettled[*process.test] = hasNews = true;
      stopAfter(result);
    }
  }

  /// After each test, as long as that takes under a tenth of the time.
  Error saveJunit() {
    hasNews = false;
    if (options.junit.empty())
      return Error::success();
    Clock::time_point before = Clock::now();
    Error error = writeToOutput(options.junit, [&](raw_ostream &out) {
      out << junitOf(campaign.results, target.name);
      return Error::success();
    });
    nextSave = before + 10 * (Clock::now() - before);
    return error;
  }

  const Target &target;
  ArrayRef<Recipe> recipes;
  const CampaignOptions &options;
  Campaign campaign;
  std::vector<bool> isSettled;
  std::vector<Process> processes;
  /// Shared with the processes, and zero at first.
  Queue *queue = static_cast<Queue *>(
      mmap(nullptr, sizeof(Queue), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  bool hasNews = false;
  Clock::time_point nextSave;
};

} // namespace

std::string shellWord(StringRef word) {
  if (!word.empty() &&
      all_of(word, [](char c) { return isAlnum(c) || StringRef("-_./").contains(c); }))
    return word.str();
  SmallVector<StringRef> pieces;
  word.split(pieces, '\'');
  return "'" + join(pieces, "'\\''") + "'";
}

Expected<Campaign> runCampaign(const Target &target, ArrayRef<Recipe> recipes,
                               const CampaignOptions &options,
                               function_ref<void(const Result &)> show) {
  for (const std::string &folder : {options.bundles, options.lineCoverage})
    if (std::error_code code =
            folder.empty() ? std::error_code() : sys::fs::create_directories(folder))
      return createStringError(folder + ": error: cannot create the folder: " + code.message());
  // RTL that does not build is refused here, once, and every process finds the model loaded.
  const sim::DeviceOptions &device = options.device;
  if (options.runs && keepsTime(device))
    if (auto model = sim::loadRtlModel(target, {.wave = device.wave,
                                                .fileList = device.rtlFileList,
                                                .lineCoveragePath = options.lineCoverage});
        !model)
      return model.takeError();
  if (!options.bundles.empty())
    if (Error error = writeBench(target, options.bundles))
      return error;

  caughtSignal = 0;
  struct sigaction action{}, earlier[std::size(stopSignals)];
  action.sa_handler = [](int signal) { caughtSignal = signal; };
  for (auto [signal, old] : zip(stopSignals, earlier)) {
    sigaction(signal, &action, &old);
    if (old.sa_handler == SIG_IGN)
      sigaction(signal, &old, nullptr);
  }
  scope_exit restore([&] {
    for (auto [signal, old] : zip(stopSignals, earlier))
      sigaction(signal, &old, nullptr);
  });
  return Farm(target, recipes, options).run(show);
}

} // namespace sluice::bringup
