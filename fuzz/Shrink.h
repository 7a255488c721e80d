#pragma once

#include "fuzz/Generator.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace sluice::fuzz {

/// Simplifies the choices behind the program of `seed` for as long as it `stillFails`, which is
/// asked at most `attempts` times. Every candidate is as valid as the first.
TestCase shrink(uint64_t seed, unsigned attempts,
                llvm::function_ref<bool(const TestCase &)> stillFails);

} // namespace sluice::fuzz
