// What follows from several options together: the names of the outputs, and what is refused.
#pragma once

#include "tools/CommandLine.h"

#include "llvm/Support/Error.h"

namespace sluice::tools {

/// Fills in the name of each file that will be written and that no option names.
void nameOutputs(CommandLine &line);

/// Refuses options that do not go together, and outputs that would replace an input or each other.
llvm::Error checkUsage(const CommandLine &line);

} // namespace sluice::tools
