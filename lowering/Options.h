// What a user may choose about a compilation.
#pragma once

#include "target/Target.h"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace mlir {
class Value;
} // namespace mlir

namespace sluice {

enum class FloatMode { Strict, Contract, Fast };

struct CompileOptions {
  Target target;
  std::string entry; ///< Empty where the file has one public function.
  FloatMode floatMode = FloatMode::Contract;
  uint32_t scratchpadLimit = 0; ///< Zero, or more than there is, means the whole scratchpad.
  /// Pairs of argument positions, the earlier first, that the caller gives one array.
  std::vector<std::pair<unsigned, unsigned>> inPlace;

  std::string planFile; ///< Used in place of the planner's search, once it is found legal.
  /// Not zero: the planner's estimates are jittered by this seed, which gives another good plan.
  uint32_t planVariant = 0;
  bool vectorizes = true;
  /// Which DRAM arrays may get scratchpad buffers; all if unset.
  std::function<bool(mlir::Value)> mayCopy;
  int64_t leastTransferBytes = 0; ///< An array of which a step touches less stays in DRAM.

  // The driver tightens these two and plans again when the generated code needs more.
  uint32_t reservedBytes = 512;  ///< Of the scratchpad, for the stack and the launch block.
  uint32_t vectorRegisters = 32; ///< That a register tile may fill.

  uint32_t scratchpadBytes() const {
    return std::min(scratchpadLimit ? scratchpadLimit : UINT32_MAX, target.scratchpad.bytes);
  }
  int64_t bufferBytes() const { return int64_t{scratchpadBytes()} - reservedBytes; }
};

} // namespace sluice
