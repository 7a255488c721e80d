// Measures latencies and rates by the device's own cycle counter. They are held against the target
// description and the timing that docs/device.md states.
#pragma once

#include "sim/bringup/Builder.h"

namespace sluice::bringup {

class Stopwatch {
public:
  static constexpr uint32_t repeats = 8;

  explicit Stopwatch(Builder &b) : b(b) {
    b.test.isTimed = true;
    b.sanitizes = false;
    b.scratchpad(0x3fff);
    if (b.target.vector.hasIntegers || b.target.core.hasFloats)
      drain = b.target.vector.hasIntegers ? "csrr t0, vxsat" : "csrr t0, fflags";
  }

  /// Each further `body` in a long row of them must add `cycles`.
  void steady(const std::string &body, uint32_t cycles, const std::string &ending = "") {
    b.begin(text("the cycles of {0} further times `{1}`{2}", repeats, body, context));
    b("{0}; csrr t1, mcycle; .rept {3}; {1}; .endr; {2}; {0}; csrr t2, mcycle; sub a7, t2, t1\n"
      "csrr t1, mcycle; .rept 2 * {3}; {1}; .endr; {2}; {0}; csrr t2, mcycle\n"
      "sub t2, t2, t1; sub a7, t2, a7",
      drain, body, ending, repeats);
    b.expect("a7", repeats * cycles, repeats * cycles);
  }

  /// The cycles that the core spends on `body` behind `before`, whatever it leaves running.
  void issue(const std::string &before, const std::string &body, uint32_t least, uint32_t most,
             const std::string &ending = "") {
    b.begin(text("the cycles of `{0}`{1}{2}", body,
                 before.empty() ? "" : " behind `" + before + "`", context));
    b("{0}; {1}; csrr t1, mcycle; {2}; csrr t2, mcycle; sub a7, t2, t1; addi a7, a7, -1; {3}",
      drain, before, body, ending);
    b.expect("a7", least, most);
  }

  void exactly(const std::string &before, const std::string &body, uint32_t cycles) {
    issue(before, body, cycles, cycles);
  }

  /// Reports the last figure as the description's `key`.
  void report(const char *key, uint32_t claim, uint32_t amount = 0) {
    if (!amount)
      return b.measure("a7", {key, 0, claim});
    b.measure("a7", {key, amount * repeats, claim});
  }

  void length(uint32_t elements, const char *type = "e32, m8", const std::string &more = "") {
    context = text(" at {0}, vl {1}{2}", type, elements, more);
    b("li t0, {0}; vsetvli zero, t0, {1}, ta, ma", elements, type);
  }

private:
  Builder &b;
  std::string drain, context;
};

} // namespace sluice::bringup
