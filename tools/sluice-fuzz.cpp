// Compiles random programs and checks them against their sources. docs/testing.md is its manual.
#include "fuzz/Campaign.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sluice::fuzz;

static const Campaign defaults;
static cl::OptionCategory category("Options");
static cl::opt<uint64_t> seed("seed", cl::init(defaults.firstSeed), cl::cat(category),
                              cl::desc("Of the first program; the others count up from it"));
static cl::opt<uint64_t> count("count", cl::init(defaults.count), cl::cat(category),
                               cl::desc("How many programs to try"));
static cl::opt<bool> onRtl("rtl", cl::cat(category), cl::desc("Run on the RTL, not the simulator"));
static cl::opt<std::string> floatMode("fp", cl::init(defaults.trial.floatMode), cl::cat(category),
                                      cl::desc("strict, contract or fast"));
static cl::opt<unsigned> shrink("shrink", cl::init(defaults.shrinkAttempts), cl::cat(category),
                                cl::desc("How many simpler programs to try for a failure"));
static cl::opt<unsigned> seconds("seconds", cl::init(defaults.trial.seconds), cl::cat(category),
                                 cl::desc("Processor time after which a program counts as hung"));
static cl::opt<std::string> directory("out", cl::init("fuzz-failures"), cl::cat(category),
                                      cl::desc("Where the failures go"));
static cl::opt<bool> show("show", cl::cat(category), cl::desc("Print the first program, and stop"));

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Checks Sluice on random programs\n");
  if (!is_contained({"strict", "contract", "fast"}, floatMode.getValue()))
    return floatMode.error("must be strict, contract or fast");
  Campaign campaign{seed, ::count, shrink, directory, {onRtl, floatMode, seconds}};
  if (show) {
    outs() << showProgram(seed, campaign.trial);
    return 0;
  }

  Tally tally = ExitOnError()(runCampaign(campaign, outs()));
  for (const auto &[signature, seeds] : tally.failures)
    outs() << formatv("{0,5} {1} (seeds {2})\n", seeds.size(), signature,
                      iterator_range(ArrayRef(seeds).take_front(8)));
  double passed = std::max<double>(tally.passed, 1);
  outs() << formatv(
      "{0:P0} tiled, {1:P0} vectorized, {2:P0} with loops rewritten\n{3} passed, {4} failed\n",
      tally.tiled / passed, tally.vectorized / passed, tally.rewritten / passed, tally.passed,
      tally.failed);
  return tally.failed ? 2 : 0;
}
