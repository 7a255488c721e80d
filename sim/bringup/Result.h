// What became of a test: as text, as JSON and as JUnit XML.
#pragma once

#include "llvm/Support/JSON.h"

namespace sluice::bringup {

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
/// The inverse, which also takes `seconds` and `covered` where they have been added.
void readResult(const llvm::json::Value &value, Result &result);

std::string junitOf(llvm::ArrayRef<Result> results, llvm::StringRef targetName);

} // namespace sluice::bringup
