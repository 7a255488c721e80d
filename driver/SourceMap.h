// From a compiled kernel's instructions back to the loops of its source.
#pragma once

#include "driver/Kernel.h"
#include "profile/Recorder.h"

namespace sluice::driver {

/// Goes by the line table of `program`, which must outlive the map.
profile::CodeMap mapLoopNests(const Kernel &kernel, const sim::Program &program);

} // namespace sluice::driver
