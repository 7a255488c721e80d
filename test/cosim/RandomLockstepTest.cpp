#include "sim/random/Judge.h"

#include <gtest/gtest.h>

namespace sluice::random {
namespace {

class RandomLockstep : public testing::TestWithParam<const char *> {};

TEST_P(RandomLockstep, TheRtlAgreesWithTheSimulator) {
  Target target = llvm::cantFail(loadTarget(GetParam()));
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    // The portable ones are those that QEMU judges too.
    RandomProgram program = generate(target, {.seed = seed, .portable = seed % 4 == 0});
    auto retired = runToEnd(target, program, {.cosim = true});
    ASSERT_TRUE(bool(retired)) << "seed " << seed << ": " << toString(retired.takeError());
    EXPECT_GE(*retired, program.drawn.size());
  }
}

TEST(OneDevice, StaysInLockstepFromRunToRun) {
  Target target = llvm::cantFail(loadTarget("base"));
  auto device = cantFail(sim::createDevice(target, {.cosim = true}));
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    auto program = cantFail(sim::Program::fromBytes(generate(target, {seed, 2000}).elf, "random"));
    cantFail(program.loadInto(*device, target));
    sim::RunResult result = device->run(program.request(1'000'000));
    ASSERT_EQ(result.status, sim::RunResult::Status::Passed) << seed << ": " << result.fault;
  }
}

INSTANTIATE_TEST_SUITE_P(Profiles, RandomLockstep, testing::Values("base", "tiny", "wide"));

} // namespace
} // namespace sluice::random
