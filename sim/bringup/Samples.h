// One instruction of each kind that the core's decoder tells apart.
#pragma once

#include <cstdint>

namespace sluice::bringup {

struct Sample {
  const char *assembly;
  uint32_t cycles = 1; ///< That the core spends on it.
};

/// They need a small number in `a1` and an address in `a3`. None uses `f0` or an integer register
/// whose number has a single bit, though fields that are no operands hold such numbers.
inline constexpr Sample samples[] = {{"lui a2, 0x108"},
                                     {"auipc a2, 0x108"},
                                     {"jal a2, .+4", 2},
                                     {"auipc a2, 0; jalr a2, 8(a2)", 3},
                                     {"bne a1, a1, .+4"},
                                     {"addi a2, a1, 1"},
                                     {"add a2, a1, a3"},
                                     {"mul a2, a1, a3"},
                                     {"div a2, a3, a1", 9},
                                     {"lw a2, 4(a3)"},
                                     {"sw a1, 4(a3)"},
                                     {"csrrwi a2, mscratch, 1"},
                                     {"fence"},
                                     {"fence.i", 2},
                                     {"wfi"},
                                     {"flw f3, 4(a3)"},
                                     {"fsw f5, 4(a3)"},
                                     {"fadd.s f3, f5, f6"},
                                     {"fmadd.s f3, f5, f6, f7"},
                                     {"fsqrt.s f3, f5"},
                                     {"fmv.s f3, f5"},
                                     {"feq.s a2, f5, f6"},
                                     {"fcvt.s.wu f3, a1"},
                                     {"fcvt.w.s a2, f5"},
                                     {"fmv.w.x f3, a1"},
                                     {"fclass.s a2, f5"},
                                     {"vsetvli a2, a1, e8, m2, tu, mu"},
                                     {"vsetivli a2, 1, e32, m1, tu, mu"},
                                     {"vadd.vv v8, v16, v0"},
                                     {"vadd.vi v8, v16, 4"},
                                     {"vadd.vx v8, v16, a1"},
                                     {"vfadd.vf v8, v16, f5"},
                                     {"vle8.v v8, (a3)"},
                                     {"vlse8.v v8, (a3), a1"},
                                     {"vs1r.v v8, (a3)"}};

} // namespace sluice::bringup
