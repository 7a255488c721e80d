#include "lowering/Pipeline.h"

using namespace mlir;

namespace sluice {

ArrayRef<Stage> stages() {
  static const std::vector<Stage> table = {
      // import
      // narrow
      // model, plan, copy, overlap, vectorize
      // allocate, verify
      // emit
  };
  return table;
}

} // namespace sluice
