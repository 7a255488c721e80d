// The `vtype` register, and the groups of vector registers that it forms.
#pragma once

#include <algorithm>
#include <cstdint>

namespace sluice::iss {

struct VectorType {
  static constexpr uint32_t illegal = 0x8000'0000;
  static constexpr int widestElementLog = 2;

  uint32_t bits = illegal;

  static VectorType of(int elementLog, int groupLog) {
    return {uint32_t(elementLog << 3 | (groupLog & 7))};
  }

  /// Base-2 logarithms of the bytes in an element (SEW) and of the registers in a group (LMUL).
  int elementLog() const { return int(bits >> 3 & 7); }
  int groupLog() const { return int32_t(bits << 29) >> 29; }

  bool isSupported() const {
    return bits < 256 && elementLog() <= widestElementLog + std::min(groupLog(), 0);
  }
  uint32_t maxLength(uint32_t registerBytes) const {
    return isSupported() ? registerBytes << 3 >> (3 + elementLog() - groupLog()) : 0;
  }
};

/// The registers behind one operand.
struct RegisterGroup {
  static constexpr int maskElementLog = -3;

  uint32_t first = 0;
  int elementLog = 0;
  int groupLog = 0;
  uint32_t fields = 1; ///< Of a segment access.

  /// The group at `first` whose elements have 2^`elementLog` bytes and are as many as `type`'s.
  static RegisterGroup like(VectorType type, uint32_t first, int elementLog) {
    return {first, elementLog, type.groupLog() + elementLog - type.elementLog()};
  }

  uint32_t fieldRegisters() const { return 1U << std::max(groupLog, 0); }
  uint32_t registers() const { return fields * fieldRegisters(); }
  uint32_t end() const { return first + registers(); }

  bool isValid() const {
    return elementLog <= VectorType::widestElementLog && groupLog >= -3 && registers() <= 8 &&
           first % fieldRegisters() == 0 && end() <= 32;
  }
  bool overlaps(const RegisterGroup &other) const {
    return first < other.end() && other.first < end();
  }
  /// The specification's rule for a destination that may share registers with a source.
  bool mayBeWrittenFrom(const RegisterGroup &source) const {
    if (!overlaps(source) || elementLog == source.elementLog)
      return true;
    if (elementLog < source.elementLog)
      return first == source.first;
    return source.groupLog >= 0 && end() == source.end();
  }
};

} // namespace sluice::iss
