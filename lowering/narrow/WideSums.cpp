// An i64 or i48 sum that a loop carries becomes sums of words with no carries between them, which
// lanes can hold and combine in any order. One adds the terms' low words and wraps. A second adds
// the upper halves of those words exactly, and so tells how often the first has wrapped. Terms of
// more than a word need a third for their high words.
#include "lowering/import/Ranges.h"
#include "lowering/narrow/Carried.h"
#include "lowering/narrow/Steps.h"
#include "target/Rv32.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::arith;

namespace sluice::narrowing {
namespace {

using rv32::wordBits;
using Parts = SmallVector<Value, 3>;

constexpr unsigned halfBits = wordBits / 2;
/// The sum of so many half words fits a word.
constexpr uint64_t mostTerms = uint64_t{1} << halfBits;

AffineForOp loopOf(BlockArgument carried) {
  return cast<AffineForOp>(carried.getOwner()->getParentOp());
}

/// Whether lanes can compute a value: no i64 on the way to it comes from memory or from a loop.
bool comesFromWords(Value value, int &stepsLeft) {
  if (!isWide(value))
    return true;
  --stepsLeft;
  Operation *op = value.getDefiningOp();
  return stepsLeft >= 0 && op && isa<ArithDialect, math::MathDialect>(op->getDialect()) &&
         llvm::all_of(op->getOperands(),
                      [&](Value operand) { return comesFromWords(operand, stepsLeft); });
}

/// A carried value that nothing reads on its way through additions and inner loops.
struct Sum {
  BlockArgument carried;
  uint64_t termsInTrip = 0;
  uint64_t trips = 0;
  bool termsFitWords = true;
  SmallVector<Value> innerResults; ///< Of the loops on that way.
};

std::optional<Sum> findSum(BlockArgument carried, Ranges &ranges, importing::Ranges &counters) {
  AffineForOp loop = loopOf(carried);
  importing::Interval span = counters.of(loop.getInductionVar());
  Sum sum{carried, 0, (static_cast<uint64_t>(span.high) - span.low) / loop.getStepAsInt() + 1};
  for (Value running = carried; running.hasOneUse();) {
    OpOperand &use = *running.use_begin();
    Operation *op = use.getOwner();
    if (op->getBlock() != loop.getBody())
      break;
    if (op == loop.getBody()->getTerminator())
      return sum.termsInTrip && use.getOperandNumber() + 1 == carried.getArgNumber()
                 ? std::optional(sum)
                 : std::nullopt;
    if (auto inner = dyn_cast<AffineForOp>(op)) {
      BlockArgument next = inner.getTiedLoopRegionIterArg(&use);
      std::optional<Sum> own = findSum(next, ranges, counters);
      if (!own)
        break;
      sum.termsInTrip = llvm::SaturatingMultiplyAdd(own->trips, own->termsInTrip, sum.termsInTrip);
      sum.termsFitWords &= own->termsFitWords;
      sum.innerResults.append(own->innerResults);
      running = sum.innerResults.emplace_back(inner.getResult(next.getArgNumber() - 1));
      continue;
    }
    if (!isa<AddIOp>(op) && !(isa<SubIOp>(op) && use.getOperandNumber() == 0))
      break;
    Value term = op->getOperand(1 - use.getOperandNumber());
    if (int steps = 64; !comesFromWords(term, steps))
      break;
    sum.termsInTrip = llvm::SaturatingAdd<uint64_t>(sum.termsInTrip, 1);
    sum.termsFitWords &=
        ranges.fits(term, wordBits, true) && (isa<AddIOp>(op) || ranges.least(term) > INT32_MIN);
    running = op->getResult(0);
  }
  return std::nullopt;
}

/// Puts a loop around `loop` that runs it for `trips` iterations at a time.
void runInChunks(AffineForOp loop, int64_t trips) {
  Build build(loop);
  AffineForOp outer = createLoopLike(build, loop, loop.getInits());
  outer.setStep(trips * loop.getStepAsInt());
  loop.replaceAllUsesWith(outer.getResults());
  loop->moveBefore(outer.getBody(), outer.getBody()->end());
  build.setInsertionPointAfter(loop);
  affine::AffineYieldOp::create(build, loop.getResults());
  for (auto [initial, carried] : llvm::zip(loop.getInitsMutable(), outer.getRegionIterArgs()))
    initial.set(carried);

  AffineMap ends = loop.getUpperBoundMap();
  SmallVector<Value> operands = loop.getUpperBoundOperands();
  operands.insert(operands.begin(), outer.getInductionVar());
  ends = ends.shiftDims(1).insertResult(build.getAffineDimExpr(0) + outer.getStepAsInt(), 0);
  loop.setUpperBound(operands, ends);
  loop.setLowerBound(outer.getInductionVar(), build.getDimIdentityMap());
}

void addTerm(Build &build, Parts &parts, Value term) {
  Value low = build.resize(term, wordBits);
  Parts pieces = {low, parts.size() == 2 ? build.with<ShRSIOp>(low, halfBits)
                                         : build.with<ShRUIOp>(low, halfBits)};
  if (parts.size() > 2)
    pieces.push_back(build.resize(build.with<ShRUIOp>(term, wordBits), wordBits));
  for (auto [part, piece] : llvm::zip(parts, pieces))
    part = build.make<AddIOp>(part, piece);
}

/// Has the loop carry parts in place of `carried`, and gives their final values. The users of its
/// old result go to `standIn`.
Parts carryInParts(BlockArgument carried, const Parts &initials, Value standIn) {
  AffineForOp loop = loopOf(carried);
  Block *body = loop.getBody();
  Operation *yield = body->getTerminator();
  unsigned position = carried.getArgNumber() - 1;
  Parts parts;
  for (Value initial : initials)
    parts.push_back(body->addArgument(initial.getType(), loop.getLoc()));
  // Each link of the chain hands its one user on to `carried` as it goes.
  while (*carried.user_begin() != yield) {
    OpOperand &use = *carried.use_begin();
    Operation *op = use.getOwner();
    if (auto inner = dyn_cast<AffineForOp>(op)) {
      parts = carryInParts(inner.getTiedLoopRegionIterArg(&use), parts, carried);
      continue;
    }
    Build build(op);
    Value term = build.resize(op->getOperand(1 - use.getOperandNumber()), 2 * wordBits);
    addTerm(build, parts,
            isa<SubIOp>(op) ? build.make<SubIOp>(build.integer(2 * wordBits, 0), term) : term);
    op->replaceAllUsesWith(ValueRange(carried));
    op->erase();
  }
  yield->eraseOperand(position);
  yield->insertOperands(yield->getNumOperands(), parts);
  body->eraseArgument(position + 1);

  SmallVector<Value> all = loop.getInits();
  all.erase(all.begin() + position);
  all.append(initials);
  Build build(loop);
  AffineForOp rebuilt = createLoopLike(build, loop, all);
  rebuilt.getRegion().takeBody(loop.getRegion());
  SmallVector<Value> results = rebuilt.getResults().drop_back(parts.size());
  results.insert(results.begin() + position, standIn);
  loop.replaceAllUsesWith(results);
  loop.erase();
  return rebuilt.getResults().take_back(parts.size());
}

void split(const Sum &sum) {
  AffineForOp loop = loopOf(sum.carried);
  Value initial = loop.getTiedLoopInit(sum.carried)->get();
  Build build(loop);
  Parts zeros(sum.termsFitWords ? 2 : 3, build.integer(wordBits, 0));
  build.setInsertionPointAfter(loop);
  auto total = AddIOp::create(build, initial, initial);
  Parts parts = carryInParts(sum.carried, zeros, total);

  build.setInsertionPoint(total);
  auto shifted = [&](Value part, unsigned amount, bool isSigned) {
    return build.with<ShLIOp>(build.resize(part, 2 * wordBits, isSigned), amount);
  };
  Value lowerHalves = build.make<SubIOp>(parts[0], build.with<ShLIOp>(parts[1], halfBits));
  Value terms = build.make<AddIOp>(shifted(parts[1], halfBits, sum.termsFitWords),
                                   build.resize(lowerHalves, 2 * wordBits, /*isSigned=*/false));
  if (!sum.termsFitWords)
    terms = build.make<AddIOp>(terms, shifted(parts[2], wordBits, /*isSigned=*/false));
  total.setOperand(0, build.resize(terms, widthOf(total)));
}

} // namespace

void splitWideSums(Operation *root, const CompileOptions &options) {
  auto findWide = [](AffineForOp loop) {
    return llvm::any_of(loop.getResults(), isWide) ? WalkResult::interrupt()
                                                   : WalkResult::advance();
  };
  if (!root->walk(findWide).wasInterrupted())
    return;
  std::vector<Sum> sums;
  DenseSet<Value> covered;
  Ranges ranges(root);
  importing::Ranges counters(options.target.dram.bytes);
  root->walk<WalkOrder::PreOrder>([&](AffineForOp loop) {
    for (auto [carried, result] : llvm::zip(loop.getRegionIterArgs(), loop.getResults())) {
      if (!isWide(result) || covered.contains(result) || ranges.fits(result, wordBits, true) ||
          ranges.fits(result, wordBits, false))
        continue;
      std::optional<Sum> sum = findSum(carried, ranges, counters);
      if (!sum || sum->termsInTrip > mostTerms || loop.getStepAsInt() > INT16_MAX)
        continue;
      sums.push_back(*sum);
      covered.insert_range(sum->innerResults);
    }
  });
  // The sums of one loop stand together, and share their chunks.
  for (ArrayRef<Sum> rest = sums; !rest.empty();) {
    ArrayRef<Sum> own = rest.take_while(
        [&](const Sum &sum) { return sum.carried.getOwner() == rest.front().carried.getOwner(); });
    rest = rest.drop_front(own.size());
    uint64_t most = mostTerms / std::ranges::max(own, {}, &Sum::termsInTrip).termsInTrip;
    if (own.front().trips > most)
      runInChunks(loopOf(own.front().carried), most);
    llvm::for_each(own, split);
  }
}

} // namespace sluice::narrowing
