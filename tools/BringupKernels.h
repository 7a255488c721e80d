// The bring-up tests that need the compiler.
#pragma once

#include "driver/Commands.h"
#include "sim/bringup/Suite.h"

namespace sluice::tools {

/// Compiles the job's kernel, and holds the simulator's results against its source before they
/// become the expected ones. An error with no text has been reported to the context's handlers.
llvm::Expected<bringup::Test> makeKernelTest(driver::Job job, mlir::MLIRContext &context);

void addKernelTests(bringup::Suite &suite, mlir::MLIRContext &context);

} // namespace sluice::tools
