#include "lowering/plan/PlanStage.h"

#include "dialects/MemoryOps.h"
#include "dialects/ModelOps.h"
#include "lowering/plan/Legality.h"
#include "lowering/plan/Remarks.h"
#include "lowering/plan/RewriteSearch.h"
#include "lowering/schedule/PlanAttribute.h"
#include "lowering/schedule/PlanFile.h"

using namespace mlir;

namespace sluice {
namespace {

/// Returns the estimated cycles, which are zero for a plan that was given.
FailureOr<double> planOne(RegionOp region, const CompileOptions &options, int64_t capacity) {
  Model model(region);
  if (model.statements.empty()) {
    region.setPlanAttr(DictionaryAttr::get(region.getContext()));
    return 0;
  }
  double cycles = 0;
  if (!region.getPlan()) {
    PlannedRegion planned = searchRewrites(model, options, capacity);
    if (std::isinf(planned.cycles))
      return emitError(region.getLoc(), "the temporary arrays of these loops fit neither in ")
             << capacity << " bytes of scratchpad nor in DRAM";
    region.setPlanAttr(writePlan(model, planned.plan));
    cycles = planned.cycles;
  }
  FailureOr<RegionPlan> plan = readPlan(model, region.getPlanAttr());
  if (failed(plan))
    return failure();
  for (const Version &version : *plan) {
    Dependences dependences(version.model);
    if (failed(checkPlan(dependences, version.step, options)))
      return failure();
    // What remains for arrays that fail their test has its remark with them.
    if (version.premise.unflattens == plan->back().premise.unflattens)
      explainPlan(version.model, version.step, options);
  }
  return cycles;
}

} // namespace

LogicalResult plan(ModuleOp module, const CompileOptions &given) {
  CompileOptions options = given;
  int64_t capacity = options.bufferBytes();
  if (auto margin = dyn_cast_if_present<IntegerAttr>(module->removeAttr(marginAttribute)))
    capacity -= margin.getInt();
  std::vector<RegionOp> regions;
  module.walk([&](Operation *op) {
    // A kernel that moves its own data is compiled as it is written.
    if (isa<TransferOp>(op))
      options.mayCopy = [](Value) { return false; };
    if (auto region = dyn_cast<RegionOp>(op))
      regions.push_back(region);
    else if (auto buffer = dyn_cast<BufferOp>(op);
             buffer && memorySpaceOf(buffer.getType()) == MemorySpace::Scratchpad)
      capacity -= llvm::alignTo(spanBytes(buffer.getType()), 8);
  });

  if (!options.planFile.empty()) {
    FailureOr<SmallVector<DictionaryAttr>> plans =
        readPlanFile(options.planFile, regions.size(), module.getContext());
    if (failed(plans))
      return failure();
    for (auto [region, attribute] : llvm::zip(regions, *plans))
      region.setPlanAttr(attribute);
  }

  double cycles = 0;
  SmallVector<DictionaryAttr> plans;
  for (RegionOp region : regions) {
    FailureOr<double> own = planOne(region, options, std::max<int64_t>(capacity, 0));
    if (failed(own))
      return failure();
    cycles += *own;
    plans.push_back(region.getPlanAttr());
  }
  Builder builder(module);
  module->setAttr(planTextAttribute, builder.getStringAttr(writePlanFile(plans)));
  module->setAttr(estimatedCyclesAttribute,
                  builder.getI64IntegerAttr(static_cast<int64_t>(std::min(cycles, 1e18))));
  return success();
}

} // namespace sluice
