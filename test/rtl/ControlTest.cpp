// The control port, and the ways in which a run ends.
#include "sim/verilator/ControlRegisters.h"
#include "test/rtl/RtlFixture.h"

namespace sluice::test {
namespace {

struct Control : RtlFixture {
  uint32_t get(uint32_t offset) { return bench().readRegister(offset); }
  uint32_t counter(uint32_t index) { return get(control::counters + 8 * index); }
  void command(uint32_t bits) { bench().writeRegister(control::command, bits); }
  void tick(int cycles) {
    while (cycles--)
      bench().tick();
  }
};

TEST_F(Control, ReportsItsConfiguration) {
  EXPECT_EQ(get(control::identity), control::identityValue);
  EXPECT_EQ(get(control::registerBits), target.vector.registerBits);
  EXPECT_EQ(get(control::datapathBits), target.vector.datapathBits);
  EXPECT_EQ(get(control::codeBytes), target.code.bytes);
  EXPECT_EQ(get(control::scratchpadBytes), target.scratchpad.bytes);
  EXPECT_EQ(get(control::banks), target.scratchpad.banks);
  EXPECT_EQ(get(control::busBytes), target.dram.bytesPerCycle);
  EXPECT_EQ(get(control::tags), target.dma.tags);
}

TEST_F(Control, TheHostReachesSingleBytesOfBothMemories) {
  for (MemoryRegion memory : {target.code, MemoryRegion(target.scratchpad)}) {
    uint32_t end = memory.base + memory.bytes;
    llvm::cantFail(bench().write(end - 8, {1, 2, 3, 4, 5, 6, 7, 8}));
    llvm::cantFail(bench().write(end - 6, {30, 40, 50}));
    EXPECT_EQ(bytes(end - 7, 7), (std::vector<uint8_t>{2, 30, 40, 50, 6, 7, 8}));
    EXPECT_NE(llvm::toString(bench().write(end - 1, {1, 2})).find("not within"), std::string::npos);
  }
}

TEST_F(Control, AnUnmappedAddressGetsAnErrorResponse) {
  get(control::scratchpadWindow + target.scratchpad.bytes - 4);
  EXPECT_EQ(bench().breakdown(), "");
  get(control::scratchpadWindow + target.scratchpad.bytes);
  EXPECT_NE(bench().breakdown().find("refused a read"), std::string::npos);
}

TEST_F(Control, HaltsStepsAndResumes) {
  sim::RunRequest request = load("j 1f; nop; 1: li a0, 1000; 2: addi a0, a0, -1; bnez a0, 2b");
  bench().start(request, /*halted=*/true);
  tick(10);
  EXPECT_EQ(get(control::status), control::Running | control::Halted);
  EXPECT_EQ(get(control::pc), request.entry);
  // Six instructions set up the registers, and the seventh jumps over one.
  for (uint32_t step = 1; step <= 7; ++step) {
    command(control::Step);
    tick(10);
    EXPECT_EQ(counter(control::Instructions), step);
    EXPECT_EQ(get(control::pc), request.entry + 4 * (step + (step == 7)));
  }
  command(control::Resume);
  tick(100);
  command(control::Halt);
  tick(10);
  uint32_t cycles = counter(control::Cycles);
  tick(5000);
  EXPECT_EQ(counter(control::Cycles), cycles);
  EXPECT_FALSE(bench().interrupt());
  command(control::Resume);
  tick(5000);
  EXPECT_TRUE(passed(bench().result()));
  EXPECT_EQ(counter(control::Instructions), 7 + 1 + 2 * 1000 + 1U);
  command(control::Acknowledge);
  EXPECT_FALSE(bench().interrupt());
  EXPECT_EQ(get(control::status), control::Done);
}

TEST_F(Control, TheHostReachesMemoryDuringARun) {
  bench().start(load("sw zero, (s0); 1: lw a0, (s0); beqz a0, 1b; sw a0, 4(s0)"));
  tick(100);
  llvm::cantFail(bench().write(spad, {42}));
  tick(100);
  EXPECT_TRUE(passed(bench().result()));
  EXPECT_EQ(word(spad + 4), 42U);
}

TEST_F(Control, AnAbortAtAnyMomentDrainsTheBusAndLeavesAWorkingDevice) {
  options.disturbance = {.stallPercent = 20, .extraLatency = 20};
  sim::RunRequest request =
      load("lw a0, (s1); sw a0, 4(s1); sw a0, (s0)\n" + start({dram + 64, spad + 64, 512}) +
           start({spad + 1024, dram + 1024, 40, {{{50, 40, 48}}}}) +
           "vsetivli t0, 2, e32, m1, ta, ma; vle32.v v1, (s1); vfdiv.vv v2, v1, v1\n" + wait());
  uint64_t whole = bench().run(request).counters.cycles;
  for (uint64_t delay = 0; delay < whole * 3 / 4; delay += 23) {
    bench().start(request);
    tick(delay);
    command(control::Abort);
    tick(600);
    ASSERT_TRUE(faulted(bench().result(), {"aborted"})) << delay;
    auto mark = static_cast<uint8_t>(delay);
    llvm::cantFail(bench().write(dram + 64, {mark}));
    ASSERT_TRUE(passed(bench().run(request))) << delay;
    ASSERT_EQ(word(spad + 64), mark);
  }
}

TEST_F(Control, TheWatchdogEndsARunAtItsLimit) {
  sim::RunRequest request = load("1: j 1b");
  request.cycleLimit = 777;
  sim::RunResult result = bench().run(request);
  EXPECT_EQ(result.status, Status::TimedOut);
  EXPECT_EQ(result.counters.cycles, 777U);
}

TEST_F(Control, AProgramReportsItsFailureCode) {
  sim::RunResult result = run("sw zero, (s3); li s4, (9 << 1) | 1");
  EXPECT_EQ(result.status, Status::Failed);
  EXPECT_EQ(result.failureCode, 9U);
}

TEST_F(Control, ATrapWithNoHandlerStopsTheDeviceWithItsCause) {
  const std::string vector = "vsetivli t0, 4, e32, m1, ta, ma;";
  for (const auto &[assembly, words] : std::initializer_list<std::pair<std::string, const char *>>{
           {".word 0xffffffff", "illegal instruction 0xffffffff at pc 0x10000018"},
           {vector + "csrwi vstart, 1; vadd.vv v1, v2, v3", "illegal instruction"},
           {"lw a0, 2(s0)", "misaligned load from 0x20000002"},
           {"sh a0, 1(s0)", "misaligned store to 0x20000001"},
           {"lw a0, -4(s0)", "load from unmapped address 0x1ffffffc"},
           {"sb a0, (s2)", "store to unmapped address 0x40000000"},
           {"jr s0", "fetch from unmapped address 0x20000000"},
           {"jr 2(s1)", "misaligned instruction address 0x80000002"},
           {"ecall", "environment call"},
           {"ebreak", "breakpoint"},
           {vector + "vle32.v v1, (s3); nop; nop", "address 0x20020000 at pc 0x1000001c"},
           {vector + "addi a0, s0, 2; vse32.v v1, (a0)", "vector access to misaligned"}})
    EXPECT_TRUE(faulted(run(assembly), {words}));
}

TEST_F(Control, CodeMemoryHoldsDataAndTakesNewInstructions) {
  counters("auipc a0, 0; j 1f; li a1, 7; 1: lw a2, 8(a0); sw a2, 24(a0); fence.i; li a1, 3\n"
           "sw a1, (s0); vsetivli t0, 7, e32, m1, ta, ma; vle32.v v1, (a0); addi a1, s0, 4\n"
           "vse32.v v1, (a1)");
  EXPECT_EQ(word(spad), 7U);
  EXPECT_EQ(bytes(spad + 4, 28), bytes(target.code.base + 24, 28));
}

TEST_F(Control, AProgramRunsFromDram) {
  sim::RunRequest request = load("li a0, 3; 1: sw a0, 256(s1); addi a0, a0, -1; bnez a0, 1b");
  llvm::cantFail(bench().write(dram, bytes(request.entry, 128)));
  request.entry = dram;
  sim::RunResult result = bench().run(request);
  EXPECT_TRUE(passed(result));
  EXPECT_EQ(word(dram + 256), 1U);
  EXPECT_EQ(result.counters.directAccesses, result.counters.instructions + 3);
}

TEST_F(Control, CountersCountWhatTheyName) {
  sim::Counters count = counters(
      "vsetivli t0, 24, e32, m2, ta, ma; vadd.vv v2, v4, v6; li a1, 128; vlse32.v v8, (s0), a1\n" +
      start({dram + 8, spad + 0x1000, 160}) + wait());
  EXPECT_EQ(count.vectorArithmeticCycles, 3U);
  EXPECT_EQ(count.vectorMemoryCycles, 24U);
  EXPECT_EQ(count.bankConflicts, 21U);
  EXPECT_EQ(count.dmaBytes, 160U);
  EXPECT_EQ(count.busCycles, 11U);
  EXPECT_EQ(count.directAccesses, 0U);
  EXPECT_EQ(count.instructions + count.tagStallCycles + 1, count.cycles);
}

} // namespace
} // namespace sluice::test
