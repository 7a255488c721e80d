// Runs one operation over a table of cases, and checks the result and the flags of each.
#pragma once

#include "sim/bringup/Builder.h"

namespace sluice::bringup {

struct Case {
  uint32_t a = 0, b = 0, c = 0, rounding = 0;
};
using Cases = std::vector<Case>;

/// `assembly` finds a case at `a0` and its rounding mode in `a3`. It stores the result at `a1`, and
/// leaves the flags in `a3`.
void tabulate(Builder &b, const std::string &assembly, const Cases &cases);

} // namespace sluice::bringup
