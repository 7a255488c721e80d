// The C header that goes with a kernel's object file.
#pragma once

#include "target/Launch.h"

namespace sluice {

/// Fails where C, or the libraries that a kernel links with, cannot give a function this name.
llvm::Error checkCName(llvm::StringRef name);

std::string writeCHeader(const Signature &signature, const KernelNeeds &needs,
                         const Target &target);

} // namespace sluice
