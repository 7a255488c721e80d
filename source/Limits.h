// The largest input that the compiler takes. docs/inputs.md states the same numbers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sluice::limits {

constexpr size_t fileBytes = size_t{1} << 30;
constexpr size_t bracketDepth = 200;
constexpr size_t operatorsInExpression = 500;
constexpr size_t regionDepth = 48;
constexpr size_t loopDepth = 16;
constexpr size_t callDepth = 64;
constexpr size_t operations = 50000;
constexpr int64_t arrayRank = 8;

} // namespace sluice::limits
