#include "sim/bringup/Cases.h"

namespace sluice::bringup {

void tabulate(Builder &b, const std::string &assembly, const Cases &cases) {
  std::vector<uint32_t> words;
  for (Case each : cases)
    words.insert(words.end(), {each.a, each.b, each.c, each.rounding});
  uint32_t results = b.scratchpad(16 * cases.size());
  b.scratchpad(24 * cases.size());
  b.place(b.scratchpad(0), words);
  b("mv a0, s0; li a1, {0}; mv a2, a1; 1: lw a3, 12(a0); {1}\n"
    "sw a3, 4(a1); addi a0, a0, 16; addi a1, a1, 8; bne a0, a2, 1b",
    results, assembly);
  b.checkMemory(results, 8 * cases.size(), [=](uint32_t address) {
    Case each = cases[(address - results) / 8];
    return text("the {0} for {1:x8}, {2:x8}, {3:x8} in rounding mode {4}",
                (address - results) % 8 ? "flags" : "result", each.a, each.b, each.c,
                each.rounding);
  });
}

} // namespace sluice::bringup
