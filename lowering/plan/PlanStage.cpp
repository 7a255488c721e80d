#include "lowering/plan/PlanStage.h"

#include "dialects/MemoryOps.h"
#include "dialects/ModelOps.h"
#include "lowering/plan/Planner.h"
#include "lowering/schedule/PlanAttribute.h"

using namespace mlir;

namespace sluice {

LogicalResult plan(ModuleOp module, const CompileOptions &options) {
  int64_t capacity = options.bufferBytes();
  bool isHandScheduled = false;
  std::vector<RegionOp> regions;
  module.walk([&](Operation *op) {
    isHandScheduled |= isa<TransferOp>(op);
    if (auto region = dyn_cast<RegionOp>(op))
      regions.push_back(region);
    else if (auto buffer = dyn_cast<BufferOp>(op);
             buffer && memorySpaceOf(buffer.getType()) == MemorySpace::Scratchpad)
      capacity -= llvm::alignTo(spanBytes(buffer.getType()), 8);
  });

  for (RegionOp region : regions) {
    Model model(region);
    if (model.statements.empty())
      continue;
    Dependences dependences(model);
    PlannedStep planned =
        planRegion(dependences, options, std::max<int64_t>(capacity, 0), !isHandScheduled);
    if (std::isinf(planned.cycles))
      return emitError(region.getLoc(), "no plan");
    region.setPlanAttr(writePlan(model, planned.step));
    std::string text;
    llvm::raw_string_ostream(text) << region.getPlanAttr();
    emitRemark(region.getLoc(), "plan: ") << static_cast<int64_t>(planned.cycles) << " " << text;
  }
  return success();
}

} // namespace sluice
