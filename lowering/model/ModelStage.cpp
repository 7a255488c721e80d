#include "lowering/model/ModelStage.h"

#include "dialects/ModelOps.h"
#include "lowering/model/Regions.h"
#include "target/Rv32.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice {

LogicalResult runModel(ModuleOp module, const CompileOptions &options) {
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (function.isExternal())
      continue;
    carveRegions(function);
    std::vector<RegionOp> regions;
    function->walk([&](RegionOp region) { regions.push_back(region); });
    for (RegionOp region : regions) {
      formStatements(region);
      splitStatements(region);
      privatizeTemporaries(region);
      if (options.vectorizes && options.target.vector.hasIntegers)
        splitRecurrences(region, options.target.vector.registerBits / rv32::wordBits);
    }
  }
  return success();
}

} // namespace sluice
