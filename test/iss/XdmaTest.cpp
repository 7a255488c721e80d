// The words are put together here from the specification's tables, not from target/Xdma.h.
#include "test/iss/ProgramFixture.h"

namespace sluice::test {
namespace {

using namespace random::field;

constexpr uint32_t dmsrc = 0x0000'002b, dmdst = 0x0200'002b, dmcpyi = 0x0400'002b,
                   dmcpy = 0x0600'002b, dmstati = 0x0800'002b, dmstat = 0x0a00'002b,
                   dmstr = 0x0c00'002b, dmrep = 0x0e00'002b;

struct Xdma : ProgramFixture {
  Xdma() { target.dma.binding = Target::Dma::Binding::Xdma; }

  void withOperands(uint32_t word, uint32_t first, uint32_t second = 0) {
    code.constant(1, first);
    code.constant(2, second);
    code.emit(word | rs1(1) | rs2(second ? 2 : 0));
  }
  /// Leaves the transfer's number in register `id`.
  void copy(uint32_t id, uint32_t from, uint32_t to, uint32_t bytes) {
    withOperands(dmsrc, from);
    withOperands(dmdst, to);
    withOperands(dmcpyi | rd(id), bytes);
  }
  void await(uint32_t id) {
    code.emit(dmstati | rd(5));
    code.emit("bltu", rs1(5) | rs2(id) | offsetB(-4));
  }
  void awaitAll() {
    code.emit(dmstati | rd(5) | rs2(2));
    code.emit("bne", rs1(5) | offsetB(-4));
  }
};

TEST_F(Xdma, CopiesRowsWithSignedStrides) {
  for (uint32_t row = 0; row < 3; ++row)
    code.storeConstant(array + 16 * row, 10 + row);
  withOperands(dmsrc, array);
  withOperands(dmdst, buffer + 8);
  withOperands(dmstr, 16, -4);
  withOperands(dmrep, 3);
  withOperands(dmcpy | rd(10), 4, 2);
  awaitAll();
  ASSERT_TRUE(passed(run()));
  EXPECT_EQ(std::tuple(word(buffer), word(buffer + 4), word(buffer + 8)), std::tuple(12, 11, 10));
}

TEST_F(Xdma, StatusFollowsTheQueue) {
  target.dma.queueDepth = 2;
  copy(10, array, buffer + 64, 4);
  copy(11, array, buffer + 68, 4);
  code.constant(3, buffer);
  for (uint32_t status = 0; status < 4; ++status) {
    code.constant(4, status);
    code.emit(dmstat | rd(5) | rs2(4));
    code.emit("sub", rd(5) | rs1(5) | rs2(status < 2 ? 10 : 0));
    code.store("sw", 5, 3, 4 * status);
  }
  awaitAll();
  ASSERT_TRUE(passed(run()));
  EXPECT_EQ(std::tuple(word(buffer), word(buffer + 4), word(buffer + 8), word(buffer + 12)),
            std::tuple(~0U, 2, 1, 1));
}

TEST_F(Xdma, AWaitFreesEarlierTransfersAndNoLaterOne) {
  copy(10, array, buffer, 4);
  copy(11, array, buffer + 4, 4);
  copy(12, array, buffer + 8, 4);
  await(11);
  await(10);
  for (uint32_t offset : {0, 4, 8})
    loadWord(buffer + offset);
  EXPECT_TRUE(faulted(run(), {"in flight at 0x20000108", "`dmcpyi x12, x1, 0`"}));
}

TEST_F(Xdma, LateDataIsThereAfterTheWaitAlone) {
  options.transferSeed = 1;
  options.sanitizer.enabled = false;
  code.storeConstant(array, 7);
  copy(10, array, buffer, 4);
  loadWord(buffer);
  code.store("sw", 2, 1, 4);
  await(10);
  ASSERT_TRUE(passed(run()));
  EXPECT_EQ(std::pair(word(buffer), word(buffer + 4)), std::pair(7U, 0U));
}

TEST_F(Xdma, VectorStoresNeedAFence) {
  vectorAccess(true, buffer, 4);
  copy(10, buffer, array, 4);
  EXPECT_TRUE(faulted(run(), {"missing `fence"}));
}

TEST_F(Xdma, EndingInFlightStopsTheDevice) {
  options.sanitizer.enabled = false;
  copy(10, array, buffer, 4);
  EXPECT_TRUE(faulted(run(), {"ended with a transfer in flight"}));
}

TEST_F(Xdma, AnEmptyTransferIsAMistake) {
  copy(10, array, buffer, 0);
  EXPECT_TRUE(faulted(run(), {"bad DMA descriptor", "zero"}));
}

TEST_F(Xdma, AddressesHave32Bits) {
  withOperands(dmsrc, array, 1);
  withOperands(dmdst, buffer);
  withOperands(dmcpyi, 4);
  EXPECT_TRUE(faulted(run(), {"more than 32 bits"}));
}

TEST_F(Xdma, HasNoRegisters) {
  start({array, buffer, 4});
  EXPECT_TRUE(faulted(run(), {"unmapped"}));
}

TEST_F(Xdma, IsIllegalUnderAnotherBinding) {
  target.dma.binding = Target::Dma::Binding::Registers;
  withOperands(dmsrc, array);
  EXPECT_TRUE(faulted(run(), {"illegal instruction", "dmsrc"}));
}

TEST_F(Xdma, UnusedFieldsAreReserved) {
  code.emit(dmrep | rs2(1));
  EXPECT_TRUE(faulted(run(), {"illegal instruction", ".word"}));
}

} // namespace
} // namespace sluice::test
