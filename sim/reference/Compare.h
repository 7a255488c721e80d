// Judging an array against what the source gives.
#pragma once

#include "sim/reference/Array.h"
#include "sim/reference/Shadow.h"

namespace sluice::reference {

struct Reference {
  Array plain;
  std::vector<Bound> bounds; ///< One for each element of a float array.

  /// Whether element `index` of `actual`, an array of the same type and shape, passes.
  bool accepts(const Array &actual, size_t index) const;
  std::vector<size_t> findWrong(const Array &actual) const;

  /// Such as `[3, 17] is 5, but the source gives 4`.
  std::string describe(const Array &actual, size_t index) const;

  /// How many elements are not finite, or have a tolerance above their own size.
  size_t countUninformative() const;
};

} // namespace sluice::reference
