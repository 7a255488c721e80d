// Compares each answer with a count over every point of small random systems.
#include "lowering/model/Polyhedra.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace sluice {
namespace {

constexpr int variables = 3, radius = 4, trials = 300;
using Point = std::array<int64_t, variables>;

int64_t valueAt(const Linear &form, const Point &point) {
  return form.map([&](Var var) { return point[var]; }).constant;
}

bool holds(const System &system, const Point &point) {
  return std::ranges::all_of(system, [&](const Linear &form) { return valueAt(form, point) >= 0; });
}

std::vector<Point> pointsOf(const System &system) {
  std::vector<Point> points;
  for (int64_t x = -radius; x <= radius; ++x)
    for (int64_t y = -radius; y <= radius; ++y)
      for (int64_t z = -radius; z <= radius; ++z)
        if (holds(system, {x, y, z}))
          points.push_back({x, y, z});
  return points;
}

class PolyhedraTest : public testing::Test {
protected:
  Linear randomForm() {
    Linear form = between(-6, 6);
    for (Var var = 0; var < variables; ++var)
      form += Linear::of(var, between(-3, 3));
    return form;
  }

  System randomSystem() {
    System system;
    for (Var var = 0; var < variables; ++var)
      append(system, {Linear::of(var) + radius, Linear::of(var, -1) + radius});
    for (int64_t count = between(0, 3); count > 0; --count)
      system.push_back(randomForm());
    if (between(0, 2) == 0)
      requireZero(system, randomForm());
    return system;
  }

private:
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random() % (high - low + 1));
  }
  std::mt19937 random{static_cast<unsigned>(trials)}; // NOLINT(bugprone-random-generator-seed)
};

TEST_F(PolyhedraTest, RangeIsExact) {
  int empty = 0;
  for (int trial = 0; trial < trials; ++trial) {
    System system = randomSystem();
    Linear form = randomForm();
    Range expected = Range::none();
    for (const Point &point : pointsOf(system))
      expected = expected.hull({valueAt(form, point), valueAt(form, point)});
    empty += expected.isEmpty();
    ASSERT_EQ(rangeOf(system, form), expected) << "trial " << trial;
  }
  EXPECT_GT(empty, 0);
}

TEST_F(PolyhedraTest, RangeIsOpenWhereNothingBoundsIt) {
  Range range = rangeOf({Linear::of(0) - 3, Linear::of(1) - Linear::of(0)}, Linear::of(1));
  EXPECT_EQ(range.low, 3);
  EXPECT_FALSE(range.hasHigh());
}

TEST_F(PolyhedraTest, CommonConstraintsHoldInEveryPart) {
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<System> parts = {randomSystem(), randomSystem()};
    System common = commonConstraints(parts, {}, [](Var var) { return var != 2; });
    for (const System &part : parts)
      for (Point point : pointsOf(part)) {
        point[2] = 1000;
        ASSERT_TRUE(holds(common, point)) << "trial " << trial;
      }
  }
}

TEST_F(PolyhedraTest, DroppingImpliedConstraintsKeepsThePoints) {
  for (int trial = 0; trial < trials; ++trial) {
    System system = randomSystem();
    ASSERT_EQ(pointsOf(dropImplied(system, {})), pointsOf(system)) << "trial " << trial;
  }
}

TEST_F(PolyhedraTest, EvenAndOddCoverALineOnlyTogether) {
  auto hidden = [](Var var) { return var == 1; };
  System line = {Linear::of(0), Linear::of(0, -1) + 9}, even, odd;
  requireZero(even, Linear::of(0) - Linear::of(1, 2));
  requireZero(odd, Linear::of(0) - Linear::of(1, 2) - 1);
  EXPECT_FALSE(covers(line, {even}, hidden));
  EXPECT_TRUE(covers(line, {even, odd}, hidden));
}

} // namespace
} // namespace sluice
