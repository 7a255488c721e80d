// The parts of the suite, each with a file of its own.
#pragma once

#include "sim/bringup/Suite.h"

namespace sluice::bringup {

void addControlTests(Suite &suite);
void addCoreTests(Suite &suite);
void addFloatTests(Suite &suite);
void addTrapTests(Suite &suite);
void addMemoryTests(Suite &suite);
void addDmaTests(Suite &suite);
void addVectorTests(Suite &suite);
void addCornerTests(Suite &suite);
void addEncodingTests(Suite &suite);
void addHazardTests(Suite &suite);
void addRaceTests(Suite &suite);
void addStopTests(Suite &suite);
void addHaltTests(Suite &suite);
void addCounterTests(Suite &suite);
void addCoreTimingTests(Suite &suite);
void addVectorTimingTests(Suite &suite);
void addTransferTimingTests(Suite &suite);
/// The float operations that only the vector unit has.
void addLaneFloatTests(Suite &suite);
void addSoak(Suite &suite);

/// All but the compiled kernels, which need the compiler. Within a stage, tests keep this order.
inline void addDeviceTests(Suite &suite) {
  for (auto addTests : {addControlTests, addCoreTests, addFloatTests, addTrapTests, addMemoryTests,
                        addDmaTests, addVectorTests, addCornerTests, addEncodingTests,
                        addHazardTests, addRaceTests, addStopTests, addHaltTests, addCounterTests,
                        addCoreTimingTests, addVectorTimingTests, addTransferTimingTests, addSoak})
    addTests(suite);
}

} // namespace sluice::bringup
