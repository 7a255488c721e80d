// The float unit against LLVM's APFloat. QEMU judges underflow, NaNs and the other operations.
#include "sim/iss/Float.h"
#include "sim/random/Values.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

namespace sluice::iss {
namespace {

using llvm::APFloat;
using Mode = llvm::RoundingMode;

APFloat number(uint32_t bits) { return APFloat(std::bit_cast<float>(bits)); }

TEST(Float, AgreesWithApFloatInEveryRoundingMode) {
  constexpr Mode modes[] = {Mode::NearestTiesToEven, Mode::TowardZero, Mode::TowardNegative,
                            Mode::TowardPositive, Mode::NearestTiesToAway};
  random::Dice dice(1);
  for (int round = 0; round < 1'000'000; ++round) {
    uint32_t a = dice.floating(), b = dice.floating(), c = dice.floating(), ours = 0;
    FloatUnit unit{Rounding(round % 5)};
    Mode mode = modes[round % 5];
    APFloat theirs = number(a);
    APFloat::opStatus status{};
    switch (round % 4) {
    case 0:
      ours = unit.add(a, b), status = theirs.add(number(b), mode);
      break;
    case 1:
      ours = unit.multiply(a, b), status = theirs.multiply(number(b), mode);
      break;
    case 2:
      ours = unit.divide(a, b), status = theirs.divide(number(b), mode);
      break;
    default:
      ours = unit.multiplyAdd(a, b, c);
      status = theirs.fusedMultiplyAdd(number(b), number(c), mode);
    }
    ASSERT_EQ(ours, theirs.isNaN() ? 0x7fc0'0000 : theirs.bitcastToAPInt().getZExtValue())
        << "round " << round << std::hex << ": " << a << " " << b << " " << c;
    ASSERT_EQ(bool(unit.flags & FloatUnit::Inexact), bool(status & APFloat::opInexact)) << round;
  }
}

TEST(Float, AFusedSumRoundsOnce) {
  // (1 + 2^-12)^2 is a tie in binary32, and binary64 loses the addend that breaks it.
  EXPECT_EQ(FloatUnit().multiplyAdd(0x3f80'0800, 0x3f80'0800, 0), 0x3f80'1000U);
  EXPECT_EQ(FloatUnit().multiplyAdd(0x3f80'0800, 0x3f80'0800, 1), 0x3f80'1001U);
}

} // namespace
} // namespace sluice::iss
