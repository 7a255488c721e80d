// Vector loads and stores.
#pragma once

#include "sim/iss/Instruction.h"
#include "sim/iss/VectorType.h"

#include <optional>

namespace sluice::iss {

/// What a vector load or store does under one `vtype`.
struct VectorAccess {
  enum class Mode { Unit, FaultOnlyFirst, Mask, WholeRegister, Strided, Indexed, Reserved };

  VectorAccess(Instruction instruction, VectorType type);
  bool isLegal() const;

  Instruction instruction;
  VectorType type;
  Mode mode;
  bool isStore;
  RegisterGroup data;
  RegisterGroup indices; ///< When indexed.
};

void executeVectorMemory(Hart &hart, Decoded &decoded);

} // namespace sluice::iss
