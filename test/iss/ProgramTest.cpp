#include "sim/random/Values.h"
#include "test/iss/ProgramFixture.h"

#include "llvm/ADT/StringExtras.h"

namespace sluice::test {
namespace {

struct Loader : ProgramFixture {
  std::vector<uint8_t> elf(std::vector<sim::Program::Segment> data = {}) {
    code.emit("wfi", 0);
    return code.link(std::move(data), target.code.base, tohost);
  }

  /// Empty where the bytes load.
  std::string refusal(llvm::ArrayRef<uint8_t> bytes) {
    auto loaded = sim::Program::fromBytes(bytes, "p.elf");
    if (!loaded)
      return toString(loaded.takeError());
    if (!device)
      device = cantFail(sim::createDevice(target, options));
    EXPECT_FALSE(loaded->sourceLine(target.code.base));
    return toString(loaded->loadInto(*device, target));
  }
};

TEST_F(Loader, NamesTheCause) {
  std::vector<uint8_t> good = elf();
  EXPECT_EQ(refusal(good), "");
  auto with = [&](size_t offset, uint8_t value) {
    std::vector<uint8_t> changed = good;
    changed[offset] = value;
    return refusal(changed);
  };
  EXPECT_EQ(with(0, 'x'), "p.elf: error: not an ELF file");
  EXPECT_EQ(with(4, 2), "p.elf: error: not a 32-bit little-endian program; build it for rv32imf");
  EXPECT_EQ(with(16, 1), "p.elf: error: not a linked executable; link it statically");
  EXPECT_EQ(with(18, 3), "p.elf: error: not a RISC-V program");
  size_t name = toStringRef(llvm::ArrayRef(good)).find("tohost");
  EXPECT_TRUE(with(name, 'x').starts_with("p.elf: error: it has no symbol `tohost`"));
}

TEST_F(Loader, RefusesAnEndlessFile) {
  EXPECT_EQ(toString(sim::Program::fromFile("/dev/zero").takeError()),
            "/dev/zero: error: not an ELF file");
}

TEST_F(Loader, ASegmentMustFitOneMemory) {
  EXPECT_EQ(refusal(elf({{tohost, target.scratchpad.bytes, {}}})), "");
  EXPECT_TRUE(refusal(elf({{tohost, target.scratchpad.bytes + 1, {}}}))
                  .starts_with("p.elf: error: the segment of 131073 bytes at 0x20000000"));
}

TEST_F(Loader, DamagedFilesLoadOrAreRefusedByName) {
  std::vector<uint8_t> good = elf();
  random::Dice dice(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<uint8_t> bytes = good;
    // The headers are at the two ends.
    bytes[dice.percent(30) ? dice.below(52) : bytes.size() - 1 - dice.below(200)] = dice.integer(8);
    if (dice.percent(10))
      bytes.resize(dice.below(bytes.size()));
    std::string message = refusal(bytes);
    refused += !message.empty();
    EXPECT_TRUE(message.empty() || message.starts_with("p.elf: error: ")) << message;
  }
  EXPECT_GT(refused, 500);
}

} // namespace
} // namespace sluice::test
