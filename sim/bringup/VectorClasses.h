// The vector operations, sorted by the hardware that runs them.
#pragma once

#include "sim/iss/VectorOperation.h"
#include "target/Target.h"

#include <vector>

namespace sluice::bringup {

struct VectorClass {
  const char *name;
  const char *unit; ///< Classes of one unit have the same hazards.
  bool isFloat;
  std::vector<const iss::VectorOperation *> operations;
};

/// Every operation is in exactly one. The simplest come first.
llvm::ArrayRef<VectorClass> vectorClasses();
const VectorClass &classOf(const iss::VectorOperation &operation);

} // namespace sluice::bringup
