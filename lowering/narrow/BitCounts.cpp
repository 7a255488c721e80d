#include "lowering/narrow/Build.h"
#include "lowering/narrow/Steps.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {

/// Counts within pairs of bits, then nibbles, then bytes. A product adds up the bytes.
static Value countOnes(Build &build, Value x) {
  constexpr int64_t eachByte = 0x01010101;
  auto upper = [&](unsigned amount, int64_t byteMask) {
    return build.with<AndIOp>(build.with<ShRUIOp>(x, amount), byteMask * eachByte);
  };
  x = build.make<SubIOp>(x, upper(1, 0x55));
  Value lower = build.with<AndIOp>(x, 0x33 * eachByte);
  x = build.make<AddIOp>(lower, upper(2, 0x33));
  x = build.with<AndIOp>(build.make<AddIOp>(x, build.with<ShRUIOp>(x, 4)), 0x0f * eachByte);
  return widthOf(x) == 8 ? x : build.with<ShRUIOp>(build.with<MulIOp>(x, eachByte), widthOf(x) - 8);
}

void expandBitCounts(Operation *root, Ranges &ranges) {
  for (Operation *op : leavesOf(root)) {
    if (!isa<math::CtPopOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp>(op) ||
        !isNumber(op->getResult(0)) || !llvm::is_contained(laneWidths, widthOf(op->getResult(0))))
      continue;
    Build build(op);
    Value x = op->getOperand(0);
    unsigned width = widthOf(x);
    if (isa<math::CtPopOp>(op)) {
      x = build.resize(x, ranges.laneFor(x, false));
    } else if (isa<math::CountTrailingZerosOp>(op)) {
      Value below = build.with<SubIOp>(x, 1);
      x = build.make<AndIOp>(below, build.with<XOrIOp>(x, -1));
    } else {
      for (unsigned amount = 1; amount < width; amount *= 2)
        x = build.make<OrIOp>(x, build.with<ShRUIOp>(x, amount));
      x = build.with<XOrIOp>(x, -1);
    }
    ranges.replace(op->getResult(0), build.resize(countOnes(build, x), width, /*isSigned=*/false));
  }
}

} // namespace sluice::narrowing
