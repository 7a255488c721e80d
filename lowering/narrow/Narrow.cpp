#include "lowering/narrow/Narrow.h"

#include "lowering/narrow/Steps.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace sluice {

LogicalResult narrow(ModuleOp module, const CompileOptions &options) {
  using namespace narrowing;
  if (options.target.vector.hasIntegers) {
    for (auto step : {recomputeDelays, splitSearches, exposeReductions, splitWideSums})
      step(module, options);
    Ranges ranges(module);
    // Idioms are matched in the source's wide types, where nothing has wrapped.
    for (auto step : {expandBitCounts, simplifyIntegers, matchIdioms, narrowAccumulators,
                      chooseWidths, splitWideIntegers}) {
      step(module, ranges);
      ranges.eraseDeadOps(module);
    }
  }
  respellFloats(module);
  if (options.target.vector.hasFloats)
    widenHalves(module);
  // The expansions come last, because their rounding must stay as it is written.
  rewriteFloats(module, options);
  if (options.target.core.hasFloats)
    expandMath(module);

  // With no patterns this folds, shares the constants and removes what is dead.
  std::ignore = applyPatternsGreedily(
      module, RewritePatternSet(module.getContext()),
      GreedyRewriteConfig().setUseTopDownTraversal().setRegionSimplificationLevel(
          GreedySimplifyRegionLevel::Disabled));
  return success();
}

} // namespace sluice
