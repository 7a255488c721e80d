// The vector operations, sorted by the hardware that runs them.
#pragma once

#include "sim/iss/VectorOperation.h"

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

/// With `vd` and `vs2` at 0, and unmasked where it can be. `source` fills the field of `vs1`,
/// unless that is part of the opcode.
uint32_t encodingOf(const iss::VectorOperation &operation, uint32_t form, uint32_t source);

} // namespace sluice::bringup
