// A list of Verilog files, in the form that simulators take with `-F`.
#pragma once

#include "sim/verilator/RtlSources.h"

namespace sluice::sim {

/// Copies of all that a design is made of, so that their hash names its model: the macros, the
/// sources in order but for any named `leftOut`, and what they may include.
llvm::Expected<std::vector<SourceFile>> readFileList(llvm::StringRef path, llvm::StringRef leftOut);

} // namespace sluice::sim
