// Transfers move the right bytes whatever the bus and the vector unit do meanwhile.
#include "sim/random/Values.h"
#include "target/DmaRegisters.h"
#include "test/rtl/RtlFixture.h"

namespace sluice::test {
namespace {

using Dma = RtlFixture;

/// Random bytes in the device, and what they should become.
struct Area {
  uint32_t base;
  std::vector<uint8_t> expected;
};

struct RandomTransfers : RtlFixture, testing::WithParamInterface<std::tuple<const char *, int>> {
  static constexpr uint32_t areaBytes = 0x3000, slots = 4;
  random::Dice dice{static_cast<uint64_t>(std::get<1>(GetParam()))};

  Area fill(uint32_t base) {
    Area area{base, std::vector<uint8_t>(areaBytes)};
    std::ranges::generate(area.expected, [&] { return dice.word(); });
    llvm::cantFail(bench().write(base, area.expected));
    return area;
  }

  /// Rows of any alignment and either direction that stay apart within one slot of `to`.
  sim::Transfer draw(const Area &from, Area &to, uint32_t slot) {
    constexpr uint32_t slotBytes = areaBytes / slots;
    sim::Transfer transfer{.tag = dice.below(3)};
    uint32_t rows = 1;
    for (auto &dimension : transfer.outer)
      rows *= dimension.count = dice.percent(40) ? 1 : dice.between(2, 7);
    transfer.rowBytes = dice.between(1, dice.percent(50) ? 40 : slotBytes / rows - 16);
    auto layOut = [&](int32_t sim::Transfer::Dimension::*stride) {
      uint32_t first = dice.below(8), extent = transfer.rowBytes;
      for (auto &dimension : transfer.outer) {
        int32_t pitch = extent + dice.below(4);
        bool backwards = dice.percent(30);
        dimension.*stride = backwards ? -pitch : pitch;
        first += backwards ? (dimension.count - 1) * pitch : 0;
        extent = dimension.count * pitch;
      }
      return first;
    };
    uint32_t source =
        dice.below(areaBytes - slotBytes) + layOut(&sim::Transfer::Dimension::sourceStride);
    uint32_t destination = slot * slotBytes + layOut(&sim::Transfer::Dimension::destinationStride);
    transfer.source = from.base + source;
    transfer.destination = to.base + destination;
    auto [inner, outer] = transfer.outer;
    for (uint32_t j = 0; j < outer.count; ++j)
      for (uint32_t i = 0; i < inner.count; ++i)
        std::copy_n(
            &from.expected[source + i * inner.sourceStride + j * outer.sourceStride],
            transfer.rowBytes,
            &to.expected[destination + i * inner.destinationStride + j * outer.destinationStride]);
    moved += rows * transfer.rowBytes;
    return transfer;
  }

