// A test as files that need no part of Sluice. docs/bring-up.md describes them.
#pragma once

#include "sim/bringup/Test.h"

namespace sluice::bringup {

/// `name` is `stage/test`, and `command` runs the test again.
llvm::Error writeBundle(const Test &test, const Target &target, llvm::StringRef name,
                        llvm::StringRef command, llvm::StringRef directory);

/// Writes `bench.sv`, which runs any bundle of this target.
llvm::Error writeBench(const Target &target, llvm::StringRef directory);

} // namespace sluice::bringup
