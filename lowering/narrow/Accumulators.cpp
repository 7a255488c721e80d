#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace sluice::narrowing {

/// Gives `value` the narrow type, and its users an extension of it, built by `build`.
static void retype(Build &build, Value value, unsigned bits, bool isSigned, Ranges &ranges) {
  ConstantIntRanges range = ranges.of(value);
  unsigned width = widthOf(value);
  ranges.forget(value);
  value.setType(build.getIntegerType(bits));
  Value wide = build.resize(value, width, isSigned);
  value.replaceAllUsesExcept(wide, wide.getDefiningOp());
  ranges.assume(wide, range);
}

void narrowAccumulators(Operation *root, Ranges &ranges) {
  root->walk([&](affine::AffineForOp loop) {
    Operation *yield = loop.getBody()->getTerminator();
    for (auto [initial, carried, next, result] :
         llvm::zip(loop.getInitsMutable(), loop.getRegionIterArgs(), yield->getOpOperands(),
                   loop.getResults())) {
      if (!isNumber(result))
        continue;
      bool isSigned = ranges.laneFor(result, true) < ranges.laneFor(result, false);
      unsigned bits = ranges.laneFor(result, isSigned);
      if (bits == widthOf(result))
        continue;
      Build build(loop);
      initial.set(build.resize(initial.get(), bits));
      build.setInsertionPointToStart(loop.getBody());
      retype(build, carried, bits, isSigned, ranges);
      build.setInsertionPoint(yield);
      next.set(build.resize(next.get(), bits));
      build.setInsertionPointAfter(loop);
      retype(build, result, bits, isSigned, ranges);
    }
  });
}

} // namespace sluice::narrowing
