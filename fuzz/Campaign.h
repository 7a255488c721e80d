// A run of the fuzzer over a range of seeds.
#pragma once

#include "fuzz/Trial.h"

#include "llvm/Support/Error.h"

namespace sluice::fuzz {

struct Campaign {
  uint64_t firstSeed = 1;
  uint64_t count = 100;
  unsigned shrinkAttempts = 150;
  std::string directory; ///< For the first failure of each signature.
  TrialOptions trial;
};

struct Tally {
  uint64_t passed = 0, failed = 0;
  uint64_t tiled = 0, vectorized = 0, rewritten = 0;     ///< Of those that passed.
  std::map<std::string, std::vector<uint64_t>> failures; ///< The seeds of each signature.
};

/// Reports each new kind of failure to `log` as it is found.
llvm::Expected<Tally> runCampaign(const Campaign &campaign, llvm::raw_ostream &log);

/// The program of one seed, as a lit test.
std::string showProgram(uint64_t seed, const TrialOptions &options);

} // namespace sluice::fuzz
