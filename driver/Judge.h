// Holding what the device computed against what the source computes on the host.
#pragma once

#include "driver/Arguments.h"

namespace sluice::driver {

struct Verdict {
  std::vector<std::string> mismatches; ///< One for each wrong array.
  std::vector<std::string> notes;
};

class Judge {
public:
  /// Runs the source, making up the missing arguments again and again until it runs cleanly.
  static mlir::FailureOr<Judge> prepare(const Kernel &kernel, Arguments arguments,
                                        reference::Freedom freedom, uint64_t seed);

  const std::vector<Array> &inputs() const { return values; }

  /// `actual` holds each argument as it was left, and then each result.
  Verdict judge(llvm::ArrayRef<Array> actual);

private:
  void excuseCloseCalls(llvm::ArrayRef<Array> actual, std::vector<std::vector<size_t>> &wrong);

  const Kernel *kernel = nullptr;
  std::unique_ptr<reference::HostKernel> host;
  std::vector<Array> values;
  reference::HostRun expected;
};

} // namespace sluice::driver
