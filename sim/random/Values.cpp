#include "sim/random/Values.h"

namespace sluice::random {

uint32_t Dice::integer(unsigned bits) {
  uint32_t top = 1U << (bits - 1), value = word();
  switch (below(6)) {
  case 0:
    value = oneOf({0, 0, 1, ~0U, top, top, top - 1, top + 1});
    break;
  case 1:
    value = (1U << below(bits)) + between(-1, 1);
    break;
  case 2:
    value = int32_t(value) >> (31 - below(bits));
    break;
  case 3:
    value <<= below(bits);
    break;
  default:
    break;
  }
  return value & (2 * top - 1);
}

uint32_t Dice::floating() {
  uint32_t sign = word() & 0x8000'0000;
  if (percent(12))
    return sign | oneOf({0, 0, 0x7f80'0000, 0x7fc0'0000, 0x7f80'0001, 0x7fff'ffff, 0x7f7f'ffff,
                         0x3f80'0000, 0x3f00'0000, 0x0080'0000, 0x007f'ffff, 1});
  // Near one sums cancel and tie. The others are the limits of the integer types, of the float
  // range, and their square roots.
  uint32_t exponent = below(255);
  if (percent(50))
    exponent = between(124, 130);
  else if (percent(70))
    exponent = oneOf({0, 0, 1, 62, 102, 141, 150, 157, 189, 252}) + below(3);
  return sign | exponent << 23 | integer(23);
}

} // namespace sluice::random
