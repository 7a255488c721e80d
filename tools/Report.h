// What the `sluice` command prints.
#pragma once

#include "driver/Commands.h"

#include <chrono>

namespace sluice::tools {

struct Report {
  const driver::Outcome &outcome;
  const Target &target;
  std::string subject; ///< The file that was compiled or run.
  bool wasCompiled = false, wasRun = false, wasChecked = false;
  bool hasTiming = false;
  bool showsProfile = false;

  void printSummary(llvm::raw_ostream &out) const;
  void printJson(llvm::raw_ostream &out) const;
};

void printTuning(const driver::Tuning &tuning, llvm::StringRef planFile, llvm::raw_ostream &out);

/// A line on a terminal that counts up during a long run, and is gone afterwards.
class Progress {
public:
  explicit Progress(llvm::StringRef unit) : unit(unit) {}
  void show(uint64_t count);
  void clear();

private:
  using Clock = std::chrono::steady_clock;

  llvm::StringRef unit;
  Clock::time_point nextShow = Clock::now() + std::chrono::seconds(1);
  bool isShown = false;
};

} // namespace sluice::tools
