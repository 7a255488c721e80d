#include "lowering/Pipeline.h"

#include "lowering/allocate/Allocate.h"
#include "lowering/copy/Copy.h"
#include "lowering/gather/Gather.h"
#include "lowering/import/Import.h"
#include "lowering/model/ModelStage.h"
#include "lowering/narrow/Narrow.h"
#include "lowering/overlap/Overlap.h"
#include "lowering/plan/PlanStage.h"
#include "lowering/vectorize/Vectorize.h"
#include "lowering/verify/Verify.h"

using namespace mlir;

namespace sluice {

ArrayRef<Stage> stages() {
  static const std::vector<Stage> table = {
      {"import", "Take the source to one function of affine loops on memrefs", importProgram},
      {"gather", "Fetch the parts of large arrays that data chooses", gatherLookups},
      {"narrow", "Choose narrow types and ops that map to vector instructions", narrow},
      {"model", "Form regions of affine loops around statements", runModel},
      {"plan", "Choose fusion, tiles, buffers and register tiles", plan},
      {"copy", "Generate tile loops, buffers and blocking transfers", generateCopies},
      {"overlap", "Run transfers in both directions under compute", overlapTransfers},
      {"vectorize", "Generate register-tiled vector code", vectorize},
      // Overlapping multiplies buffers, so addresses come afterwards.
      {"allocate", "Give buffers scratchpad offsets and tag slots", allocate},
      {"verify", "Refuse a schedule that provably breaks a rule of the device", verifySchedule},
  };
  return table;
}

} // namespace sluice
