// A source file's entry function, as its caller sees it.
#pragma once

#include "sim/reference/HostKernel.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace sluice::driver {

using reference::Array;

/// An argument or a result.
struct Port {
  std::string name; ///< `arg0`, `result1`.
  mlir::Location location;
  Parameter parameter;
  mlir::AffineMap tiling; ///< A layout map that strides cannot express.
  bool inScratchpad = false;
  bool isSize = false;          ///< An index, or an integer that is cast to one.
  std::optional<int64_t> limit; ///< On the magnitude of an integer that subscripts depend on.
  mlir::AffineMap shape;        ///< Of a result of dynamic size: see `resultShapeAttrName`.

  /// Starts an error about this port.
  mlir::InFlightDiagnostic refuse() const;
};

class Kernel {
public:
  /// Here and in the rest of the driver, a failure has been reported to the context's handlers.
  static mlir::FailureOr<Kernel> load(llvm::StringRef path, llvm::StringRef entry,
                                      mlir::MLIRContext &context);

  mlir::ModuleOp source() const { return *module; }
  mlir::Location location() const;

  /// A copy of the source that holds only for these shapes and integers. It takes the same
  /// arguments.
  mlir::OwningOpRef<mlir::ModuleOp> specialize(llvm::ArrayRef<Array> values) const;

  std::unique_ptr<reference::HostKernel> buildForHost(reference::Freedom freedom) const;

  /// Counts through the arguments and on through the results.
  const Port &port(size_t number) const {
    return number < arguments.size() ? arguments[number] : results[number - arguments.size()];
  }

  std::string entry;
  std::vector<Port> arguments, results;

private:
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace sluice::driver
