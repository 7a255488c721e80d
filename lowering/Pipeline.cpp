#include "lowering/Pipeline.h"

#include "lowering/allocate/Allocate.h"

using namespace mlir;

namespace sluice {

ArrayRef<Stage> stages() {
  static const std::vector<Stage> table = {
      // import
      // narrow
      // model, plan, copy, overlap, vectorize
      {"allocate", "Give buffers scratchpad offsets and tag slots", allocate},
      // verify
      // emit
  };
  return table;
}

} // namespace sluice
