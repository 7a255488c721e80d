// Copy generation on its own, for use in other people's pipelines.
#pragma once

#include "lowering/Options.h"

#include "mlir/Pass/Pass.h"

namespace sluice {

/// Tiles the loops of each function and copies their data to a fast memory, as Sluice's planner
/// sees fit. The result has only upstream ops. `options` supplies the target for the cost model.
std::unique_ptr<mlir::Pass> createCopyPass(std::function<const CompileOptions &()> options);

} // namespace sluice
