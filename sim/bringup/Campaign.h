// Runs tests side by side, in processes of their own.
#pragma once

#include "sim/bringup/Runner.h"
#include "sim/bringup/Suite.h"

#include "llvm/Support/JSON.h"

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

struct Result {
  enum class Status { NotRun, Passed, Failed, Skipped, Written, Error };

  std::string name;
  Status status = Status::NotRun;
  std::string reason; ///< Of a skip or an error.
  std::string block, what, expected, actual, command;
  uint64_t cycles = 0;
  double seconds = 0;
  std::vector<std::string> measurements, covered;
  /// Of a shrunk stream: its instructions, and the files that hold it.
  std::vector<std::string> listing, files;

  llvm::StringRef stage() const { return llvm::StringRef(name).split('/').first; }
  /// The lines that tell of a failure.
  std::string failureText() const;
};

llvm::json::Value toJSON(const Result &result);

struct Campaign {
  std::vector<Result> results;
  int signal = 0; ///< That interrupted it.
};

/// Calls `show` for each result in the order of `recipes`. The JUnit file is kept up to date all
/// along. SIGINT, SIGTERM and SIGHUP end the campaign early.
llvm::Expected<Campaign> runCampaign(const Target &target, llvm::ArrayRef<Recipe> recipes,
                                     const CampaignOptions &options,
                                     llvm::function_ref<void(const Result &)> show);

std::string junitOf(llvm::ArrayRef<Result> results, const Target &target);

/// `word` as one word of a shell command.
std::string shellWord(llvm::StringRef word);

} // namespace sluice::bringup
