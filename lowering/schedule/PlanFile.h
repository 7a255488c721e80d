// The plans of a kernel's regions as a text file. docs/plans.md gives the format.
#pragma once

#include "mlir/IR/BuiltinAttributes.h"

namespace sluice {

std::string writePlanFile(llvm::ArrayRef<mlir::DictionaryAttr> plans);

/// Reports a file that cannot be read or parsed, or that is for another number of regions.
mlir::FailureOr<llvm::SmallVector<mlir::DictionaryAttr>>
readPlanFile(llvm::StringRef path, size_t regions, mlir::MLIRContext *context);

} // namespace sluice
