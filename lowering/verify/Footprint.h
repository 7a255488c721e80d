// The exact set of bytes that a transfer, or an access in a nest of loops, touches.
#pragma once

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace sluice::verifying {

/// The bytes at `start + stride[0] * n[0] + stride[1] * n[1] + ...`, each n below its count.
class Footprint {
public:
  Footprint(int64_t start, int64_t bytes) : start(start) { repeat(1, bytes); }

  /// Adds a dimension. The count is positive.
  void repeat(int64_t stride, int64_t count);
  void shift(int64_t bytes) { start += bytes; }

  int64_t first() const { return start; }
  int64_t last() const { return start + extent; }

  /// Whether a shared byte was found. The search is bounded, so a no is not a proof.
  bool provablyOverlaps(const Footprint &other) const;

private:
  struct Dimension {
    int64_t stride, count;
  };
  static bool canReach(llvm::ArrayRef<Dimension> dimensions, int64_t extent, int64_t target,
                       int &stepsLeft);

  int64_t start, extent = 0;
  llvm::SmallVector<Dimension, 6> dimensions; ///< Strides are positive.
};

} // namespace sluice::verifying
