// When each buffer holds something that matters.
#pragma once

#include "dialects/MemoryOps.h"

#include "llvm/ADT/SetVector.h"

#include <limits>
#include <vector>

namespace sluice {

/// Positions in the function's text, both ends included. Empty as constructed.
struct Lifetime {
  int64_t first = std::numeric_limits<int64_t>::max(), last = -1;

  void include(Lifetime other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
  bool overlaps(Lifetime other) const { return first <= other.last && other.first <= last; }
  int64_t length() const { return last < 0 ? 0 : last - first + 1; }
};

struct LiveBuffer {
  BufferOp op;
  Lifetime lifetime;
};

/// The ops that use a memref or a value that may be a view of it.
llvm::SetVector<mlir::Operation *> usersThroughViews(mlir::Value buffer);

/// The function's buffers in order, each live from its first use to its last. That covers every
/// loop which uses a buffer defined outside it, and every transfer until it is waited for.
std::vector<LiveBuffer> computeLiveness(mlir::Operation *function);

} // namespace sluice
