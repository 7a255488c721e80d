#include "dialects/ModelOps.h"

#define GET_OP_CLASSES
#include "dialects/ModelOps.cpp.inc"

using namespace mlir;

namespace sluice {

void SluiceDialect::addModelOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/ModelOps.cpp.inc"
      >();
}

} // namespace sluice
