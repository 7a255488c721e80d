#include "lowering/import/Ranges.h"

#include "dialects/Dialect.h"
#include "lowering/FoldAffine.h"
#include "lowering/import/Build.h"
#include "lowering/import/Import.h"

#include "mlir/Interfaces/InferIntRangeInterface.h"

using namespace mlir;

namespace sluice::importing {
namespace {

constexpr unsigned deepestChain = 64;

/// The hull of `operation` at the four corners. Where one overflows, anything is possible.
Interval atCorners(Interval a, Interval b, function_ref<__int128(__int128, __int128)> operation) {
  auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high),
                                  operation(a.high, b.low), operation(a.high, b.high)});
  if (low < Interval().low || high > Interval().high)
    return {};
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

Interval combineRanges(AffineExprKind kind, Interval a, Interval b) {
  if (kind == AffineExprKind::Add)
    return atCorners(a, b, std::plus<>());
  if (kind == AffineExprKind::Mul)
    return atCorners(a, b, std::multiplies<>());
  // An affine divisor is positive.
  b = {std::max<int64_t>(b.low, 1), std::max<int64_t>(b.high, 1)};
  if (kind == AffineExprKind::Mod)
    return {0, a.low >= 0 ? std::min(a.high, b.high - 1) : b.high - 1};
  return atCorners(a, b, [&](int64_t x, int64_t y) {
    return kind == AffineExprKind::FloorDiv ? llvm::divideFloorSigned(x, y)
                                            : llvm::divideCeilSigned(x, y);
  });
}

Interval counterOf(int64_t first, int64_t end) { return {first, end > first ? end - 1 : first}; }

} // namespace

Interval Interval::ofType(Type type) { return ofBits(ConstantIntRanges::getStorageBitwidth(type)); }

Interval Ranges::of(Value value) {
  known.clear();
  return lookUp(value);
}

Interval Ranges::of(AffineExpr expr, ValueRange dims, ValueRange symbols) {
  known.clear();
  return evaluate(expr, dims, symbols);
}

void Ranges::recordLimits(func::FuncOp function) const {
  for (auto [position, limit] : argumentLimits)
    function.setArgAttr(position, argumentLimitAttrName,
                        Builder(function).getI64IntegerAttr(limit));
}

Interval Ranges::lookUp(Value value) {
  // A value that depends on itself finds its type's whole range here.
  auto [entry, isNew] = known.try_emplace(value, Interval::ofType(value.getType()));
  if (!isNew || depth == deepestChain)
    return entry->second;
  ++depth;
  Interval interval = compute(value);
  --depth;
  return known[value] = interval;
}

Interval Ranges::compute(Value value) {
  if (incomingValues(value).empty()) {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument ? ofArgument(argument) : ofResult(cast<OpResult>(value));
  }
  Interval hull{Interval().high, Interval().low};
  for (Value origin : originsOf(value)) {
    Interval interval = lookUp(origin);
    hull = {std::min(hull.low, interval.low), std::max(hull.high, interval.high)};
  }
  return hull;
}

Interval Ranges::ofArgument(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto loop = dyn_cast<affine::AffineForOp>(owner)) {
    Interval ends;
    AffineMap lower = loop.getLowerBoundMap(), upper = loop.getUpperBoundMap();
    for (unsigned result = 0; result < lower.getNumResults(); ++result)
      ends.low = std::max(ends.low, evaluate(lower, result, loop.getLowerBoundOperands()).low);
    for (unsigned result = 0; result < upper.getNumResults(); ++result)
      ends.high = std::min(ends.high, evaluate(upper, result, loop.getUpperBoundOperands()).high);
    Interval counter = counterOf(ends.low, ends.high);
    if (loop.hasConstantLowerBound())
      counter.high -= (counter.high - counter.low) % loop.getStepAsInt();
    return counter;
  }

  Interval whole = Interval::ofType(argument.getType());
  if (auto loop = dyn_cast<scf::ForOp>(owner)) {
    Interval lower = lookUp(loop.getLowerBound()), upper = lookUp(loop.getUpperBound());
    if (loop.getUnsignedCmp() && (lower.low < 0 || upper.low < 0))
      return whole;
    return counterOf(lower.low, upper.high);
  }
  if (!isa<func::FuncOp>(owner))
    return whole;
  if (int64_t limit = argumentLimits.lookup(argument.getArgNumber()))
    return {-limit, limit};
  return argument.getType().isIndex() ? Interval::ofBits(32) : whole;
}

Interval Ranges::ofResult(OpResult result) {
  Operation *op = result.getOwner();
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return evaluate(apply.getMap(), 0, apply.getMapOperands());
  if (auto dim = dyn_cast<memref::DimOp>(op)) {
    auto type = cast<MemRefType>(dim.getSource().getType());
    int64_t largest = dramBytes / storageBytes(type.getElementType());
    if (type.getLayout().isIdentity())
      for (int64_t size : type.getShape())
        largest /= std::max<int64_t>(size, 1);
    return {0, largest};
  }

  Interval interval = Interval::ofType(result.getType());
  auto isInteger = [](Type type) { return type.isSignlessIntOrIndex(); };
  auto inferrer = dyn_cast<InferIntRangeInterface>(op);
  if (!inferrer || !isa<arith::ArithDialect>(op->getDialect()) ||
      !llvm::all_of(op->getOperandTypes(), isInteger))
    return interval;
  // Upstream's rule gives the lowest integer's quotient the wrong sign.
  if (isa<arith::CeilDivSIOp>(op) && lookUp(op->getOperand(0)).low == interval.low)
    return interval;
  SmallVector<ConstantIntRanges> operands;
  for (Value operand : op->getOperands()) {
    unsigned bits = ConstantIntRanges::getStorageBitwidth(operand.getType());
    Interval ends = lookUp(operand);
    operands.push_back(ConstantIntRanges::fromSigned(APInt(bits, ends.low, /*isSigned=*/true),
                                                     APInt(bits, ends.high, /*isSigned=*/true)));
  }
  inferrer.inferResultRanges(operands, [&](Value value, const ConstantIntRanges &range) {
    if (value == result && range.smin().sle(range.smax()))
      interval = {range.smin().getSExtValue(), range.smax().getSExtValue()};
  });
  return interval;
}

Interval Ranges::evaluate(AffineExpr expr, ValueRange dims, ValueRange symbols) {
  auto operand = [&](unsigned at) {
    return lookUp(at < dims.size() ? dims[at] : symbols[at - dims.size()]);
  };
  return foldAffine<Interval>(
      expr, dims.size(), [](int64_t number) { return Interval{number, number}; }, operand,
      combineRanges);
}

Interval Ranges::evaluate(AffineMap map, unsigned result, ValueRange operands) {
  return evaluate(map.getResult(result), operands.take_front(map.getNumDims()),
                  operands.drop_front(map.getNumDims()));
}

} // namespace sluice::importing