  uint64_t moved = 0;
};

TEST_P(RandomTransfers, MoveExactlyTheirBytes) {
  auto [profile, stallPercent] = GetParam();
  target = llvm::cantFail(loadTarget(profile));
  options.disturbance = {.stallPercent = static_cast<uint32_t>(stallPercent),
                         .extraLatency = static_cast<uint32_t>(4 * stallPercent)};
  Area dramSource = fill(dram + 0x800), dramSink = fill(dram + 0x10800);
  Area spadSource = fill(spad + 0x1000), spadSink = fill(spad + 0x4000);
  Area codeSource = fill(target.code.base + 0x10000);

  // Each round's transfers race with strided vector loads and with direct accesses.
  std::string program = "vsetvli t0, zero, e32, m8, ta, ma\n";
  constexpr int rounds = 12;
  for (int round = 0; round < rounds; ++round) {
    program += text("li a1, {0}\n", dice.oneOf({0, 4, 12, 32}));
    for (uint32_t slot = 0; slot < slots; ++slot) {
      const Area *inbound[] = {&dramSource, &dramSource, &spadSource, &codeSource};
      program += start(draw(*dice.pick(inbound), spadSink, slot));
      program += start(draw(dice.percent(85) ? spadSource : codeSource, dramSink, slot));
      program += "vlse32.v v8, (s0), a1; vlse32.v v8, (s0), a1\n";
    }
    program += "lw a0, (s1); addi a0, a0, 1; sw a0, (s1)\n" + wait(0) + wait(1) + wait(2);
  }
  EXPECT_EQ(counters(program).dmaBytes, moved);
  EXPECT_EQ(word(dram), uint32_t{rounds});
  for (const Area *area : {&dramSource, &dramSink, &spadSource, &spadSink})
    EXPECT_TRUE(bytes(area->base, areaBytes) == area->expected) << std::hex << area->base;
}

INSTANTIATE_TEST_SUITE_P(Disturbed, RandomTransfers,
                         testing::Combine(testing::Values("base", "tiny", "wide"),
                                          testing::Values(0, 20, 70)));

TEST_F(Dma, ATagCountsItsOwnUnfinishedTransfers) {
  std::string count = text("lw a0, {0}(s2)", dma::tagCount + 4 * 63);
  counters(describe({spad + 64, dram, 64}) + start(63) + start(5) + start(63) + count +
           "; sw a0, (s0)\n" + wait(63) + count + "; sw a0, 4(s0)\n" + wait(5));
  EXPECT_EQ(word(spad), 2U);
  EXPECT_EQ(word(spad + 4), 0U);
}

TEST_F(Dma, NoMoreThanTheStatedBurstsAreInFlight) {
  bench().start(load(start({dram, spad, 4, {{{100, 64, 4}}}}) +
                     start({spad + 512, dram + 0x10000, 4, {{{100, 4, 64}}}}) + wait()));
  size_t most = 0;
  for (; !bench().interrupt(); bench().tick())
    most = std::max(most, bench().assertions().burstsInFlight());
  EXPECT_EQ(most, target.dma.burstsInFlight);
}

TEST_F(Dma, ABadDescriptorStopsTheDevice) {
  uint32_t end = spad + target.scratchpad.bytes;
  EXPECT_TRUE(passed(run(start({end - 16, dram, 16}) + wait())));
  for (auto [transfer, address] :
       {std::pair<sim::Transfer, uint32_t>{{end - 16, dram, 17}, end - 16},
        {{dram, dram + 64, 4}, dram + 64},
        {{dram, target.code.base, 4}, target.code.base},
        {{0x100, spad, 4}, 0x100},
        {{dram, spad + 8, 4, {{{3, 4, -8}}}}, spad - 8},
        {{spad, dram, ~0U}, spad}})
    EXPECT_TRUE(
        faulted(run(start(transfer) + wait()), {"bad descriptor", text("{0:x8}", address)}));
  EXPECT_TRUE(faulted(run(describe({dram, spad, 4}) + start(64)), {"bad descriptor"}));
}

TEST_F(Dma, EndingWithATransferInFlightIsAFault) {
  EXPECT_TRUE(faulted(run(start({spad, dram, 4, {}, 7})), {"in flight", "tag 7"}));
}

TEST_F(Dma, ABusErrorStopsTheDeviceWithTheBusDrained) {
  options.disturbance = {.stallPercent = 30, .extraLatency = 50, .faulty = {dram + 0x1000, 64}};
  EXPECT_TRUE(faulted(run(start({dram, spad, 0x4000, {}, 3}) + wait(3)),
                      {"bus error", "0x80001000", "tag 3"}));
  EXPECT_TRUE(faulted(run(start({spad, dram, 0x4000, {}, 4}) + wait(4)),
                      {"bus error", "0x80001000", "tag 4"}));
  for (const char *access : {"lw a1, 4(a0)", "sw a1, 4(a0)", "jr 4(a0)",
                             "vsetivli t0, 2, e32, m1, ta, ma; addi a0, a0, 4; vle32.v v1, (a0)"})
    EXPECT_TRUE(faulted(run(text("li a0, 0x80001000; {0}", access)), {"bus error", "0x80001004"}));
  EXPECT_TRUE(passed(run(start({dram, spad, 0x1000}) + wait())));
}

} // namespace
} // namespace sluice::test
