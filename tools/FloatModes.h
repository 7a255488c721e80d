#pragma once

#include "lowering/Options.h"

#include "llvm/Support/CommandLine.h"

namespace sluice::tools {

/// The values of an `fp` option.
inline llvm::cl::ValuesClass floatModes() {
  return llvm::cl::values(clEnumValN(FloatMode::Strict, "strict", "Keep every rounding"),
                          clEnumValN(FloatMode::Contract, "contract", "Fuse multiplies with adds"),
                          clEnumValN(FloatMode::Fast, "fast", "Reorder sums too"));
}

} // namespace sluice::tools
