// A plan as an attribute, which people can read and edit. docs/plans.md gives the format.
#pragma once

#include "lowering/schedule/Rewrite.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace sluice {

/// By Rewrite::Kind.
constexpr std::array<llvm::StringLiteral, 6> rewriteNames = {"clip",  "stage", "split",
                                                             "strip", "hoist", "unfold"};

/// How a region runs while `premise` holds.
struct Version {
  Premise premise;
  std::vector<Rewrite> rewrites;
  Model model; ///< After the premise and the rewrites.
  Step step;
};

/// The last version whose premise holds is the one that runs. The first has none.
using RegionPlan = std::vector<Version>;

mlir::DictionaryAttr writePlan(const Model &source, const RegionPlan &plan);

/// Checks the form, the numbers and the rewrites, with an error at the region, but not that the
/// steps are legal.
mlir::FailureOr<RegionPlan> readPlan(const Model &source, mlir::DictionaryAttr attribute);

} // namespace sluice
