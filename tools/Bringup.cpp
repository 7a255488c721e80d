#include "tools/Bringup.h"

#include "sim/bringup/Campaign.h"
#include "sim/bringup/Coverage.h"
#include "sim/bringup/Tests.h"
#include "sim/random/AssemblyText.h"
#include "tools/BringupKernels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace sluice::tools {
namespace {

using namespace bringup;
using random::text;
using Status = Result::Status;

Error misuse(const Twine &cause) { return createStringError("sluice: error: " + cause); }

/// All that a test and its outcome depend on.
std::string commandOf(const CommandLine &line) {
  const CommandLine usual;
  std::string command = "sluice bringup";
  auto add = [&](const char *option, const auto &value, const auto &otherwise) {
    if (value != otherwise)
      command += text(" {0} {1}", option, shellWord(text("{0}", value)));
  };
  add("--target", line.target, usual.target);
  add("--seed", line.seed, usual.seed);
  add("--level", line.bringup.level, usual.bringup.level);
  add("--soak", line.bringup.streams.value_or(0), 0U);
  add("--sim", line.model, usual.model);
  add("--rtl", line.rtlFileList, usual.rtlFileList);
  add("--entry", line.entry, usual.entry);
  add("--fp", line.floatMode, usual.floatMode);
  add("--scratchpad", line.scratchpad, usual.scratchpad);
  add("--plan", line.plan, usual.plan);
  add("--timeout", line.timeout.value_or(UINT64_MAX), UINT64_MAX);
  return line.specialize ? command + " --specialize" : command;
}

/// The tests that the patterns name, then this shard's share of them.
Expected<std::vector<Recipe>> choose(ArrayRef<Recipe> all, const CommandLine::Bringup &options) {
  std::vector<bool> isChosen(all.size(), options.only.empty());
  for (const std::string &word : options.only) {
    Expected<GlobPattern> pattern = GlobPattern::create(word);
    if (!pattern)
      return misuse("--only '" + word + "': " + toString(pattern.takeError()));
    bool matches = false;
    for (auto [index, recipe] : enumerate(all))
      if (pattern->match(recipe.name) || pattern->match(nameOf(recipe.stage)))
        isChosen[index] = matches = true;
    if (!matches)
      return misuse("no stage or test is called '" + word + "'; --list names them");
  }
  std::vector<Recipe> chosen;
  size_t position = 0;
  for (auto [index, recipe] : enumerate(all))
    if (isChosen[index] && position++ % options.shards == options.shard - 1)
      chosen.push_back(recipe);
  return chosen;
}

/// Prints a line for each stage as it ends, and each failure as it comes.
class Progression {
public:
  void show(const Result &result) {
    if (!stage.empty() && stage.front().stage() != result.stage())
      endStage();
    stage.push_back(result);
    if (result.status == Status::Failed)
      outs() << "FAIL " << result.name << "\n" << result.failureText();
    if (result.status == Status::Error)
      outs() << "ERROR " << result.name << ": " << result.reason << "\n";
  }

  void endStage() {
    if (stage.empty())
      return;
    outs() << formatv("{0,-8} {1}\n", stage.front().stage(), tally(stage));
    std::map<std::string, std::vector<StringRef>> skips;
    for (const Result &result : stage) {
      for (const std::string &measurement : result.measurements)
        outs() << "  " << measurement << "\n";
      if (result.status == Status::Skipped)
        skips[result.reason].push_back(StringRef(result.name).split('/').second);
    }
    for (const auto &[reason, names] : skips)
      outs() << "  skipped "
             << (names.size() > 3 ? text("{0} tests", names.size()) : join(names, ", ")) << ": "
             << reason << "\n";
    stage.clear();
  }

  static std::string tally(ArrayRef<Result> results) {
    std::vector<std::string> parts;
    for (auto [status, word] : {std::pair{Status::Passed, "passed"},
                                {Status::Failed, "failed"},
                                {Status::Error, "broke down"},
                                {Status::Written, "written"},
                                {Status::Skipped, "skipped"},
                                {Status::NotRun, "not run"}})
      if (size_t count = std::ranges::count(results, status, &Result::status))
        parts.push_back(text("{0} {1}", count, word));
    if (uint64_t cycles = cyclesOf(results))
      parts.push_back(text("{0:N} cycles", cycles));
    return parts.empty() ? "no tests" : join(parts, ", ");
  }

