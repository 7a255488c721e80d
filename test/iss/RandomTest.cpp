#include "sim/iss/VectorMemory.h"
#include "sim/iss/VectorOperation.h"
#include "sim/random/Judge.h"

#include <gtest/gtest.h>

#include <set>

namespace sluice::random {
namespace {

using namespace iss;

class EachProfile : public testing::TestWithParam<const char *> {
protected:
  const Target target = llvm::cantFail(loadTarget(GetParam()));
};

TEST_P(EachProfile, TheSimulatorAgreesWithQemu) {
  for (uint64_t seed = 1; seed <= 30; ++seed) {
    auto retired = compareWithQemu(target, generate(target, {.seed = seed, .portable = true}));
    ASSERT_EQ(toString(retired.takeError()), "") << "seed " << seed;
  }
}

TEST_P(EachProfile, DeviceProgramsAreCleanUnderLateTransfers) {
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    auto retired = runToEnd(target, generate(target, {seed}),
                            {.model = sim::DeviceOptions::Model::Iss, .transferSeed = seed});
    ASSERT_EQ(toString(retired.takeError()), "") << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Random, EachProfile, testing::Values("base", "tiny", "wide"));

TEST(Random, TheComparisonNamesAPlantedDifference) {
  Target target = llvm::cantFail(loadTarget("base"));
  RandomProgram program = generate(target, {.portable = true});
  // Turns each vmaxu into vminu, in the simulator's copy alone.
  for (uint32_t word : program.drawn) {
    const VectorOperation *operation = findVectorOperation({word});
    if (!operation || operation->name != std::string("vmaxu"))
      continue;
    auto bytes = std::bit_cast<std::array<uint8_t, 4>>(word);
    std::ranges::search(program.elf, bytes).back() ^= 2 << 2;
  }
  std::string message = toString(compareWithQemu(target, program).takeError());
  EXPECT_NE(message.find("`vminu."), std::string::npos) << message;
}

TEST(Random, TheSmallestTargetThatIsTakenWorks) {
  Target target = llvm::cantFail(loadTarget("wide"));
  target.scratchpad.bytes = target.code.bytes = 64 << 10;
  ASSERT_EQ(toString(checkRoom(target)), "");
  RandomProgram program = generate(target, {.portable = true});
  EXPECT_FALSE(program.drawn.empty());
  EXPECT_EQ(toString(compareWithQemu(target, program).takeError()), "");
  target.scratchpad.bytes /= 2;
  EXPECT_NE(toString(checkRoom(target)), "");
}

TEST(Random, DrawsEveryInstruction) {
  Target target = llvm::cantFail(loadTarget("base"));
  std::set<std::pair<const VectorOperation *, uint32_t>> forms;
  std::set<const ScalarDefinition *> scalars;
  std::set<std::tuple<VectorAccess::Mode, bool, uint32_t, uint32_t>> accesses;
  for (uint64_t seed = 1; seed <= 100; ++seed) {
    for (uint32_t word : generate(target, {.seed = seed, .portable = true}).drawn) {
      Instruction instruction{word};
      forms.emplace(findVectorOperation(instruction), 1 << instruction.funct3());
      scalars.insert(findScalarDefinition(instruction));
      if (VectorAccess access(instruction, {}); instruction.isVectorMemory())
        accesses.emplace(access.mode, access.isStore, instruction.funct3(),
                         instruction.field(29, 3));
    }
  }
  for (auto table : {integerOperations(), floatOperations(), permuteOperations()})
    for (const VectorOperation &operation : table)
      for (uint32_t form = 1; form < 128; form *= 2)
        EXPECT_EQ(forms.contains({&operation, form}), bool(operation.forms & form))
            << operation.name;
  // A Linux process cannot run these as the device does; the device's own programs draw them.
  std::set<std::string> notPortable{"ecall", "ebreak", "mret", "wfi", "fence", "fence.i"};
  for (const ScalarDefinition &definition : scalarDefinitions())
    EXPECT_NE(scalars.contains(&definition), notPortable.contains(definition.name))
        << definition.name;
  // Seven kinds at 3 widths with 1 to 8 fields, 12 + 4 of whole registers and 2 of masks.
  EXPECT_EQ(accesses.size(), 7 * 3 * 8 + 12 + 4 + 2U);
}

} // namespace
} // namespace sluice::random
