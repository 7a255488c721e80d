// Questions about the integer points of a System. Where one is too hard for isl's budget, the
// answer errs on the side of more points. It never depends on earlier questions.
#pragma once

#include "lowering/model/Linear.h"

#include "llvm/ADT/ArrayRef.h"

namespace sluice {

/// Grows with the time that this thread has spent on such questions, but is the same in every run.
uint64_t polyhedralWork();

/// The values that `form` takes; empty if the system has no point.
Range rangeOf(const System &system, const Linear &form);

inline bool isEmpty(const System &system) { return rangeOf(system, 0).isEmpty(); }

/// Whether `form >= 0` at every point.
bool implies(const System &system, const Linear &form);

/// Constraints on the kept variables that hold at every point.
System project(System system, llvm::function_ref<bool(Var)> keep);

/// Constraints on the kept variables that hold in each of `parts`, within `context`.
System commonConstraints(llvm::ArrayRef<System> parts, const System &context,
                         llvm::function_ref<bool(Var)> keep);

/// `constraints` without those that the others and `context` imply.
System dropImplied(System constraints, const System &context);

/// Whether each point of `whole` is in one of `parts`, for some value of the `hidden` variables.
bool covers(const System &whole, llvm::ArrayRef<System> parts,
            llvm::function_ref<bool(Var)> hidden);

} // namespace sluice
