// The contract's figures. Each is held exactly, so a faster device fails as a slower one does.
#include "target/DmaRegisters.h"
#include "test/rtl/RtlFixture.h"

namespace sluice::test {
namespace {

struct Timing : RtlFixture {
  static std::string length(int elements, const char *type = "e32, m4") {
    return text("li t0, {0}; vsetvli t0, t0, {1}, ta, ma\n", elements, type);
  }
  /// The cycles that the core spends on `body`, whatever it leaves running.
  int64_t issueCycles(const std::string &setUp, const std::string &body,
                      const std::string &ending = "") {
    counters(text("{0}\ncsrr s5, mcycle\n{1}\ncsrr s6, mcycle; sub s6, s6, s5; sw s6, -4(s3)\n{2}",
                  setUp, body, ending));
    return word(spad + target.scratchpad.bytes - 8) - 1;
  }
  /// Keeps the arithmetic pipe, and whatever needs v8, waiting for 128 cycles.
  const std::string slowProducer =
      length(32) + "vfdiv.vv v8, v0, v4\n.rept 3\nvfdiv.vv v8, v8, v4\n.endr\n";
};

TEST_F(Timing, ScalarCore) {
  EXPECT_EQ(steady("", "add a0, a0, a1"), 1);
  EXPECT_EQ(steady("", "lw a0, (s0); add a1, a2, a2"), 2);
  EXPECT_EQ(steady("", "lw a0, (s0); add a1, a0, a0"), 3);
  EXPECT_EQ(steady("", "lw a0, (s0); nop; add a1, a0, a0"), 3);
  EXPECT_EQ(steady("", "beq a0, a0, 1f; 1:"), 2);
  EXPECT_EQ(steady("", "bne a0, a0, 1f; 1:"), 1);
  EXPECT_EQ(steady("", "sw a0, (s2)"), 1);
  EXPECT_EQ(steady("auipc a2, 0", "lw a0, (a2); add a1, a0, a0"), 3);
}

TEST_F(Timing, ScalarMultiplyAndDivide) {
  EXPECT_EQ(steady("", "mul a0, a0, a1"), 1);
  EXPECT_EQ(steady("", "div a0, a0, a1"), 9);
  EXPECT_EQ(steady("", "fdiv.s f0, f0, f1"), 11);
}

TEST_F(Timing, ScalarFloat) {
  for (const char *form :
       {"fadd.s f{0}, f{0}, f9;", "fmul.s f{0}, f{0}, f9;", "fmadd.s f{0}, f8, f9, f{0};"}) {
    EXPECT_EQ(steady("", text(form, 0)), 4) << form;
    EXPECT_EQ(steady("", text(form, 0) + text(form, 1) + text(form, 2) + text(form, 3)), 4) << form;
  }
}

TEST_F(Timing, AnInstructionTakesTheBeatsThatItsLengthNeeds) {
  for (auto [elements, beats] : {std::pair{1, 1}, {8, 1}, {9, 2}, {24, 3}, {32, 4}, {128, 16}}) {
    EXPECT_EQ(steady(length(elements, "e32, m8"), "vadd.vv v8, v8, v16"), beats);
    EXPECT_EQ(steady(length(elements, "e32, m8"), "vfadd.vv v8, v0, v16"), beats);
    EXPECT_EQ(steady(length(elements, "e32, m8"), "vle32.v v8, (s0)"), beats);
    EXPECT_EQ(steady(length(elements, "e32, m8"), "vse32.v v8, (s0)"), beats);
  }
  EXPECT_EQ(steady(length(64, "e16, m2"), "vmul.vv v8, v0, v4"), 4);
  EXPECT_EQ(steady(length(64, "e8, m2"), "vsadd.vv v8, v0, v4"), 2);
}

TEST_F(Timing, WideningAndNarrowingRunAtTheWiderWidth) {
  EXPECT_EQ(steady(length(64, "e16, m2"), "vwmacc.vx v8, a0, v4"), 8);
  EXPECT_EQ(steady(length(64, "e16, m2"), "vnclip.wi v4, v8, 3"), 8);
  EXPECT_EQ(steady(length(64, "e32, m4"), "vsext.vf4 v8, v4"), 8);
}

TEST_F(Timing, VectorFloatLatency) {
  for (auto [elements, cycles] : {std::pair{8, 4}, {24, 4}, {32, 4}, {40, 5}})
    EXPECT_EQ(steady(length(elements), "vfmacc.vf v8, f0, v4"), cycles);
}

TEST_F(Timing, PermutesAndReductions) {
  for (const char *fullRate :
       {"vslideup.vi v8, v4, 3", "vslidedown.vi v8, v4, 3", "vslide1up.vx v8, v4, a0",
        "vslide1down.vx v8, v8, a0", "vmv.v.v v8, v4", "vmv4r.v v8, v4"})
    EXPECT_EQ(steady(length(64), fullRate), 8) << fullRate;
  EXPECT_EQ(steady(length(64), "vrgather.vv v8, v0, v4"), 8);
  EXPECT_EQ(steady(length(64, "e8, m1"), "vrgather.vv v8, v0, v4"), 8);
  EXPECT_EQ(steady(length(10), "vcompress.vm v8, v4, v0"), 10);
  EXPECT_EQ(steady(length(64), "vfredusum.vs v8, v4, v8"), 8 + 12);
  EXPECT_EQ(steady(length(64, "e8, m1"), "vredmax.vs v8, v4, v8"), 2 + 12);
  EXPECT_EQ(steady(length(10), "vfredosum.vs v8, v4, v8"), 4 * 10);
  for (const char *slow : {"vfdiv.vv v8, v0, v4", "vfsqrt.v v8, v4", "vdiv.vv v8, v0, v4"})
    EXPECT_EQ(steady(length(32), slow), 4 * 8) << slow;
}

TEST_F(Timing, UnitStrideMovesARowACycleAtAnyAlignment) {
  EXPECT_EQ(steady(length(64) + "addi a0, s0, 20", "vle32.v v8, (a0)"), 8);
  EXPECT_EQ(steady(length(256, "e8, m4") + "addi a0, s0, 3", "vle8.v v8, (a0)"), 8);
  EXPECT_EQ(steady(length(256, "e8, m4") + "addi a0, s0, 3", "vse8.v v8, (a0)"), 8);
  for (int fields = 2; fields <= 8; ++fields)
    for (const char *form : {"vlseg{0}e8.v v8, (a0)", "vsseg{0}e8.v v8, (a0)"})
      EXPECT_EQ(steady(length(48, "e8, m1") + "addi a0, s0, 1", text(form, fields)),
                (48 * fields + 31) / 32);
}

TEST_F(Timing, StridedAndIndexedAccessesGoByBank) {
  for (auto [stride, cycles] :
       {std::pair{12, 4}, {132, 4}, {-4, 4}, {0, 4}, {16, 4}, {32, 8}, {64, 16}, {128, 32}}) {
    std::string setUp = length(32) + text("addi a0, s0, 1024; li a1, {0}\n", stride);
    EXPECT_EQ(steady(setUp, "vlse32.v v8, (a0), a1"), cycles) << stride;
    EXPECT_EQ(steady(setUp, "vsse32.v v8, (a0), a1"), cycles) << stride;
    EXPECT_EQ(steady(setUp + "vid.v v4; vmul.vx v4, v4, a1", "vluxei32.v v8, (a0), v4"), cycles);
  }
  EXPECT_EQ(steady(length(64, "e8, m1") + "li a1, 1", "vlse8.v v8, (s0), a1"), 8);
  EXPECT_EQ(steady(length(16, "e32, m1") + "li a1, 12", "vssseg2e32.v v8, (s0), a1"), 2 * 2);
  EXPECT_EQ(steady(length(16, "e32, m1") + "li a1, 4", "vssseg2e32.v v8, (s0), a1"), 2 * 16);
}

TEST_F(Timing, ThePipesOverlapBeatByBeat) {
  // Read after write and write after read, through one register group.
  EXPECT_EQ(steady(length(32), "vle32.v v4, (s0); vfmacc.vf v8, f0, v4"), 4);
  EXPECT_EQ(steady(length(16), "vle32.v v4, (s0); vadd.vv v8, v8, v4"), 2);
  EXPECT_EQ(steady(length(64), "vfadd.vv v8, v0, v4; vse32.v v8, (s0)"), 8);
  // Write after write.
  EXPECT_EQ(steady(length(64), "vle32.v v8, (s0); vadd.vv v8, v0, v4"), 8);
  // A consumer starts on its producer's first beat, so a longer vector costs its beats only once.
  std::string chain = "vle32.v v8, (s0); vfadd.vv v16, v8, v8";
  EXPECT_EQ(cycles(length(128, "e32, m8") + chain) - cycles(length(8, "e32, m8") + chain), 15);
}

TEST_F(Timing, ARegisterTileKeepsTheArithmeticPipeFull) {
  std::string body = "vle32.v v0, (s0)\n";
  for (int row = 1; row <= 6; ++row)
    body += text("flw f{0}, {1}(s0); vfmacc.vf v{2}, f{0}, v0\n", row, 132 * row, 4 * row);
  EXPECT_EQ(steady(length(32), body), 6 * 4);
}

TEST_F(Timing, EitherPipePassesTheOther) {
  std::string loads = ".rept 4\nvle32.v v16, (s0)\n.endr\n";
  EXPECT_EQ(cycles(slowProducer + loads), cycles(slowProducer));
  std::string slowLoads = length(32) + "li a1, 128\n.rept 4\nvlse32.v v8, (s0), a1\n.endr\n";
  EXPECT_EQ(cycles(slowLoads + ".rept 4\nvfadd.vv v16, v0, v4\n.endr"), cycles(slowLoads));
}

TEST_F(Timing, TheQueueHoldsEightBehindTheOneExecuting) {
  auto adds = [&](int count) {
    return issueCycles(length(32) + "vfredosum.vs v8, v4, v8",
                       text(".rept {0}\nvadd.vv v16, v0, v4\n.endr", count));
  };
  EXPECT_EQ(adds(8), 8);
  EXPECT_GT(adds(9), 100);
}

TEST_F(Timing, OnlyReadingFlagsDrainsTheQueue) {
  for (const char *quick :
       {"vsetvli t0, zero, e8, m1, ta, ma", "csrwi vxrm, 2", "fsrmi 0", "fence"})
    EXPECT_EQ(issueCycles(slowProducer, quick), 1) << quick;
  for (const char *draining : {"frflags a0", "csrr a0, vxsat"})
    EXPECT_GT(issueCycles(slowProducer, draining), 120) << draining;
}

TEST_F(Timing, AScalarAccessWaitsOnlyForWhatItMayOverlap) {
  std::string store = slowProducer + "vse32.v v8, (s0)";
  std::string load = slowProducer + "vle32.v v8, (s0)";
  EXPECT_EQ(issueCycles(store, "lb a0, 128(s0)"), 1);
  EXPECT_GT(issueCycles(store, "lb a0, 127(s0)"), 120);
  EXPECT_GT(issueCycles(store, "fence"), 120);
  EXPECT_EQ(issueCycles(load, "lw a0, 124(s0)"), 1);
  EXPECT_EQ(issueCycles(load, "sw a0, 128(s0)"), 1);
  EXPECT_GT(issueCycles(load, "sw a0, 124(s0)"), 120);
}

TEST_F(Timing, TheVectorUnitWinsABankButCannotStarveTheCore) {
  std::string hog = length(128, "e32, m8") + "vlse32.v v8, (s0), zero; nop; nop";
  EXPECT_EQ(issueCycles(hog, "lw a0, 4(s0)"), 1);
  EXPECT_EQ(issueCycles(hog, "lw a0, 128(s0)"), 5);
}

TEST_F(Timing, DirectAccessesPayTheFullLatencyOneAtATime) {
  const uint32_t each = target.dram.latency + 3;
  EXPECT_EQ(steady("", "lw zero, (s1)"), each);
  EXPECT_EQ(steady("", "sw a0, (s1)"), each + 1);
  EXPECT_EQ(steady(length(4), "vle32.v v8, (s1)"), 4 * each);
  EXPECT_EQ(steady(text("li a0, {0}; sw a0, (s1)", random::assemble("ret")[0]), "jalr s1"),
            2 + each + 1);
  EXPECT_EQ(counters(length(4) + "lw a0, (s1); vse32.v v8, (s1)").directAccesses, 5U);
}

TEST_F(Timing, ATransferTakesTheLatencyAndABeatACycle) {
  auto transfer = [&](uint32_t from, uint32_t to, uint32_t beats) {
    return issueCycles(describe({from, to, 16 * beats}), start() + wait());
  };
  for (uint32_t beats : {1, 1000}) {
    EXPECT_EQ(transfer(dram, spad, beats), target.dram.latency + 7 + beats);
    EXPECT_EQ(transfer(spad, dram, beats), target.dram.latency + 9 + beats);
    EXPECT_EQ(transfer(spad, spad + 0x8040, beats), 9 + beats);
  }
}

TEST_F(Timing, TransfersStreamAcrossRowsAndDescriptors) {
  sim::Transfer in{dram, spad + 3, 64, {{{8, 256, 69}}}};
  sim::Transfer out{spad + 0x4001, dram + 0x10000, 64, {{{8, 69, 256}}}};
  EXPECT_EQ(steady(describe(in), start(), wait()), 32);
  EXPECT_EQ(steady(describe(out), start(), wait()), 32);
  in.rowBytes = out.rowBytes = 256;
  in.outer[0].destinationStride = out.outer[0].sourceStride = 261;
  EXPECT_EQ(steady("", start(in) + start(out), wait()), 2 * 128);
}

TEST_F(Timing, ShortRowsAreLimitedByTheBurstsInFlight) {
  for (uint32_t rowBytes : {16, 48}) {
    double perRound = steady(describe({dram, spad, rowBytes, {{{32, 64, 64}}}}), start(), wait());
    EXPECT_EQ(perRound, target.dram.latency + 2 + rowBytes / 16);
  }
}

TEST_F(Timing, AStartStallsOnlyWhileTheQueueIsFull) {
  // The first descriptor has too many rows to leave the queue.
  auto starts = [&](int count) {
    return issueCycles(describe({dram, spad, 16, {{{40, 16, 16}}}}),
                       text(".rept {0}\nsw zero, {1}(s2)\n.endr", count, dma::start2d), wait());
  };
  EXPECT_EQ(starts(16), 16);
  EXPECT_GT(starts(17), target.dram.latency);
  EXPECT_EQ(issueCycles(describe({dram, spad, 0}), start() + wait()), 3);
}

TEST_F(Timing, TransfersKeepTheirRateBesideTheVectorUnit) {
  constexpr int beats = 4000;
  for (sim::Transfer transfer : {sim::Transfer{dram, spad + 0x4005, 16 * beats},
                                 sim::Transfer{spad + 0x4005, dram, 16 * beats}}) {
    int64_t alone = cycles(start(transfer) + wait());
    sim::Counters shared = counters(
        length(128, "e32, m8") + start(transfer) +
        text("li a0, {0}; 1: vle32.v v8, (s0); addi a0, a0, -1; bnez a0, 1b\n", beats / 16) +
        wait());
    EXPECT_GT(shared.bankConflicts, beats / 10U);
    EXPECT_LE(shared.cycles, alone + beats / 100);
    EXPECT_LE(shared.vectorMemoryCycles, beats + beats / 100U);
  }
}

struct ProfileTiming : Timing, testing::WithParamInterface<const char *> {};

TEST_P(ProfileTiming, RatesFollowTheDescription) {
  target = llvm::cantFail(loadTarget(GetParam()));
  double beats = 32.0 * 32 / target.vector.datapathBits;
  EXPECT_EQ(steady(length(32, "e32, m8"), "vfadd.vv v8, v0, v16"), beats);
  EXPECT_EQ(steady(length(32, "e32, m8") + "addi a0, s0, 4", "vle32.v v8, (a0)"), beats);
  EXPECT_EQ(steady(length(32, "e32, m8"), "vfredusum.vs v8, v0, v8"), beats + 12);
  EXPECT_EQ(steady(describe({dram, spad, 1024}), start(), wait()),
            1024 / target.dram.bytesPerCycle);
}

INSTANTIATE_TEST_SUITE_P(Profiles, ProfileTiming, testing::Values("tiny", "wide"));

} // namespace
} // namespace sluice::test
