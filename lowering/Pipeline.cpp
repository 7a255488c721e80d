#include "lowering/Pipeline.h"

#include "lowering/allocate/Allocate.h"
#include "lowering/import/Import.h"
#include "lowering/narrow/Narrow.h"

using namespace mlir;

namespace sluice {

ArrayRef<Stage> stages() {
  static const std::vector<Stage> table = {
      {"import", "Take the source to one function of affine loops on memrefs", importProgram},
      {"narrow", "Choose narrow types and ops that map to vector instructions", narrow},
      // model, plan, copy, overlap, vectorize
      {"allocate", "Give buffers scratchpad offsets and tag slots", allocate},
      // verify
  };
  return table;
}

} // namespace sluice
