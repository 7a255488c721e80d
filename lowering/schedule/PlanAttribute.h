// A plan as an attribute, which people can read and edit. docs/plans.md gives the format.
#pragma once

#include "lowering/schedule/Rewrite.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace sluice {

/// How a region runs while its parameters are within `limits`.
struct Version {
  Limits limits;
  std::vector<Rewrite> rewrites;
  Model model; ///< After the limits and the rewrites.
  Step step;
};

/// The first version has no limits. A second one takes its place for small sizes.
using RegionPlan = std::vector<Version>;

mlir::DictionaryAttr writePlan(const Model &source, const RegionPlan &plan);

/// Checks the form, the numbers and the rewrites, with an error at the region, but not that the
/// steps are legal.
mlir::FailureOr<RegionPlan> readPlan(const Model &source, mlir::DictionaryAttr attribute);

} // namespace sluice
