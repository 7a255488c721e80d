// What QEMU's user mode cannot judge: machine mode, the DMA engine and the ways a run ends.
#include "sim/iss/Hart.h"
#include "test/iss/ProgramFixture.h"

#include <numeric>
#include <set>

namespace sluice::test {
namespace {

using namespace random::field;
using Hart = ProgramFixture;

TEST_F(Hart, ATrapSetsItsRegistersAndReturns) {
  code.emit("jal", offsetJ(4 * 9));
  uint32_t handler = code.here();
  for (auto [slot, number] :
       llvm::enumerate(std::array{iss::csr::mcause, iss::csr::mtval, iss::csr::mepc})) {
    code.immediate("csrrs", 5, 0, number);
    code.store("sw", 5, 1, 4 * slot);
  }
  code.immediate("csrrw", 0, 6, iss::csr::mepc);
  code.emit("mret", 0);
  code.constant(5, handler);
  code.immediate("csrrw", 0, 5, iss::csr::mtvec);
  code.constant(1, buffer);
  code.constant(6, code.here() + 12);
  uint32_t culprit = code.here();
  code.immediate("lw", 2, 1, 2);
  ASSERT_TRUE(passed(run()));
  EXPECT_EQ(word(buffer), 4U);
  EXPECT_EQ(word(buffer + 4), buffer + 2);
  EXPECT_EQ(word(buffer + 8), culprit);
}

TEST_F(Hart, ATrapWithoutAHandlerStops) {
  loadWord(0x3000'0000);
  EXPECT_TRUE(faulted(run(), {"load from the unmapped address 0x30000000", "pc 0x10000004"}));
}

TEST_F(Hart, AVectorAccessPastTheScratchpadStops) {
  vectorAccess(true, target.scratchpad.base + target.scratchpad.bytes - 3, 4);
  EXPECT_TRUE(faulted(run(), {"vector store to the unmapped address 0x20020000"}));
}

TEST_F(Hart, AFailureGivesItsCode) {
  code.storeConstant(tohost, 21 << 1 | 1);
  sim::RunResult result = run();
  EXPECT_EQ(result.status, Status::Failed);
  EXPECT_EQ(result.failureCode, 21U);
  EXPECT_EQ(result.counters.instructions, 3U);
}

TEST_F(Hart, AnEndlessLoopTimesOut) {
  code.emit("jal", 0);
  EXPECT_EQ(run().status, Status::TimedOut);
}

TEST_F(Hart, AnEndlessTransferTimesOut) {
  start({array, buffer, 1, {{{~0U, 0, 0}, {~0U, 0, 0}}}});
  EXPECT_EQ(run().status, Status::TimedOut);
}

TEST_F(Hart, ARowOutsideMemoryIsABadDescriptor) {
  start({array, buffer, 4, {{{2, 4, -0x101}}}});
  EXPECT_TRUE(faulted(run(), {"bad DMA descriptor", "destination"}));
}

TEST_F(Hart, ATransferFollowsSignedStrides) {
  start({array + 8, buffer, 2, {{{2, -4, 2}, {2, 16, 4}}}});
  wait();
  load();
  std::array<uint8_t, 32> bytes{};
  std::iota(bytes.begin(), bytes.end(), 0);
  cantFail(device->write(array, bytes));
  EXPECT_EQ(run().counters.dmaBytes, 8U);
  EXPECT_EQ(word(buffer), 0x0504'0908U);
  EXPECT_EQ(word(buffer + 4), 0x1514'1918U);
}

TEST_F(Hart, SeedsMakeTransfersLateAndUnordered) {
  options.sanitizer.enabled = false;
  for (uint32_t value : {1, 2})
    code.storeConstant(array + 4 * value, value);
  start({array + 4, buffer, 4});
  start({array + 8, buffer, 4});
  loadWord(buffer);
  code.store("sw", 2, 1, 4);
  wait();
  link();
  std::set<uint32_t> beforeWait, afterWait;
  for (uint64_t seed = 0; seed < 32; ++seed) {
    options.transferSeed = seed;
    device = cantFail(sim::createDevice(target, options));
    cantFail(program->loadInto(*device, target));
    ASSERT_TRUE(passed(run()));
    beforeWait.insert(word(buffer + 4));
    afterWait.insert(word(buffer));
  }
  EXPECT_TRUE(beforeWait.contains(0));
  EXPECT_EQ(afterWait, (std::set<uint32_t>{1, 2}));
}

TEST_F(Hart, ATraceThatCannotBeWrittenFailsTheRun) {
  options.tracePath = "/dev/full";
  EXPECT_TRUE(faulted(run(), {"cannot write the trace"}));
}

} // namespace
} // namespace sluice::test
