// Compiling and checking one program, in a process of its own that may crash or hang.
#pragma once

#include "fuzz/Generator.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/SmallString.h"

namespace sluice::fuzz {

struct TrialOptions {
  bool onRtl = false;
  std::string floatMode = "strict";
  unsigned seconds = 20; ///< Of processor time, before a program counts as hung.
};

struct TrialResult {
  enum class Kind { Passed, Wrong, Crashed, Hung, Refused };

  Kind kind = Kind::Passed;
  std::string stage; ///< The last part of the tool chain that was entered.
  std::string message;
  bool isTiled = false;      ///< It has a transfer in a loop.
  bool isVectorized = false; ///< It has a vector access, beyond any that its source has.
  bool isRewritten = false;

  /// The same for failures that probably share a cause.
  std::string signature() const;
};

class Trials {
public:
  /// Does once what each trial would otherwise do for itself.
  explicit Trials(TrialOptions options);
  Trials(const Trials &) = delete;
  ~Trials();

  TrialResult run(const TestCase &test);

private:
  struct Shared;

  void check(const TestCase &test);

  TrialOptions options;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  llvm::SmallString<128> path;
  Shared *shared; ///< What the child process has got to.
};

/// The program as a lit test, which fails for as long as its trial does.
std::string asLitTest(const TestCase &test, const TrialOptions &options);

} // namespace sluice::fuzz
