// Verilates devices on demand. A model is kept under a hash of all that it was built from, in
// $SLUICE_CACHE or else the user's cache directory.
#pragma once

#include "sim/verilator/RtlDevice.h"
#include "sim/verilator/RtlModel.h"

#include <memory>

namespace sluice::sim {

/// A device before its reset.
llvm::Expected<std::unique_ptr<RtlModel>> loadRtlModel(const Target &target,
                                                       const RtlOptions &options);

/// A device after its reset, with its waveform open and a host that takes every response.
llvm::Expected<std::unique_ptr<RtlModel>> openRtlModel(const Target &target,
                                                       const RtlOptions &options);

} // namespace sluice::sim