  static uint64_t cyclesOf(ArrayRef<Result> results) {
    uint64_t cycles = 0;
    for (const Result &result : results)
      cycles += result.cycles;
    return cycles;
  }

private:
  std::vector<Result> stage;
};

struct CoverageGroup {
  std::vector<std::string> reached, missed;
};

/// Of the random streams that passed; empty if there were none.
std::map<std::string, CoverageGroup> coverageOf(ArrayRef<Result> results, const Target &target) {
  std::set<std::string> reached;
  for (const Result &result : results)
    reached.insert(result.covered.begin(), result.covered.end());
  std::map<std::string, CoverageGroup> groups;
  if (reached.empty())
    return groups;
  for (const std::string &point : coveragePoints(target)) {
    auto [group, name] = StringRef(point).split(": ");
    CoverageGroup &points = groups[group.str()];
    (reached.contains(point) ? points.reached : points.missed).push_back(name.str());
  }
  return groups;
}

void printJson(const Campaign &campaign, const Target &target, bool passed) {
  json::Object coverage;
  for (const auto &[name, group] : coverageOf(campaign.results, target))
    coverage[name] = json::Object{{"reached", group.reached.size()}, {"missed", group.missed}};
  outs() << json::Value(json::Object{{"passed", passed},
                                     {"interrupted", campaign.signal != 0},
                                     {"target", json::fixUTF8(target.name)},
                                     {"cycles", Progression::cyclesOf(campaign.results)},
                                     {"tests", campaign.results},
                                     {"coverage", std::move(coverage)}})
         << "\n";
}

void printCoverage(const Campaign &campaign, const Target &target) {
  for (const auto &[name, group] : coverageOf(campaign.results, target))
    outs() << formatv("  {0}: {1} of {2}\n", name, group.reached.size(),
                      group.reached.size() + group.missed.size());
}

Expected<Recipe> userKernel(const CommandLine &line, const driver::Job &job, const Suite &suite,
                            mlir::MLIRContext &context) {
  if (std::string why = suite.lacking(Engine); !why.empty())
    return misuse("a kernel cannot check itself here: " + why);
  Expected<Test> test = makeKernelTest(job, context);
  if (!test)
    return test.takeError();
  if (!test->skipped.empty())
    return createStringError(line.input + ": error: it cannot check itself: " + test->skipped);
  std::string name = sys::path::stem(line.input).str();
  std::ranges::replace_if(name, [](char c) { return !isAlnum(c) && c != '-'; }, '_');
  return Recipe{Stage::Kernels, "kernels/" + (name.empty() ? "kernel" : name),
                [made = std::make_shared<Test>(std::move(*test))] { return *made; }};
}

Expected<CampaignOptions> campaignOptions(const CommandLine &line, const driver::Job &job,
                                          size_t tests) {
  const CommandLine::Bringup &options = line.bringup;
  if (!line.wave.empty() && tests != 1)
    return misuse("--wave needs a single test; name it with --only");
  if (!options.lineCoverage.empty() && line.model != "rtl")
    return misuse("--line-coverage needs --sim rtl");
  if (options.junit == "-")
    return misuse("standard output has the summary; name a file for --junit");
  std::vector<std::string> inputs = line.arguments;
  inputs.insert(inputs.end(), {line.input, line.target, line.rtlFileList, line.plan});
  for (const std::string &input : inputs)
    if (sys::fs::equivalent(options.junit, input))
      return misuse("the output '" + options.junit + "' would replace an input");
  CampaignOptions campaign{.device = job.run.device,
                           .jobs = options.jobs,
                           .runs = options.runs,
                           .keepsGoing = options.keepsGoing,
                           .bundles = line.outputDirectory,
                           .failures = options.shrinks ? options.failures : "",
                           .junit = options.junit,
                           .lineCoverage = options.lineCoverage,
                           .command = commandOf(line)};
  // Tests read unwritten memory to time it, and transfers that overlap on purpose.
  campaign.device.sanitizer.enabled = false;
  if (!line.input.empty()) {
    campaign.operands = " -- " + shellWord(line.input);
    for (const std::string &argument : line.arguments)
      campaign.operands += " " + shellWord(argument);
  }
  return campaign;
}

} // namespace

Expected<ExitStatus> bringUp(const CommandLine &line, const driver::Job &job,
                             mlir::MLIRContext &context) {
  const CommandLine::Bringup &options = line.bringup;
  const Target &target = job.compile.target;
  bool isFull = options.level == "full";
  Suite suite(target, {line.seed, isFull, options.streams.value_or(isFull ? 200 : 8)});
  addDeviceTests(suite);
  addKernelTests(suite, context);
  if (!line.input.empty()) {
    Expected<Recipe> recipe = userKernel(line, job, suite, context);
    if (!recipe)
      return recipe.takeError();
    suite.recipes = {*recipe};
  }
  Expected<std::vector<Recipe>> recipes = choose(suite.recipes, options);
  if (!recipes)
    return recipes.takeError();
  if (options.lists) {
    for (const Recipe &recipe : *recipes)
      outs() << recipe.name << "\n";
    return Success;
  }

  Expected<CampaignOptions> settings = campaignOptions(line, job, recipes->size());
  if (!settings)
    return settings.takeError();
  Progression progression;
  Expected<Campaign> campaign = runCampaign(target, *recipes, *settings, [&](const Result &result) {
    if (!line.json)
      progression.show(result);
  });
  if (!campaign)
    return campaign.takeError();

  auto has = [&](Status status) {
    return any_of(campaign->results, [&](const Result &result) { return result.status == status; });
  };
  bool hasFailed = has(Status::Failed) || has(Status::Error);
  if (line.json) {
    printJson(*campaign, target, !hasFailed && !campaign->signal);
  } else {
    progression.endStage();
    printCoverage(*campaign, target);
    outs() << (hasFailed          ? "FAIL "
               : campaign->signal ? "INTERRUPTED "
               : options.runs     ? "PASS "
                                  : "DONE ")
           << target.name << ": " << Progression::tally(campaign->results) << "\n";
  }
  // As a shell reports a command that the signal ended.
  return campaign->signal ? ExitStatus(128 + campaign->signal) : hasFailed ? DeviceFailed : Success;
}

} // namespace sluice::tools
