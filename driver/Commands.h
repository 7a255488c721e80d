// What the `sluice` command does, without its options and its printing.
#pragma once

#include "driver/DeviceRun.h"

namespace sluice::driver {

struct Job {
  std::string path;
  std::vector<std::string> arguments; ///< As on the command line.
  CompileOptions compile;
  bool specialize = false;
  uint64_t seed = 1;
  RunOptions run;
  /// Lets a caller watch the compiler at work.
  std::function<mlir::FailureOr<Compilation>(mlir::ModuleOp, const CompileOptions &, EmitKind)>
      compiler = sluice::compile;
};

/// `strict`, `contract` or `fast`.
FloatMode floatModeNamed(llvm::StringRef name);

struct Output {
  std::string name;
  Array value;
};

struct Outcome {
  Compilation compilation;
  double compileSeconds = 0; ///< Of processor time.
  sim::Counters counters;
  std::vector<std::string> problems; ///< Empty where all went well.
  std::vector<std::string> notes;
  /// The memref arguments and the results of a run that finished.
  std::vector<Output> outputs;
  std::shared_ptr<const profile::Profile> profile;
};

struct Measurement {
  uint32_t variant = 0; ///< For `CompileOptions::planVariant`.
  uint64_t cycles = 0;
};

struct Tuning {
  Measurement usual, best; ///< The planner's own choice, and the fastest.
  unsigned plans = 0;      ///< How many different ones there were.
};

// These fail where the input is refused, and tell the context's diagnostic handlers why.
mlir::FailureOr<Outcome> compileJob(const Job &job, EmitKind kind, mlir::MLIRContext &context);
mlir::FailureOr<Outcome> runJob(const Job &job, mlir::MLIRContext &context);
mlir::FailureOr<Outcome> checkJob(const Job &job, mlir::MLIRContext &context);
/// Checks up to `variants` plans on the RTL, and finds the fastest of those that pass.
mlir::FailureOr<Tuning> tuneJob(Job job, unsigned variants, mlir::MLIRContext &context);

} // namespace sluice::driver
