// Verilates devices on demand. A model is kept under a hash of all that it was built from, in
// $SLUICE_CACHE or else the user's cache directory.
#pragma once

#include "sim/verilator/RtlModel.h"
#include "target/Target.h"

#include <memory>

namespace sluice::sim {

/// A device before its reset. `fileList` is empty for the project's RTL.
llvm::Expected<std::unique_ptr<RtlModel>> loadRtlModel(const Target &target,
                                                       llvm::StringRef fileList, bool waveforms);

} // namespace sluice::sim
