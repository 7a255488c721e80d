// The RTL's float unit against the simulator's, which is built on the host's binary64 instead.
// SLUICE_FLOAT_CASES sets the number of cases.
#include "Vsluice_fpu.h"
#include "sim/iss/Float.h"
#include "sim/random/Values.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <deque>

namespace sluice {
namespace {

/// As `float_op_e`.
enum Op : uint32_t {
  Fma,
  Add,
  Multiply,
  Divide,
  Sqrt,
  FromInteger,
  ToInteger,
  Min,
  Max,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Class,
  Sign,
  SignNegated,
  SignXor,
  Reciprocal7,
  Rsqrt7,
  OpCount,
};

struct Case {
  Op op;
  bool negateProduct, negateAddend, isSigned, half;
  uint32_t rounding, a, b, c;

  /// As `float_control_t`.
  uint32_t control() const {
    return op << 7 | negateProduct << 6 | negateAddend << 5 | isSigned << 4 | half << 3 | rounding;
  }
  /// Only the low half of a 16-bit result counts.
  uint32_t resultMask() const { return op == ToInteger && half ? 0xffff : ~0U; }
};

uint32_t reference(const Case &test, iss::FloatUnit &unit) {
  auto [op, negateProduct, negateAddend, isSigned, half, rounding, a, b, c] = test;
  unit.rounding = static_cast<iss::Rounding>(rounding);
  uint32_t addendSign = negateAddend ? iss::signBit : 0;
  switch (op) {
  case Fma:
    return unit.multiplyAdd(a ^ (negateProduct ? iss::signBit : 0), b, c ^ addendSign);
  case Add:
    return unit.add(a, b ^ addendSign);
  case Multiply:
    return unit.multiply(a, b);
  case Divide:
    return unit.divide(a, b);
  case Sqrt:
    return unit.squareRoot(a);
  case FromInteger:
    return unit.fromInteger(isSigned ? int64_t{static_cast<int32_t>(a)} : int64_t{a});
  case ToInteger:
    if (half)
      return isSigned ? unit.toInteger<int16_t>(a) : unit.toInteger<uint16_t>(a);
    return isSigned ? unit.toInteger<int32_t>(a) : unit.toInteger<uint32_t>(a);
  case Min:
    return unit.minimum(a, b);
  case Max:
    return unit.maximum(a, b);
  case Equal:
  case NotEqual:
    return unit.equal(a, b) == (op == Equal);
  case Less:
    return unit.less(a, b);
  case LessEqual:
    return unit.lessOrEqual(a, b);
  case Class:
    return iss::FloatUnit::classify(a);
  case Sign:
    return iss::FloatUnit::withSign(a, b);
  case SignNegated:
    return iss::FloatUnit::withSign(a, ~b);
  case SignXor:
    return iss::FloatUnit::withSign(a, a ^ b);
  case Reciprocal7:
    return unit.reciprocalEstimate(a);
  default:
    return unit.reciprocalRootEstimate(a);
  }
}

/// Most cases go to the operations that round, and many of those to cancellation and to results at
/// the edges of the range, which independent operands would seldom reach.
Case draw(random::Dice &dice) {
  Case test{};
  test.op = static_cast<Op>(dice.percent(35) ? Fma : dice.below(dice.percent(70) ? Min : OpCount));
  uint32_t bits = dice.word();
  test.negateProduct = test.op == Fma && bits & 1;
  test.negateAddend = test.op <= Add && bits & 2;
  test.isSigned = bits & 4;
  test.half = bits & 8;
  test.rounding = dice.below(5);
  test.a = test.op == FromInteger ? dice.integer(32) : dice.floating();
  test.b = dice.floating();
  test.c = dice.floating();

  iss::FloatUnit scratch;
  auto near = [&](uint32_t value) { return (value + dice.between(-2, 2)) ^ (bits & iss::signBit); };
  if (dice.percent(20) && test.op != Add) {
    uint32_t edge = near(dice.oneOf({0x0080'0000, 0x7f7f'ffff, 2, 0x0040'0000}));
    test.b = near(test.op == Divide ? scratch.divide(test.a, edge) : scratch.divide(edge, test.a));
  }
  if (dice.percent(30)) {
    if (test.op == Fma)
      test.c = near(scratch.multiply(test.a, test.b));
    else if (test.op == Sqrt)
      test.a = near(scratch.multiply(test.b, test.b));
    else
      test.b = near(test.a);
  }
  return test;
}

TEST(Fpu, AgreesWithAnIndependentImplementation) {
  const char *setting = std::getenv("SLUICE_FLOAT_CASES");
  const uint64_t cases = setting ? std::stoull(setting) : 1'000'000;
  constexpr int latency = 2, divideSteps = 7;

  VerilatedContext context;
  context.threads(1);
  Vsluice_fpu fpu(&context);
  uint64_t now = 0, checked = 0;
  uint32_t flagsSeen = 0;
  std::deque<std::pair<uint64_t, Case>> due;
  auto tick = [&] {
    for (bool clock : {false, true}) {
      fpu.clk_i = clock;
      fpu.eval();
    }
    fpu.valid_i = false;
    if (++now; due.empty() || due.front().first != now)
      return;
    const Case &test = due.front().second;
    iss::FloatUnit unit;
    uint32_t expected = reference(test, unit);
    if (((fpu.result_o ^ expected) & test.resultMask()) || fpu.result_o >> 32 != unit.flags)
      ADD_FAILURE() << llvm::formatv("control {0:x} on {1:x8} {2:x8} {3:x8}: got {4:x10}, expected "
                                     "{5:x8} with flags {6:x}",
                                     test.control(), test.a, test.b, test.c, fpu.result_o, expected,
                                     unit.flags)
                           .str();
    flagsSeen |= unit.flags;
    ++checked;
    due.pop_front();
  };

  fpu.rst_ni = false;
  tick();
  fpu.rst_ni = true;
  random::Dice dice(1);
  for (uint64_t i = 0; i < cases && !HasFailure(); ++i) {
    Case test = draw(dice);
    int extra = test.op == Divide || test.op == Sqrt ? divideSteps : 0;
    fpu.valid_i = true;
    fpu.control_i = test.control();
    fpu.a_i = test.a;
    fpu.b_i = test.b;
    fpu.c_i = test.c;
    due.emplace_back(now + latency + extra, test);
    for (int step = 0; step <= extra; ++step)
      tick();
  }
  while (!due.empty())
    tick();
  EXPECT_EQ(checked, cases);
  EXPECT_EQ(flagsSeen, 31U);
}

} // namespace
} // namespace sluice
