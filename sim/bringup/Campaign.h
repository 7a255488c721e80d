// Runs tests side by side, in processes of their own.
#pragma once

#include "sim/bringup/Result.h"
#include "sim/bringup/Runner.h"
#include "sim/bringup/Suite.h"

namespace sluice::bringup {

struct CampaignOptions {
  sim::DeviceOptions device;
  unsigned jobs = 1;
  bool runs = true;        ///< Otherwise the bundles are only written.
  bool keepsGoing = false; ///< After a failure.
  std::string bundles;     ///< A folder for them; empty for none.
  std::string failures;    ///< A folder for shrunk streams; empty not to shrink.
  std::string junit;
  std::string lineCoverage; ///< A folder for Verilator's record of each test; empty for none.
  /// The command that repeats a test: what comes before `--only` and its name, and after.
  std::string command, operands;
};

struct Campaign {
  std::vector<Result> results;
  int signal = 0; ///< That interrupted it.
};

/// Calls `show` for each result in the order of `recipes`. The JUnit file is kept up to date all
/// along. SIGINT, SIGTERM and SIGHUP end the campaign early.
llvm::Expected<Campaign> runCampaign(const Target &target, llvm::ArrayRef<Recipe> recipes,
                                     const CampaignOptions &options,
                                     llvm::function_ref<void(const Result &)> show);

/// `word` as one word of a shell command.
std::string shellWord(llvm::StringRef word);

} // namespace sluice::bringup
