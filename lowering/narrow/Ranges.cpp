#include "lowering/narrow/Ranges.h"

#include "lowering/narrow/Carried.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace sluice::narrowing {

static ConstantIntRanges between(unsigned bits, int64_t least, int64_t most) {
  return ConstantIntRanges::fromSigned(APInt(bits, least, true), APInt(bits, most, true));
}

static ConstantIntRanges anyValueOf(Type type) {
  unsigned bits = ConstantIntRanges::getStorageBitwidth(type);
  return type.isIndex() ? between(bits, INT32_MIN, INT32_MAX) : ConstantIntRanges::maxRange(bits);
}

Ranges::Ranges(Operation *root) {
  // An overflow that the source has promised away is taken to wrap, as the instructions do.
  root->walk([](arith::ArithIntegerOverflowFlagsInterface op) {
    op->setAttr(
        op.getIntegerOverflowAttrName(),
        arith::IntegerOverflowFlagsAttr::get(op->getContext(), arith::IntegerOverflowFlags::none));
  });
  // The first pass knows nothing of carried values, and shows how far one trip can move them.
  analyse(root);
  root->walk([&](affine::AffineForOp loop) {
    measureGrowth(loop);
    noteReplacements(loop);
  });
  if (!growths.empty() || !replacements.empty())
    analyse(root);
}

void Ranges::analyse(Operation *root) {
  known.clear();
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { infer(op); });
}

ConstantIntRanges Ranges::of(Value value) {
  if (Operation *op = value.getDefiningOp();
      op && op->getNumRegions() == 0 && !known.contains(value))
    infer(op);
  return known.lookup_or(value, anyValueOf(value.getType()));
}

void Ranges::assume(Value value, const ConstantIntRanges &range) {
  known.insert_or_assign(value, range);
}

void Ranges::infer(Operation *op) {
  if (isa<affine::AffineForOp>(op))
    return inferLoop(op);
  auto isInteger = [](Type type) { return type.isSignlessIntOrIndex(); };
  if (op->getNumRegions() || op->getNumResults() != 1 || !isInteger(op->getResult(0).getType()))
    return;
  Value result = op->getResult(0);
  assume(result, anyValueOf(result.getType()));
  if (isa<affine::AffineLoadOp, memref::LoadOp>(op))
    return inferLoad(op, op->getOperand(0));
  if (!llvm::all_of(op->getOperandTypes(), isInteger))
    return;

  auto operands = llvm::map_to_vector<3>(op->getOperands(), [&](Value v) { return of(v); });
  if (isa<math::AbsIOp>(op)) {
    APInt most = llvm::APIntOps::umax(operands[0].smin().abs(), operands[0].smax().abs());
    assume(result, ConstantIntRanges::fromUnsigned(APInt::getZero(most.getBitWidth()), most));
  } else if (auto rule = dyn_cast<InferIntRangeInterface>(op);
             rule && isa<arith::ArithDialect>(op->getDialect()) && !isa<arith::CeilDivSIOp>(op)) {
    // Upstream's rule for `ceildivsi` gives the lowest integer's quotient the wrong sign.
    auto lattice = llvm::to_vector_of<IntegerValueRange, 3>(operands);
    rule.inferResultRangesFromOptional(lattice, [&](Value, const IntegerValueRange &range) {
      if (!range.isUninitialized())
        assume(result, range.getValue());
    });
  }
}

void Ranges::inferLoad(Operation *load, Value memref) {
  auto handle = memref.getDefiningOp<memref::GetGlobalOp>();
  if (!handle)
    return;
  if (!constantArrays.contains(handle)) {
    auto global =
        SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(handle, handle.getNameAttr());
    auto contents = dyn_cast_if_present<DenseIntElementsAttr>(global.getConstantInitValue());
    ConstantIntRanges range = of(load->getResult(0));
    if (contents && !contents.empty()) {
      APInt least = *contents.begin(), most = least;
      for (const APInt &element : contents) {
        least = llvm::APIntOps::smin(least, element);
        most = llvm::APIntOps::smax(most, element);
      }
      range = ConstantIntRanges::fromSigned(least, most);
    }
    constantArrays.try_emplace(handle, range);
  }
  assume(load->getResult(0), constantArrays.at(handle));
}

