#include "sim/bringup/Campaign.h"

#include "sim/bringup/Bundle.h"
#include "sim/random/AssemblyText.h"
#include "sim/verilator/ModelCache.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>
#include <csignal>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;

namespace sluice::bringup {
namespace {

using random::text;
using Status = Result::Status;
using Clock = std::chrono::steady_clock;

constexpr StringRef statusNames[] = {"not run", "passed", "failed", "skipped", "written", "error"};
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
    // The platform can be made only once in a process.
    if (recipe.shrink && !options.failures.empty() &&
        options.device.model == sim::DeviceOptions::Model::Rtl)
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

bool readResult(int file, Result &result) {
  auto buffer =
      MemoryBuffer::getOpenFile(file, "", /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
  auto value = buffer ? expectedToOptional(json::parse((*buffer)->getBuffer())) : std::nullopt;
  if (!value)
    return false;
  json::Path::Root root;
  json::ObjectMapper mapper(*value, root);
  std::string status;
  mapper.map("status", status);
  result.status = Status(find(statusNames, status) - statusNames);
  mapper.map("cycles", result.cycles);
  for (auto [key, field] : {std::pair<StringLiteral, std::string *>{"reason", &result.reason},
                            {"block", &result.block},
                            {"what", &result.what},
                            {"expected", &result.expected},
                            {"actual", &result.actual},
                            {"command", &result.command}})
    mapper.mapOptional(key, *field);
  mapper.mapOptional("measurements", result.measurements);
  mapper.mapOptional("covered", result.covered);
  mapper.mapOptional("listing", result.listing);
  mapper.mapOptional("files", result.files);
  return true;
}

class Farm {
public:
  Farm(const Target &target, ArrayRef<Recipe> recipes, const CampaignOptions &options)
      : target(target), recipes(recipes), options(options) {
    for (const Recipe &recipe : recipes)
      campaign.results.push_back({recipe.name});
  }

  ~Farm() {
    for (auto &[process, job] : jobs) {
      kill(process, SIGKILL);
      waitpid(process, nullptr, 0);
      close(job.file);
    }
  }

  Expected<Campaign> run(function_ref<void(const Result &)> show) {
    if (Error error = saveJunit())
      return error;
    size_t next = 0, shown = 0;
    while (!caughtSignal) {
      bool hasWork = next < recipes.size() && (!hasStopped || !options.bundles.empty());
      if (hasWork && jobs.size() < options.jobs) {
        if (Error error = start(next++))
          return error;
        continue;
      }
      if (jobs.empty())
        break;
      collect();
      auto isOpen = [&](auto &job) { return job.second.index == shown; };
      while (shown < next && none_of(jobs, isOpen))
        show(campaign.results[shown++]);
      if (Clock::now() >= nextSave)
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
  struct Job {
    size_t index;
    int file;
    Clock::time_point began;
  };

  Error start(size_t index) {
    outs().flush();
    int file = memfd_create("result", MFD_CLOEXEC);
    pid_t process = file < 0 ? -1 : fork();
    if (process < 0)
      return createStringError("cannot start a process: " + errnoAsErrorCode().message());
    if (process) {
      jobs[process] = {index, file, Clock::now()};
      return Error::success();
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int signal : stopSignals)
      std::signal(signal, SIG_DFL);
    // What the RTL prints must not mix with the report, and its $fatal is no fault of Sluice.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::signal(SIGABRT, SIG_DFL);
    Worker worker{target, recipes[index], options};
    if (Error error = worker.work(options.runs && !hasStopped)) {
      worker.result.status = Status::Error;
      worker.result.reason = toString(std::move(error));
    }
    json::Value value = toJSON(worker.result);
    (*value.getAsObject())["covered"] = worker.result.covered;
    raw_fd_ostream(file, /*shouldClose=*/true) << value;
    std::fflush(stdout);
    _exit(0);
  }

  void collect() {
    int status = 0;
    auto found = jobs.find(waitpid(-1, &status, 0));
    if (found == jobs.end())
      return;
    Job job = jobs.extract(found).mapped();
    Result &result = campaign.results[job.index];
    if (WIFSIGNALED(status) && is_contained(stopSignals, WTERMSIG(status))) {
      caughtSignal = WTERMSIG(status);
    } else if (!readResult(job.file, result)) {
      result.status = Status::Error;
      result.reason = WIFSIGNALED(status)
                          ? text("the simulation ended with signal {0}", WTERMSIG(status))
                          : text("the simulation ended with status {0}", WEXITSTATUS(status));
    }
    close(job.file);
    result.seconds = std::chrono::duration<double>(Clock::now() - job.began).count();
    if (result.status == Status::Failed || result.status == Status::Error) {
      hasStopped |= !options.keepsGoing;
      nextSave = {};
    }
  }

  /// After each test, as long as that takes under a tenth of the time.
  Error saveJunit() {
    if (options.junit.empty())
      return Error::success();
    Clock::time_point before = Clock::now();
    Error error = writeToOutput(options.junit, [&](raw_ostream &out) {
      out << junitOf(campaign.results, target);
      return Error::success();
    });
    nextSave = before + 10 * (Clock::now() - before);
    return error;
  }

  const Target &target;
  ArrayRef<Recipe> recipes;
  const CampaignOptions &options;
  Campaign campaign;
  std::map<pid_t, Job> jobs;
  bool hasStopped = false;
  Clock::time_point nextSave;
};

} // namespace

json::Value toJSON(const Result &result) {
  json::Object object{{"name", json::fixUTF8(result.name)},
                      {"stage", result.stage()},
                      {"status", statusNames[int(result.status)]},
                      {"cycles", result.cycles}};
  for (auto [key, field] : {std::pair{"reason", &result.reason},
                            {"block", &result.block},
                            {"what", &result.what},
                            {"expected", &result.expected},
                            {"actual", &result.actual},
                            {"command", &result.command}})
    if (!field->empty())
      object[key] = json::fixUTF8(*field);
  for (auto [key, lines] : {std::pair{"measurements", &result.measurements},
                            {"listing", &result.listing},
                            {"files", &result.files}})
    if (!lines->empty())
      object[key] = json::Array(map_range(*lines, json::fixUTF8));
  return object;
}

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
    if (auto model = sim::loadRtlModel(target, device.rtlFileList, !device.wave.path.empty(),
                                       !options.lineCoverage.empty());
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
