#include "lowering/Pipeline.h"

#include "lowering/allocate/Allocate.h"
#include "lowering/import/Import.h"

using namespace mlir;

namespace sluice {

ArrayRef<Stage> stages() {
  static const std::vector<Stage> table = {
      {"import", "Take the source to one function of affine loops on memrefs", importProgram},
      // narrow
      // model, plan, copy, overlap, vectorize
      {"allocate", "Give buffers scratchpad offsets and tag slots", allocate},
      // verify
      // emit
  };
  return table;
}

} // namespace sluice
