// `sluice bringup`. docs/bring-up.md is its manual.
#pragma once

#include "driver/Commands.h"
#include "tools/CommandLine.h"

namespace sluice::tools {

/// `job` gives the target, the model and maybe the user's kernel. An error with no text has been
/// reported to the context's handlers.
llvm::Expected<ExitStatus> bringUp(const CommandLine &line, const driver::Job &job,
                                   mlir::MLIRContext &context);

} // namespace sluice::tools
