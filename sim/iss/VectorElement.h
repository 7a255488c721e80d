// Turns the definition of one element into loops for every element width.
#pragma once

#include "sim/iss/VectorOperation.h"

#include <cstring>

namespace sluice::iss {

/// What a definition sees: one element of each operand. `a` is `vs2`, `b` is `vs1` or the scalar
/// and `d` is `vd` before the instruction. They come zero-extended; `sa` and `sb` sign-extended.
template <Shape S, int SewLog, typename Unit = FloatUnit>
struct Element {
  static constexpr int bitsOf(Operand operand) { return 1 << (3 + elementLogOf(operand, SewLog)); }
  static constexpr int bits = bitsOf(S.d);
  /// Holds any sum or product of two signed elements.
  using Roomy = std::conditional_t<bitsOf(S.a) < 16, int32_t, int64_t>;

  Lanes &lanes;
  Unit &fp;
  size_t index;

  uint32_t a() const { return read<S.a>(lanes.a, index); }
  uint32_t d() const { return read<S.d>(lanes.d, index); }
  /// In a reduction, the result so far.
  uint32_t b() const {
    if constexpr (S.b == Operand::First || S.b == Operand::FirstWide)
      return lanes.running;
    else
      return read<S.b>(lanes.b, index);
  }
  int32_t sa() const { return extend<S.a>(a()); }
  int32_t sb() const { return extend<S.b>(b()); }
  Roomy wideA() const { return sa(); }
  Roomy unsignedA() const { return a(); }

  /// Another element of `vs2`, or zero past the end of its group.
  uint32_t aAt(uint64_t at) const { return at < lanes.maxLength ? read<S.a>(lanes.a, at) : 0; }
  uint32_t carry() const { return lanes.mask && maskBit(lanes.mask, index); }
  uint32_t shift() const { return b() & (bitsOf(S.a) - 1); }

  Roomy clamp(Roomy value, Roomy lowest, Roomy highest) const {
    lanes.saturated |= value < lowest || value > highest;
    return std::clamp(value, lowest, highest);
  }
  Roomy saturateUnsigned(Roomy value) const { return clamp(value, 0, (Roomy{1} << bits) - 1); }
  Roomy saturate(Roomy value) const {
    return clamp(value, -(Roomy{1} << (bits - 1)), (Roomy{1} << (bits - 1)) - 1);
  }

  /// `value >> amount`, rounded as `vxrm` says.
  Roomy roundOff(Roomy value, uint32_t amount) const {
    enum { NearestUp, NearestEven, Down, Odd };
    Roomy dropped = (Roomy{1} << amount) - 1, half = (dropped + 1) >> 1, kept = value >> amount;
    switch (lanes.fixedPointRounding) {
    case NearestUp:
      return (value + half) >> amount;
    case NearestEven:
      return kept + (amount && (value & dropped) + (kept & 1) > half);
    case Down:
      return kept;
    default:
      return kept | ((value & dropped) != 0);
    }
  }

  template <Operand O>
  static uint32_t read(const uint8_t *group, size_t at) {
    if constexpr (O == Operand::Mask) {
      return maskBit(group, at);
    } else {
      Storage<O> value;
      std::memcpy(&value, group + at * sizeof value, sizeof value);
      return value;
    }
  }
  template <Operand O>
  static int32_t extend(uint32_t value) {
    return std::make_signed_t<Storage<O>>(value);
  }
  template <Operand O>
  using Storage = std::conditional_t<bitsOf(O) <= 8, uint8_t,
                                     std::conditional_t<bitsOf(O) == 16, uint16_t, uint32_t>>;
};

template <Shape S, int SewLog, typename Definition, typename Unit>
Unit computeElements(Lanes &shared, Unit fp, uint8_t *__restrict results, size_t begin,
                     size_t end) {
  using E = Element<S, SewLog, Unit>;
  // Local copies let the compiler keep the state in registers and vectorize the loop.
  Lanes lanes = shared;
  for (size_t index = begin; index < end; ++index) {
    auto value = typename E::template Storage<S.d>(Definition{}(E{lanes, fp, index}));
    if constexpr (S.d == Operand::First || S.d == Operand::FirstWide)
      lanes.running = value;
    else
      std::memcpy(results + index * sizeof value, &value, sizeof value);
  }
  shared.saturated = lanes.saturated;
  shared.running = lanes.running;
  return fp;
}

template <Shape S, int SewLog, typename Definition>
void kernel(Lanes &lanes, uint8_t *results, size_t begin, size_t end) {
  if constexpr (S.rules & QuickFloat)
    if (lanes.fp.accept(
            computeElements<S, SewLog, Definition>(lanes, QuickFloatUnit(), results, begin, end)))
      return;
  lanes.fp = computeElements<S, SewLog, Definition>(lanes, lanes.fp, results, begin, end);
}

/// One bit for each SEW.
enum Widths : unsigned { E8 = 1, E16 = 2, E32 = 4, AnyWidth = 7 };

template <Shape S, unsigned Allowed, int SewLog, typename Definition>
constexpr Kernel kernelIfLegal() {
  constexpr auto exists = [](Operand operand) {
    int log = elementLogOf(operand, SewLog);
    return operand == Operand::Mask || (log >= 0 && log <= VectorType::widestElementLog);
  };
  if constexpr (Allowed >> SewLog & 1 && exists(S.d) && exists(S.a))
    return kernel<S, SewLog, Definition>;
  else
    return nullptr;
}

/// The work of applying `Definition` to each active element.
template <Shape S = Shape{}, unsigned Allowed = AnyWidth, typename Definition>
VectorOperation::Work each(Definition) {
  bool reduces = S.d == Operand::First || S.d == Operand::FirstWide;
  VectorOperation::Work work{S,
                             reduces ? runReduction : runElementwise,
                             {kernelIfLegal<S, Allowed, 0, Definition>(),
                              kernelIfLegal<S, Allowed, 1, Definition>(),
                              kernelIfLegal<S, Allowed, 2, Definition>()}};
  for (size_t log = 0; log < work.kernels.size(); ++log)
    work.widths |= unsigned{work.kernels[log] != nullptr} << log;
  return work;
}

namespace shapes {
using enum Operand;
constexpr Shape plain{};
constexpr Shape unary{Single, Single, None};
constexpr Shape comparing{Mask, Single, Single};
constexpr Shape reducing{First, Single, First};
} // namespace shapes

} // namespace sluice::iss
