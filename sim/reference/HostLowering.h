// Takes a source to the LLVM dialect by upstream's lowerings, with checks of what it leaves
// undefined.
#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <vector>

namespace sluice::reference {

/// A place where the source can go wrong.
struct Check {
  enum class Kind {
    Subscript, ///< Reports the subscript, the size of the dimension and the array's storage.
    Fatal,
    Poison, ///< The run goes on: the value may never be used.
  };

  Kind kind;
  mlir::Location location;
  std::string message;
  unsigned dimension = 0;
};

/// Takes the entry's arguments, and returns nothing.
constexpr llvm::StringLiteral hostMainName = "sluice.main";
/// `(i64 check, i64 subscript, i64 size, i64 storage)`, called when a check fails.
constexpr llvm::StringLiteral failedCheckName = "sluice.failed";
/// `(i64 rank, ptr descriptor)`, called for each result in order, a scalar being of rank 0.
constexpr llvm::StringLiteral takeResultName = "sluice.result";

/// `module` holds no tensors.
mlir::FailureOr<std::vector<Check>> lowerForHost(mlir::ModuleOp module, llvm::StringRef entry);

} // namespace sluice::reference
