// Seeded choices, and values that lean towards the corners of their type.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace sluice::random {

/// The same seed gives the same choices with every standard library.
class Dice {
public:
  explicit Dice(uint64_t seed) : engine(seed) {}

  uint32_t word() { return uint32_t(engine()); }
  uint32_t below(uint64_t limit) { return uint32_t(engine() % limit); }
  int between(int lowest, int highest) { return lowest + int(below(highest - lowest + 1)); }
  bool percent(uint32_t chance) { return below(100) < chance; }
  template <typename Range>
  auto &pick(Range &&range) {
    return std::data(range)[below(std::size(range))];
  }
  uint32_t oneOf(std::initializer_list<uint32_t> choices) { return pick(choices); }

  /// An integer of `bits` bits.
  uint32_t integer(unsigned bits);
  /// The bits of a float.
  uint32_t floating();

private:
  std::mt19937_64 engine;
};

} // namespace sluice::random
