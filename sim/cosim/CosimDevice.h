// A model of the device with the instruction-set simulator in lockstep.
#pragma once

#include "sim/CreateDevice.h"
#include "sim/Trace.h"

namespace sluice::cosim {

/// Makes the model under test, which must report to the observer.
using ModelFactory =
    llvm::function_ref<llvm::Expected<std::unique_ptr<sim::Device>>(sim::Observer &)>;

llvm::Expected<std::unique_ptr<sim::Device>>
createCosimDevice(const Target &target, sim::DeviceOptions options, ModelFactory createModel);

} // namespace sluice::cosim
