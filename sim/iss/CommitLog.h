// A line for each retired instruction, as `spike --log-commits` writes it.
#pragma once

#include "sim/iss/Hart.h"

#include "llvm/Support/raw_ostream.h"

namespace sluice::iss {

class CommitLog {
public:
  /// Null for an empty path.
  static llvm::Expected<std::unique_ptr<CommitLog>> open(llvm::StringRef path);

  /// `hart` is as the instruction left it.
  void write(const Effects &effects, Hart &hart);
  /// Ends a run: a log that could not be written turns `result` into a fault.
  void flush(sim::RunResult &result);

private:
  CommitLog(llvm::StringRef path, std::error_code &error) : path(path), out(path, error) {}

  void writeVectorRegisters(const Effects &effects, Hart &hart);

  std::string path;
  llvm::raw_fd_ostream out;
};

} // namespace sluice::iss
