// The unoptimised source, compiled for the host.
#pragma once

#include "sim/reference/Compare.h"

#include "mlir/IR/BuiltinOps.h"

#include <optional>

namespace sluice::reference {

/// Something that the source does and MLIR leaves undefined.
struct SourceFault {
  /// A subscript past the end of an argument.
  struct Overrun {
    unsigned argument, dimension;
    int64_t subscript;
  };

  mlir::Location location;
  std::string message;
  std::optional<Overrun> overrun;
};

struct HostRun {
  /// Each argument as the source left it, and then each result. Empty after a fault.
  std::vector<Reference> values;
  std::optional<SourceFault> fault;
  std::optional<SourceFault> poison; ///< The first value that was undefined, used or not.
  uint64_t closeCalls = 0;           ///< See `ShadowRun::restart`.
};

class HostKernel {
public:
  /// `module` holds no tensors and is used up. `parameters` describes the arguments of `entry`,
  /// and `results` its results. On failure an error has been emitted.
  static std::unique_ptr<HostKernel> build(mlir::ModuleOp module, llvm::StringRef entry,
                                           std::vector<Parameter> parameters,
                                           std::vector<Parameter> results, Freedom freedom);
  virtual ~HostKernel() = default;

  /// `variant` says which way close calls go.
  virtual HostRun run(llvm::ArrayRef<Array> arguments, unsigned variant = 0) = 0;
};

} // namespace sluice::reference
