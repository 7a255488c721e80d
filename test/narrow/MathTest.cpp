// Sweeps each expansion, in lanes on the simulator, against the host's double-precision library.
// SLUICE_SWEEP_POINTS sets the number of inputs.
#include "lowering/narrow/Narrow.h"
#include "test/emit/Harness.h"
#include "test/emit/Ulps.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>

using namespace sluice;
using namespace sluice::test;

namespace {

struct Function {
  const char *name;
  double (*exact)(double);
};

void PrintTo(const Function &function, std::ostream *out) { *out << function.name; }

/// Half are spread over all floats and half over the usual ones, with the special values and their
/// neighbours, and the floats that lie closest to a multiple of pi/2.
Column sweep(size_t points) {
  using Limits = std::numeric_limits<float>;
  Column inputs;
  for (float special : {0.0F, 1.0F, 4.0F, Limits::min(), Limits::infinity(), Limits::quiet_NaN(),
                        88.72284F, 103.97208F, 128.0F, 149.0F, std::numbers::pi_v<float>,
                        0x1.f37c8ap95F, 0x1.f37c8ap96F, 0x1.47d0fep34F, 0x1.f9cbe2p7F})
    for (uint32_t sign : {0U, 1U << 31})
      for (int step = -2; step <= 2; ++step)
        inputs.push_back((std::bit_cast<uint32_t>(special) + step) ^ sign);
  std::mt19937 random(points);
  for (size_t point = 0; point < points / 2; ++point) {
    inputs.push_back(random());
    inputs.push_back(std::bit_cast<uint32_t>(0x1p-9F) + random() % (16 << 23) +
                     (random() & 1U << 31));
  }
  return inputs;
}

size_t sweepPoints() {
  const char *points = std::getenv("SLUICE_SWEEP_POINTS");
  return points ? std::stoul(points) : 60'000;
}

float floatOf(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

class Expansion : public testing::TestWithParam<Function> {};

TEST_P(Expansion, IsWithinFourUlps) {
  Module formula = parse(std::string("func.func @f(%x: f32) -> f32 { %y = math.") +
                         GetParam().name + " %x : f32\nreturn %y : f32 }");
  ASSERT_TRUE(succeeded(narrow(*formula, optionsFor())));
  Column inputs = sweep(sweepPoints());
  Column outputs = runFormula(*formula, {inputs}, Form::Lanes).front();

  double worst = 0;
  for (auto [input, output] : llvm::zip(inputs, outputs)) {
    float x = floatOf(input), y = floatOf(output);
    double exact = GetParam().exact(x), error = ulpsBetween(y, exact);
    ASSERT_LE(error, 4) << "at " << std::hexfloat << x << ": " << y << ", not " << exact;
    if ((x == 0 || std::isinf(x)) && !std::isnan(exact))
      ASSERT_EQ(y, static_cast<float>(exact)) << "at " << x;
    worst = std::max(worst, error);
  }
  std::cout << GetParam().name << ": at most " << worst << " ulp\n";
}

void expectWithinFourUlps(const std::string &name, double (*exactly)(double, double), Column lefts,
                          Column rights) {
  Module formula = parse("func.func @f(%a: f32, %b: f32) -> f32 { %r = math." + name +
                         " %a, %b : f32\nreturn %r : f32 }");
  ASSERT_TRUE(succeeded(narrow(*formula, optionsFor())));
  // Each special value meets each other.
  Column specials = sweep(0);
  for (uint64_t left : specials)
    for (uint64_t right : specials) {
      lefts.push_back(left);
      rights.push_back(right);
    }
  double worst = 0;
  for (auto [left, right, result] : llvm::zip(
           lefts, rights, Column(runFormula(*formula, {lefts, rights}, Form::Lanes).front()))) {
    double exact = exactly(floatOf(left), floatOf(right));
    worst = std::max(worst, ulpsBetween(floatOf(result), exact));
    ASSERT_TRUE(worst <= 4 &&
                (std::isnan(exact) || std::signbit(exact) == std::signbit(floatOf(result))))
        << std::hexfloat << floatOf(left) << ", " << floatOf(right) << ": " << floatOf(result)
        << ", not " << exact;
  }
  std::cout << name << ": at most " << worst << " ulp\n";
}

TEST(Math, Atan2IsWithinFourUlps) {
  Column rises = sweep(sweepPoints()), runs = rises;
  std::ranges::rotate(runs, runs.begin() + 2);
  expectWithinFourUlps("atan2", std::atan2, rises, runs);
}

TEST(Math, PowIsWithinFourUlps) {
  Column bases = sweep(sweepPoints()), exponents;
  std::mt19937 random(1);
  // Results all over the range, from bases near 1 too, which need the most of the logarithm.
  for (auto [point, base] : llvm::enumerate(bases)) {
    if (point % 3 == 0)
      base = std::bit_cast<uint32_t>(0.5F) + random() % (2 << 23);
    auto exponent =
        static_cast<float>((random() * 0x1p-32 * 290 - 155) / std::log2(std::abs(floatOf(base))));
    exponents.push_back(std::bit_cast<uint32_t>(point % 5 ? exponent : std::round(exponent)));
  }
  expectWithinFourUlps("powf", std::pow, bases, exponents);
}

const Function functions[] = {{"exp", std::exp},
                              {"exp2", std::exp2},
                              {"expm1", std::expm1},
                              {"log", std::log},
                              {"log2", std::log2},
                              {"log10", std::log10},
                              {"log1p", std::log1p},
                              {"tanh", std::tanh},
                              {"erf", std::erf},
                              {"sin", std::sin},
                              {"cos", std::cos},
                              {"atan", std::atan},
                              {"rsqrt", [](double x) { return 1 / std::sqrt(x); }}};

INSTANTIATE_TEST_SUITE_P(Math, Expansion, testing::ValuesIn(functions),
                         testing::PrintToStringParamName());

} // namespace
