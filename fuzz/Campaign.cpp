#include "fuzz/Campaign.h"

#include "driver/Files.h"
#include "fuzz/Code.h"
#include "fuzz/Shrink.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace sluice::fuzz {

static TestCase programOf(uint64_t seed) {
  Choices choices({seed});
  return generate(choices);
}

static Error keepFailure(const Campaign &campaign, Trials &trials, uint64_t seed,
                         const TrialResult &result, raw_ostream &log) {
  log << "seed " << seed << ": " << result.signature() << "\n";
  constexpr unsigned attemptsAtHang = 10;
  unsigned attempts = campaign.shrinkAttempts;
  if (result.kind == TrialResult::Kind::Hung)
    attempts = std::min(attempts, attemptsAtHang);
  std::string message = result.message;
  TestCase small = shrink(seed, attempts, [&](const TestCase &candidate) {
    TrialResult again = trials.run(candidate);
    if (again.signature() != result.signature())
      return false;
    message = again.message;
    return true;
  });
  std::string path = text("{0}/seed-{1}.mlir", campaign.directory, seed);
  log << "  " << message << "\n  " << path << "\n";
  if (std::error_code cause = sys::fs::create_directories(campaign.directory))
    return createFileError(campaign.directory, cause);
  return driver::writeFiles({{path, asLitTest(small, campaign.trial)}});
}

Expected<Tally> runCampaign(const Campaign &campaign, raw_ostream &log) {
  constexpr uint64_t reportEvery = 1000;
  Trials trials(campaign.trial);
  Tally tally;
  for (uint64_t done = 0; done < campaign.count; ++done) {
    if (done > 0 && done % reportEvery == 0)
      log << done << " programs so far, " << tally.failed << " failed\n";
    log.flush();
    uint64_t seed = campaign.firstSeed + done;
    TrialResult result = trials.run(programOf(seed));
    if (result.kind == TrialResult::Kind::Passed) {
      ++tally.passed;
      tally.tiled += result.isTiled;
      tally.vectorized += result.isVectorized;
      tally.rewritten += result.isRewritten;
      continue;
    }
    ++tally.failed;
    std::vector<uint64_t> &seeds = tally.failures[result.signature()];
    seeds.push_back(seed);
    if (seeds.size() == 1)
      if (Error error = keepFailure(campaign, trials, seed, result, log))
        return error;
  }
  return tally;
}

std::string showProgram(uint64_t seed, const TrialOptions &options) {
  return asLitTest(programOf(seed), options);
}

} // namespace sluice::fuzz
