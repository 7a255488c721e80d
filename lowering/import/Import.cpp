#include "lowering/import/Import.h"

#include "lowering/import/Ranges.h"
#include "lowering/import/Steps.h"
#include "source/Source.h"

using namespace mlir;

namespace sluice {

using namespace importing;

static LogicalResult lowerToScalarLoops(func::FuncOp function, int64_t dramBytes) {
  if (failed(inlineCalls(function)) || failed(checkArraySizes(function, dramBytes)))
    return failure();
  lowerToScf(function);
  if (failed(lowerTensorsAndLinalg(function)) || failed(lowerVectors(function)))
    return failure();
  return checkSupported(function);
}

static LogicalResult exposeRoots(func::FuncOp function) {
  if (failed(gatherGlobals(function)) || failed(untangleMemrefs(function)))
    return failure();
  resolveSizes(function);
  simplify(function);
  if (failed(passResultsAsArguments(function)))
    return failure();
  normalizeTypes(function);
  if (failed(foldViews(function)) || failed(foldLayouts(function)))
    return failure();
  simplifyCells(function);
  solveInductions(function);
  simplify(function);
  return success(succeeded(checkSize(function)) && succeeded(importSchedule(function)));
}

LogicalResult importProgram(ModuleOp module, const CompileOptions &options) {
  func::FuncOp function = findEntry(module, options.entry);
  int64_t dramBytes = options.target.dram.bytes;
  Ranges ranges(dramBytes);
  if (!function || failed(lowerToScalarLoops(function, dramBytes)) ||
      failed(exposeRoots(function)) || failed(checkArraySizes(function, dramBytes)))
    return failure();

  raiseToAffine(function, ranges);
  widenIndices(function, ranges);
  simplify(function);
  ranges.recordLimits(function);
  // Again, because the last users of some globals are gone.
  return success(succeeded(gatherGlobals(function)) && succeeded(checkBounds(function, ranges)));
}

} // namespace sluice
