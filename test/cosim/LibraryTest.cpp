// The C++ API, as libsluice.so offers it.
#include "api/Machine.h"

#include <gtest/gtest.h>

#include <numeric>

namespace sluice {
namespace {

using llvm::cantFail;
using Model = sim::DeviceOptions::Model;
using Status = sim::RunResult::Status;

llvm::Expected<CompiledKernel> compileInput(const std::string &name) {
  return CompiledKernel::compile(SLUICE_INPUTS "/" + name, {cantFail(loadTarget("base"))});
}

testing::AssertionResult refuses(llvm::Error error, llvm::StringRef words) {
  std::string text = toString(std::move(error));
  return testing::AssertionResult(llvm::StringRef(text).contains(words)) << text;
}

struct Library : testing::TestWithParam<Model> {
  void SetUp() override {
    static const CompiledKernel kernel = cantFail(compileInput("scale_rows.mlir"));
    machine = cantFail(Machine::load(kernel, {.model = GetParam()}));
  }
  void give(int64_t rows, int32_t factor) {
    std::vector<int32_t> values(rows * 8);
    std::iota(values.begin(), values.end(), 0);
    cantFail(machine->setArray(0, values, {rows, 8}));
    cantFail(machine->setArgument(1, {.bits = uint32_t(factor)}));
  }
  void expectScaled(int32_t count, int32_t factor) {
    std::vector<int32_t> expected;
    expected.reserve(count);
    for (int32_t value = 0; value < count; ++value)
      expected.push_back(value * factor);
    EXPECT_EQ(cantFail(machine->getArray<int32_t>(0)), expected);
    EXPECT_EQ(int32_t(cantFail(machine->results()).at(0)), count * (count - 1) / 2);
  }

  std::unique_ptr<Machine> machine;
};

TEST_P(Library, RunsAgainWithOtherArguments) {
  for (int32_t rows : {5, 70, 2}) {
    give(rows, -rows);
    EXPECT_EQ(cantFail(machine->run()).status, Status::Passed);
    expectScaled(rows * 8, -rows);
    EXPECT_EQ(machine->counters().dmaBytes, rows * 64U);
  }
}

TEST_P(Library, SteppingCountsInstructionsAndChangesNoResult) {
  give(5, 3);
  uint64_t instructions = cantFail(machine->run()).counters.instructions;
  for (uint64_t stepped : {uint64_t{30}, instructions}) {
    give(5, 3);
    ASSERT_TRUE(cantFail(machine->step(0)));
    uint32_t entry = machine->pc();
    ASSERT_TRUE(cantFail(machine->step()));
    EXPECT_EQ(machine->pc(), entry + 4);
    EXPECT_EQ(cantFail(machine->step(stepped - 1)), stepped < instructions);
    EXPECT_EQ(machine->counters().instructions, stepped);
    EXPECT_EQ(cantFail(machine->run()).counters.instructions, instructions);
    expectScaled(40, 3);
  }
}

TEST_P(Library, RefusesWhatDoesNotFitTheKernel) {
  std::vector<int32_t> values(16);
  EXPECT_TRUE(refuses(machine->run().takeError(), "argument 0 has not been given"));
  EXPECT_TRUE(refuses(machine->getArray<int32_t>(0).takeError(), "was not given"));
  EXPECT_TRUE(refuses(machine->setArray(0, values), "dynamic sizes"));
  EXPECT_TRUE(refuses(machine->setArray(0, values, {4, 4}), "has shape ?x8, not 4x4"));
  EXPECT_TRUE(refuses(machine->setArray(0, values, {3, 8}), "cannot have 16 elements"));
  EXPECT_TRUE(refuses(machine->setArray(0, std::vector<int8_t>(8), {1, 8}), "of type i32"));
  EXPECT_TRUE(refuses(machine->setArray(1, values), "not a dense array"));
  EXPECT_TRUE(refuses(machine->setArgument(2, {}), "does not exist"));
  give(5, 3);
  machine->timeout = 10;
  EXPECT_EQ(cantFail(machine->run()).status, Status::TimedOut);
  EXPECT_TRUE(refuses(machine->results().takeError(), "no results"));
  EXPECT_TRUE(refuses(compileInput("missing.mlir").takeError(), "missing.mlir:1:1: error"));
}

TEST(LibraryIndex, MustFitTheDevice) {
  auto machine = cantFail(Machine::load(cantFail(compileInput("same_index.mlir")), {Model::Iss}));
  EXPECT_TRUE(refuses(machine->setArgument(0, {.bits = uint64_t{1} << 32}), "argument 0"));
  cantFail(machine->setArgument(0, {.bits = uint64_t(-5)}));
  cantFail(machine->run());
  EXPECT_EQ(int64_t(cantFail(machine->results()).at(0)), -5);
}

INSTANTIATE_TEST_SUITE_P(Models, Library, testing::Values(Model::Rtl, Model::Iss));

} // namespace
} // namespace sluice
