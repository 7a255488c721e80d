// A plan as an attribute, which people can read and edit. docs/plans.md gives the format.
#pragma once

#include "lowering/model/Model.h"
#include "lowering/schedule/Plan.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace sluice {

mlir::DictionaryAttr writePlan(const Model &model, const Step &plan);

/// Checks the form and the numbers, with an error at the region, but not that the plan is legal.
mlir::FailureOr<Step> readPlan(const Model &model, mlir::DictionaryAttr attribute);

} // namespace sluice
