#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace sluice::test {

/// The error in units of the last place of `Float`. A NaN, a zero, an exact infinity and the sign
/// must match. Otherwise infinity counts as the number after the largest.
template <typename Float>
double ulpsBetween(Float actual, long double exact) {
  using Limits = std::numeric_limits<Float>;
  if (std::isnan(exact) || std::isnan(actual))
    return std::isnan(exact) && std::isnan(actual) ? 0 : INFINITY;
  if (std::signbit(actual) != std::signbit(exact))
    return INFINITY;
  if (exact == 0 || std::isinf(exact))
    return actual == exact ? 0 : INFINITY;
  auto finite = [](long double value) {
    return std::min(std::abs(value), std::ldexp(1.0L, Limits::max_exponent));
  };
  int exponent = std::clamp(std::ilogb(exact) + 1, Limits::min_exponent, Limits::max_exponent);
  return std::abs(finite(actual) - finite(exact)) / std::ldexp(1.0L, exponent - Limits::digits);
}

} // namespace sluice::test
