// The simulator holds a program to what the target description promises.
#include "test/iss/ProgramFixture.h"

namespace sluice::test {
namespace {

struct Description : ProgramFixture {
  Description() {
    target.dma.maxRowBytes = 8;
    target.dma.maxCount = 3;
    target.dma.maxStride = 16;
    target.dma.alignment = 4;
  }
  sim::RunResult send(const sim::Transfer &transfer) {
    code = random::Assembler(target.code.base);
    device.reset();
    start(transfer);
    wait();
    return run();
  }
};

TEST_F(Description, EachLimitOfTheEngineHoldsToTheByte) {
  EXPECT_TRUE(passed(send({array, buffer, 8, {{{3, -16, 16}}}})));
  EXPECT_TRUE(faulted(send({array, buffer, 12}), {"max_row_bytes"}));
  EXPECT_TRUE(faulted(send({array, buffer, 4, {{{4, 4, 4}}}}), {"max_count"}));
  EXPECT_TRUE(faulted(send({array, buffer, 4, {{{2, -20, 4}}}}), {"max_stride"}));
  EXPECT_TRUE(faulted(send({array + 2, buffer, 4}), {"alignment"}));
  EXPECT_TRUE(faulted(send({array, buffer, 4, {{{2, 4, 6}}}}), {"alignment"}));
}

TEST_F(Description, ACoreWithoutVectors) {
  target.vector.hasIntegers = target.vector.hasFloats = false;
  vectorAccess(true, buffer, 4);
  EXPECT_TRUE(faulted(run(), {"an instruction that is not in", "vsetivli"}));
}

TEST_F(Description, ACoreWithoutVectorFloats) {
  target.vector.hasFloats = false;
  vectorAccess(true, buffer, 4);
  code.emit(iss::opcode::vector | random::field::unmasked | random::field::funct3(1));
  EXPECT_TRUE(faulted(run(), {"an instruction that is not in", "vfadd.vv"}));
}

} // namespace
} // namespace sluice::test
