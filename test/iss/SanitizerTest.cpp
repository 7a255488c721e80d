#include "target/DmaRegisters.h"
#include "test/iss/ProgramFixture.h"

namespace sluice::test {
namespace {

using Sanitizer = ProgramFixture;

TEST_F(Sanitizer, LoadFromABufferBeingFilled) {
  start({array, buffer, 64, {}, 3});
  loadWord(buffer + 60);
  EXPECT_TRUE(faulted(run(), {"load from a buffer in flight at 0x2000013c", "tag 3", "`lw sp"}));
}

TEST_F(Sanitizer, WaitingForAnotherTagFreesNothing) {
  start({array, buffer, 64, {}, 3});
  wait(4);
  vectorAccess(false, buffer, 4);
  EXPECT_TRUE(faulted(run(), {"in flight", "vle8.v"}));
}

TEST_F(Sanitizer, PollingZeroFreesTheBuffer) {
  start({array, buffer, 64, {}, 3});
  loadWord(target.dma.base + dma::tagCount + 4 * 3);
  loadWord(buffer);
  EXPECT_TRUE(passed(run()));
}

TEST_F(Sanitizer, ABufferBeingSentMayBeReadButNotWritten) {
  code.storeConstant(buffer, 7);
  start({buffer, array, 4});
  loadWord(buffer);
  code.storeConstant(buffer, 8);
  EXPECT_TRUE(faulted(run(), {"store to a buffer in flight", "reads it"}));
}

TEST_F(Sanitizer, GapsBetweenRowsAreFree) {
  start({array, buffer, 8, {{{4, 8, 16}}}});
  start({array, buffer + 8, 4, {{{4, 8, 16}}}});
  code.storeConstant(buffer + 12, 1);
  wait();
  EXPECT_TRUE(passed(run()));
}

TEST_F(Sanitizer, TransfersThatShareOneByte) {
  start({array, buffer, 65});
  start({array, buffer + 64, 64});
  EXPECT_TRUE(faulted(run(), {"overlapping transfers", "writes 0x20000140"}));
}

TEST_F(Sanitizer, ReadingDramThatIsBeingWritten) {
  start({buffer, array, 64});
  start({array + 63, buffer + 64, 8});
  EXPECT_TRUE(faulted(run(), {"overlapping transfers", "reads 0x8000103f"}));
}

TEST_F(Sanitizer, ATransferThatOverlapsItself) {
  start({array, buffer, 8, {{{2, 8, 7}}}});
  EXPECT_TRUE(faulted(run(), {"its own rows"}));
}

TEST_F(Sanitizer, AVectorLoadOneBytePastWhatWasWritten) {
  start({array, buffer, 15});
  wait();
  vectorAccess(false, buffer, 15);
  vectorAccess(false, buffer, 16);
  EXPECT_TRUE(faulted(run(), {"0x2000010f", "nothing wrote"}));
}

TEST_F(Sanitizer, CopiesOfUnwrittenBytesAreFineUntilRead) {
  start({buffer, array, 64});
  wait();
  start({array, buffer + 64, 64});
  wait();
  loadWord(buffer + 64);
  EXPECT_TRUE(faulted(run(), {"load from 0x20000140", "nothing wrote"}));
}

TEST_F(Sanitizer, PaddingAndWholeRegistersMayBeUnwritten) {
  code.constant(1, buffer);
  code.store("sb", 0, 1);
  loadWord(buffer);
  code.wholeRegisters(false, 8, 2, 1);
  EXPECT_TRUE(passed(run()));
}

TEST_F(Sanitizer, NoiseFromTheHostInitialisesNothing) {
  options.sanitizer.initialisedScratchpad = {{buffer, 4}};
  loadWord(buffer);
  loadWord(buffer + 4);
  load();
  cantFail(device->write(buffer, std::vector<uint8_t>(64, 0x55)));
  EXPECT_TRUE(faulted(run(), {"load from 0x20000104"}));
}

TEST_F(Sanitizer, ARowPastTheEndOfAnArray) {
  options.sanitizer.dramRanges = {{{array, 63}, "argument 0"}};
  start({array, buffer, 16, {{{4, 16, 16}}}});
  EXPECT_TRUE(faulted(run(), {"outside the program's arrays", "offset 48 of argument 0"}));
}

TEST_F(Sanitizer, AStoreToAReadOnlyArray) {
  options.sanitizer.dramRanges = {{{array, 64}, "weights", false}};
  loadWord(array + 60);
  code.storeConstant(array, 0);
  EXPECT_TRUE(faulted(run(), {"weights, which is read-only"}));
}

TEST_F(Sanitizer, SendingAVectorStoreNeedsAFence) {
  vectorAccess(true, buffer, 16);
  code.emit("fence", random::field::immediateI(0x33)); // fence rw, rw does not order I/O.
  start({buffer + 15, array, 1});
  EXPECT_TRUE(faulted(run(), {"missing `fence iorw, iorw`", "vse8.v"}));
}

TEST_F(Sanitizer, RefillingAfterAVectorLoadNeedsAFence) {
  vectorAccess(true, buffer, 16);
  code.fence();
  vectorAccess(false, buffer, 16);
  start({array, buffer, 16});
  EXPECT_TRUE(faulted(run(), {"missing `fence iorw, iorw`", "vle8.v"}));
}

TEST_F(Sanitizer, UnrelatedVectorAccessesNeedNoFence) {
  vectorAccess(true, buffer, 16);
  code.fence();
  vectorAccess(false, buffer, 16);
  start({buffer, array, 16});
  start({array + 16, buffer + 16, 16});
  wait();
  EXPECT_TRUE(passed(run()));
}

TEST_F(Sanitizer, EndingWithoutWaitingIsAFaultOfThatRunOnly) {
  start({array, buffer, 0, {}, 1});
  start({array, buffer, 4, {}, 2});
  EXPECT_TRUE(faulted(run(), {"ended with a transfer in flight", "tag 2"}));
  EXPECT_TRUE(faulted(run(), {"ended with a transfer in flight", "tag 2"}));
}

} // namespace
} // namespace sluice::test
