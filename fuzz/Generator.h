// Random programs that are valid for the arguments that come with them.
#pragma once

#include "fuzz/Choices.h"

#include <string>

namespace sluice::fuzz {

struct TestCase {
  std::string source;
  std::vector<std::string> arguments; ///< As `sluice check` takes them.
  std::string target;
  uint32_t scratchpad = 0;
  uint64_t seed = 0; ///< Of the data and of the order of transfers.
  bool specialize = false;
  bool misalign = false;

  bool operator==(const TestCase &) const = default;
};

TestCase generate(Choices &choices);

} // namespace sluice::fuzz
