// The device's C library, which does the math that has no expansion, against the host's.
#include "test/emit/Harness.h"
#include "test/emit/Ulps.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <cstring>

using namespace sluice::test;

namespace {

using Wide = long double;

template <typename Float>
Float fromBits(uint64_t bits) {
  Float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename Float>
void check(const char *name, const char *operands, const std::function<Wide(Wide, Wide)> &exact) {
  Module formula = parse(llvm::formatv(
      "func.func @f(%x: f{0}, %y: f{0}) -> f{0} {{\n%r = math.{1} {2} : f{0}\nreturn %r : f{0} }",
      8 * sizeof(Float), name, operands));
  std::mt19937_64 random(1);
  std::vector<Column> arguments = interestingArguments(*formula, 1000, random);
  for (Column &column : arguments)
    for (size_t row = 0; row < column.size(); row += 2) {
      Float usual =
          std::ldexp(std::uniform_real_distribution<Float>(-1, 1)(random), random() % 10 - 3);
      std::memcpy(&column[row], &usual, sizeof usual);
    }
  Column results = runFormula(*formula, arguments, Form::Scalar).front();
  for (auto [xBits, yBits, bits] : llvm::zip(arguments[0], arguments[1], results)) {
    Float x = fromBits<Float>(xBits), y = fromBits<Float>(yBits), result = fromBits<Float>(bits);
    ASSERT_LE(ulpsBetween(result, exact(x, y)), 4)
        << name << " in f" << 8 * sizeof(Float) << " of " << std::hexfloat << x << ", " << y
        << " is " << result;
  }
}

void checkBoth(const char *name, const char *operands,
               const std::function<Wide(Wide, Wide)> &exact) {
  check<float>(name, operands, exact);
  check<double>(name, operands, exact);
}

TEST(Library, IsWithinFourUlps) {
  const std::pair<const char *, Wide (*)(Wide)> functions[] = {
      {"acos", std::acos},   {"acosh", std::acosh}, {"asin", std::asin}, {"asinh", std::asinh},
      {"atan", std::atan},   {"atanh", std::atanh}, {"cbrt", std::cbrt}, {"cos", std::cos},
      {"cosh", std::cosh},   {"erf", std::erf},     {"erfc", std::erfc}, {"exp", std::exp},
      {"exp2", std::exp2},   {"expm1", std::expm1}, {"log", std::log},   {"log10", std::log10},
      {"log1p", std::log1p}, {"log2", std::log2},   {"sin", std::sin},   {"sinh", std::sinh},
      {"tan", std::tan},     {"tanh", std::tanh}};
  for (auto function : functions)
    checkBoth(function.first, "%x", [&](Wide x, Wide) { return function.second(x); });
  checkBoth("powf", "%x, %y", [](Wide x, Wide y) { return std::pow(x, y); });
  checkBoth("atan2", "%x, %y", [](Wide x, Wide y) { return std::atan2(x, y); });
}

} // namespace
