// A plan as an attribute, which people can read and edit. docs/plans.md gives the format.
#pragma once

#include "lowering/schedule/Rewrite.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace sluice {

/// `plan` is for the model that the rewrites make of this one.
mlir::DictionaryAttr writePlan(Model model, llvm::ArrayRef<Rewrite> rewrites, const Step &plan);

/// Applies the plan's rewrites to `model`. Checks the form and the
/// numbers, with an error at the region, but not that the step is legal.
mlir::FailureOr<Step> readPlan(Model &model, mlir::DictionaryAttr attribute);

} // namespace sluice
