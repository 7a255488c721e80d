#include "sim/iss/Transfers.h"

#include "llvm/Support/FormatVariadic.h"

namespace sluice::iss {

using Dimension = sim::Transfer::Dimension;

static Extent extent(const sim::Transfer &transfer, uint32_t start, int32_t Dimension::*stride) {
  // Clamping to far more than the address space keeps the sums from overflowing.
  constexpr int64_t far = int64_t{1} << 40;
  Extent result{start, int64_t{start} + transfer.rowBytes};
  for (const Dimension &dimension : transfer.outer) {
    int64_t span = std::clamp((int64_t{dimension.count} - 1) * dimension.*stride, -far, far);
    (span < 0 ? result.begin : result.end) += span;
  }
  return result;
}

Extent sourceExtent(const sim::Transfer &transfer) {
  return extent(transfer, transfer.source, &Dimension::sourceStride);
}

Extent destinationExtent(const sim::Transfer &transfer) {
  return extent(transfer, transfer.destination, &Dimension::destinationStride);
}

std::string toString(const sim::Transfer &transfer) {
  std::string text =
      llvm::formatv("the transfer with tag {0} from {1:x8} to {2:x8} of {3} bytes", transfer.tag,
                    transfer.source, transfer.destination, transfer.rowBytes);
  for (const Dimension &dimension : transfer.outer)
    if (dimension.count != 1)
      text += llvm::formatv(" x {0} (strides {1}, {2})", dimension.count, dimension.sourceStride,
                            dimension.destinationStride);
  return text;
}

} // namespace sluice::iss
