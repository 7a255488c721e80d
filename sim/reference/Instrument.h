// What the host reference adds to a kernel once it is LLVM IR.
#pragma once

#include "sim/reference/Shadow.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
} // namespace llvm

namespace sluice::reference {

/// Counts down at each trip of a loop, so that a source that never ends is caught.
struct TripBudget {
  int64_t left = 0;
  void (*exhausted)() = nullptr; ///< Does not return.
};

/// Inlines everything into `main`, and makes each call of it start from the globals' initial
/// values, spend `budget`, and trace its floats in `shadows` if any of them is free to differ.
llvm::Error instrument(llvm::Function &main, TripBudget &budget, ShadowRun &shadows);

} // namespace sluice::reference
