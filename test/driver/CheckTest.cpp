// Plants faults in the device's memory after a right run, and expects `check` to find each.
#include "driver/Commands.h"

#include "llvm/Support/Endian.h"

#include <gtest/gtest.h>

using namespace sluice;
using namespace sluice::driver;

namespace {

constexpr uint32_t rows = 5, columns = 7, arrayBytes = rows * columns * sizeof(float);

/// Where things are on the device.
struct Addresses {
  uint32_t x, y, result, scratchpadEnd;
};
using Aim = std::function<uint32_t(const Addresses &)>;

/// Flips one bit once the run is over.
class FaultyDevice : public sim::Device {
public:
  FaultyDevice(std::unique_ptr<sim::Device> inner, const Launch &launch, const Target &target,
               Aim aim)
      : inner(std::move(inner)), launch(launch), target(target), aim(std::move(aim)) {}

  llvm::Error write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override {
    return inner->write(address, bytes);
  }
  llvm::Error read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override {
    return inner->read(address, bytes);
  }

  sim::RunResult run(const sim::RunRequest &request) override {
    sim::RunResult result = inner->run(request);
    BlockLayout block(launch.signature);
    uint32_t address =
        aim({wordAt(launch.block.base + block.parameters[0]),
             wordAt(launch.block.base + block.parameters[2]), launch.block.base + block.results[0],
             target.scratchpad.base + target.scratchpad.bytes});
    uint8_t byte = 0;
    llvm::cantFail(read(address, byte));
    byte ^= 1;
    llvm::cantFail(write(address, byte));
    return result;
  }

private:
  uint32_t wordAt(uint32_t address) {
    uint8_t bytes[4];
    llvm::cantFail(read(address, bytes));
    return llvm::support::endian::read32le(bytes);
  }

  std::unique_ptr<sim::Device> inner;
  const Launch &launch;
  const Target &target;
  Aim aim;
};

/// The first problem that `check` reports, on the RTL.
std::string checkWith(const Aim &aim, FloatMode mode = FloatMode::Contract) {
  Job job{KERNEL, {"5x7", "3", "5x7"}, {llvm::cantFail(loadTarget("base")), "", mode, 8192}};
  Launch launch;
  job.compiler = [&](mlir::ModuleOp source, const CompileOptions &options, EmitKind kind) {
    auto compilation = compile(source, options, kind);
    launch = compilation->launch;
    return compilation;
  };
  if (aim)
    job.run.intercept = [&](std::unique_ptr<sim::Device> device) {
      return std::make_unique<FaultyDevice>(std::move(device), launch, job.compile.target, aim);
    };
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  std::vector<std::string> problems = checkJob(job, context)->problems;
  return problems.empty() ? "" : problems.front();
}

#define EXPECT_STARTS(text, start) EXPECT_EQ((text).substr(0, sizeof(start) - 1), start)

TEST(Check, PassesWhenNothingIsPlanted) { EXPECT_EQ(checkWith({}), ""); }

TEST(Check, NamesAWrongElement) {
  auto secondByte = [](const Addresses &at) { return at.y + (3 * columns + 2) * 4 + 1; };
  EXPECT_STARTS(checkWith(secondByte), "arg2[3, 2] is ");
}

TEST(Check, SeesTheLastBitUnderStrict) {
  auto lastBit = [](const Addresses &at) { return at.y + arrayBytes - 4; };
  EXPECT_STARTS(checkWith(lastBit, FloatMode::Strict), "arg2[4, 6] is ");
}

TEST(Check, SeesAWrongResult) {
  EXPECT_STARTS(checkWith([](const Addresses &at) { return at.result; }), "result0 is ");
}

TEST(Check, SeesAWriteOutsideAnArray) {
  EXPECT_EQ(checkWith([](const Addresses &at) { return at.y + arrayBytes; }),
            "arg2: the guard byte 1 past its end was overwritten");
  EXPECT_EQ(checkWith([](const Addresses &at) { return at.y - 2; }),
            "arg2: the guard byte 2 before its start was overwritten");
}

TEST(Check, SeesAChangedInput) {
  EXPECT_EQ(checkWith([](const Addresses &at) { return at.x + 9; }),
            "arg0: byte 9 was overwritten, though the kernel only reads this array");
}

TEST(Check, SeesAWriteBeyondTheScratchpadLimit) {
  EXPECT_STARTS(checkWith([](const Addresses &at) { return at.scratchpadEnd - 1; }),
                "byte 131071 of the scratchpad was overwritten");
}

} // namespace