void Ranges::inferLoop(Operation *op) {
  auto loop = cast<affine::AffineForOp>(op);
  if (loop.hasConstantBounds() && loop.getConstantLowerBound() < loop.getConstantUpperBound())
    assume(loop.getInductionVar(),
           between(IndexType::kInternalStorageBitWidth, loop.getConstantLowerBound(),
                   loop.getConstantUpperBound() - 1));
  for (auto [initial, carried, result] :
       llvm::zip(loop.getInits(), loop.getRegionIterArgs(), loop.getResults())) {
    for (Value value : {Value(carried), Value(result)}) {
      if (auto other = replacements.find(carried); other != replacements.end())
        assume(value, of(initial).rangeUnion(other->second));
      auto growth = growths.find(value);
      if (growth == growths.end())
        continue;
      std::optional<int64_t> lowest = llvm::checkedAdd(least(initial), growth->second.least);
      std::optional<int64_t> highest = llvm::checkedAdd(most(initial), growth->second.most);
      unsigned bits = widthOf(value);
      if (lowest && highest && llvm::isIntN(bits, *lowest) && llvm::isIntN(bits, *highest))
        assume(value, between(bits, *lowest, *highest));
    }
  }
}

void Ranges::measureGrowth(Operation *op) {
  auto loop = cast<affine::AffineForOp>(op);
  if (!loop.hasConstantBounds() || loop.getConstantLowerBound() >= loop.getConstantUpperBound())
    return;
  int64_t trips = llvm::divideCeilSigned(
      loop.getConstantUpperBound() - loop.getConstantLowerBound(), loop.getStepAsInt());
  for (auto [carried, next, result] :
       llvm::zip(loop.getRegionIterArgs(), loop.getYieldedValues(), loop.getResults())) {
    std::optional<Growth> step = isNumber(result) ? growthFrom(carried, next) : std::nullopt;
    if (!step)
      continue;
    // Inside the body the last trip is still to come.
    for (auto [value, done] : {std::pair<Value, int64_t>(carried, trips - 1), {result, trips}}) {
      std::optional<int64_t> fall = llvm::checkedMul(std::min<int64_t>(step->least, 0), done);
      std::optional<int64_t> rise = llvm::checkedMul(std::max<int64_t>(step->most, 0), done);
      if (fall && rise)
        growths[value] = {*fall, *rise};
    }
  }
}

/// Only for values that no lane holds, as are the positions that frameworks keep in an i64.
void Ranges::noteReplacements(Operation *op) {
  auto loop = cast<affine::AffineForOp>(op);
  for (auto [carried, next] : llvm::zip(loop.getRegionIterArgs(), loop.getYieldedValues()))
    if (std::optional<Choice> choice = choiceBetween(next, carried); choice && isWide(next))
      replacements.try_emplace(carried, of(choice->taken->get()));
}

/// Follows a chain of sums and inner loops back from `value` to `start`.
std::optional<Ranges::Growth> Ranges::growthFrom(Value start, Value value) {
  Growth total;
  while (value != start) {
    Growth link;
    Operation *op = value.getDefiningOp();
    if (auto inner = growths.find(value); op && inner != growths.end()) {
      link = inner->second;
      value = cast<affine::AffineForOp>(op).getInits()[cast<OpResult>(value).getResultNumber()];
    } else if (isa_and_present<arith::AddIOp, arith::SubIOp>(op)) {
      // The chain is the operand about which less is known.
      Value term = op->getOperand(1);
      value = op->getOperand(0);
      bool subtracts = isa<arith::SubIOp>(op);
      if (!subtracts && of(term) == anyValueOf(term.getType()))
        std::swap(term, value);
      if (least(term) == INT64_MIN)
        return std::nullopt;
      link = subtracts ? Growth{-most(term), -least(term)} : Growth{least(term), most(term)};
    } else {
      return std::nullopt;
    }
    if (llvm::AddOverflow(total.least, link.least, total.least) ||
        llvm::AddOverflow(total.most, link.most, total.most))
      return std::nullopt;
  }
  return total;
}

bool Ranges::fits(Value value, unsigned bits, bool isSigned) {
  ConstantIntRanges range = of(value);
  return isSigned ? range.smin().isSignedIntN(bits) && range.smax().isSignedIntN(bits)
                  : range.umax().isIntN(bits);
}

unsigned Ranges::laneFor(ValueRange values, bool isSigned) {
  unsigned width = widthOf(values.front());
  for (unsigned bits : laneWidths)
    if (bits < width && llvm::all_of(values, [&](Value v) { return fits(v, bits, isSigned); }))
      return bits;
  return width;
}

void Ranges::replace(Value from, Value to) {
  if (!known.contains(to))
    assume(to, of(from));
  from.replaceAllUsesWith(to);
}

void Ranges::eraseDeadOps(Operation *root) {
  for (std::vector<Operation *> leaves = leavesOf(root); Operation *op : llvm::reverse(leaves)) {
    if (!isOpTriviallyDead(op))
      continue;
    for (Value result : op->getResults())
      forget(result);
    constantArrays.erase(op);
    op->erase();
  }
}

} // namespace sluice::narrowing
