#include "lowering/gather/Gather.h"

#include "dialects/MemoryOps.h"
#include "lowering/Repeatable.h"
#include "lowering/gather/Fetch.h"
#include "lowering/gather/Subscript.h"

#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice::gathering {
namespace {

using affine::AffineForOp;

/// Loads this close share a box, and a box takes in gaps this wide.
constexpr int64_t nearby = 16, widestPace = 4;
constexpr size_t largestSlice = 64;

/// The ops under `scope` that give some values, in order, and the counters that they depend on.
struct Slice {
  Operation *scope;
  SetVector<Operation *> ops;
  DenseSet<Value> counters;

  /// False unless the value can be computed again before `scope`, given the counters.
  bool add(Value value, size_t depth = 0) {
    Operation *op = value.getDefiningOp();
    if (!scope->isAncestor(value.getParentBlock()->getParentOp()) || ops.contains(op))
      return true;
    if (!op)
      return affine::isAffineForInductionVar(value) && (counters.insert(value), true);
    if (depth + ops.size() > largestSlice || !isRepeatableUnder(scope, op) ||
        !llvm::all_of(op->getOperands(), [&](Value operand) { return add(operand, depth + 1); }))
      return false;
    ops.insert(op);
    return true;
  }
};

/// Whether the planner can tell nothing of where a subscript goes in `loop`. It follows sums,
/// products and clamps of counters.
bool dependsOnData(const Subscript &subscript, AffineForOp loop) {
  using namespace arith;
  Slice slice{loop};
  return !llvm::all_of(llvm::make_first_range(subscript.terms),
                       [&](Value value) { return slice.add(value); }) ||
         !llvm::all_of(slice.ops, llvm::IsaPred<affine::AffineApplyOp, ConstantOp, AddIOp, SubIOp,
                                                MulIOp, MinSIOp, MaxSIOp, CmpIOp, SelectOp,
                                                IndexCastOp, IndexCastUIOp, ExtSIOp, TruncIOp>);
}

/// Neighbouring loads of one array, and the fetches that would serve them.
class Lookup {
public:
  Lookup(memref::LoadOp first, const CompileOptions &options)
      : first(first), type(first.getMemRefType()), options(options) {
    affine::getAffineForIVs(*first, &loops);
    subscripts = llvm::map_to_vector(first.getIndices(), Subscript::of);
  }

  /// Returns the loads that it has left without users.
  SmallVector<memref::LoadOp> run() {
    if (loops.empty() || llvm::none_of(subscripts, [&](const Subscript &subscript) {
          return dependsOnData(subscript, loops.front());
        }))
      return {};
    findNeighbours();
    size_t depth = 0;
    while (depth <= loops.size() && !layOut(depth))
      ++depth;
    // One copy of the whole array would also serve the other loads beside these.
    if (depth > loops.size() ||
        cyclesOfFetches(depth) * loadsInBlock / loads.size() >= cyclesOfWholeArray())
      return {};
    redirectLoads(fetch());
    return llvm::to_vector(llvm::make_first_range(loads));
  }

private:
  struct Span {
    int64_t low = 0, high = 0;
  };

  void findNeighbours() {
    for (auto load : first->getBlock()->getOps<memref::LoadOp>()) {
      if (load.getMemref() != first.getMemref())
        continue;
      ++loadsInBlock;
      if (load->isBeforeInBlock(first))
        continue;
      SmallVector<int64_t> shifts;
      for (auto [index, own] : llvm::zip(load.getIndices(), subscripts))
        if (Subscript other = Subscript::of(index);
            other.movesLike(own) && std::abs(int64_t{other.constant} - own.constant) <= nearby)
          shifts.push_back(other.constant);
      if (shifts.size() == subscripts.size())
        loads.emplace_back(load, shifts);
    }
  }

  static int64_t tripsOf(AffineForOp loop) {
    return affine::getConstantTripCount(loop).value_or(0);
  }

  bool isInBox(Value value) const {
    return llvm::is_contained(inner, affine::getForInductionVarOwner(value)) &&
           !slice.counters.contains(value);
  }

  /// The values of a subscript's constants and of its counters in the box. A counter that would
  /// leave wide gaps is taken out of the box.
  Span spanOf(size_t dimension) {
    Span span{INT64_MAX, INT64_MIN};
    for (ArrayRef<int64_t> shifts : llvm::make_second_range(loads))
      span = {std::min(span.low, shifts[dimension]), std::max(span.high, shifts[dimension])};
    auto terms = llvm::filter_to_vector(subscripts[dimension].terms,
                                        [&](auto term) { return isInBox(term.first); });
    llvm::stable_sort(terms, [](auto a, auto b) {
      return std::abs(int64_t{a.second}) < std::abs(int64_t{b.second});
    });
    for (auto [counter, weight] : terms) {
      AffineForOp loop = affine::getForInductionVarOwner(counter);
      int64_t start = weight * loop.getConstantLowerBound(), pace = weight * loop.getStepAsInt();
      int64_t end = start + pace * (tripsOf(loop) - 1);
      if (std::abs(pace) > widestPace * (span.high - span.low + 1) || !llvm::isInt<32>(start) ||
          !llvm::isInt<32>(end))
        slice.counters.insert(counter);
      else
        span = {span.low + std::min(start, end), span.high + std::max(start, end)};
    }
    return span;
  }

  /// Tries fetching before the loop at `depth`, or past the last one, just before the load.
  bool layOut(size_t depth) {
    inner = ArrayRef(loops).drop_front(depth);
    slice = {inner.empty() ? first.getOperation() : AffineForOp(inner.front())};
    Operation *around = first;
    for (AffineForOp loop : llvm::reverse(inner))
      if (std::exchange(around, loop)->getParentOp() != loop || !loop.hasConstantBounds() ||
          !tripsOf(loop))
        return false;
    for (const Subscript &subscript : subscripts)
      for (Value value : llvm::make_first_range(subscript.terms))
        if (!affine::isAffineForInductionVar(value) && !slice.add(value))
          return false;

    for (size_t known = SIZE_MAX;
         std::exchange(known, slice.counters.size()) != slice.counters.size();)
      spans =
          llvm::map_to_vector(llvm::seq(subscripts.size()), [&](size_t at) { return spanOf(at); });
    rows = llvm::filter_to_vector(
        inner, [&](AffineForOp loop) { return !isInBox(loop.getInductionVar()); });
    sizes = llvm::map_to_vector(spans, [](Span span) { return span.high - span.low + 1; });
    double bytes = storageBytes(type.getElementType());
    for (int64_t size : llvm::concat<int64_t>(llvm::map_to_vector(rows, tripsOf), sizes))
      bytes *= size;
    // An outer loop with a fetch for each iteration is better left for the planner to tile.
    return bytes <= options.bufferBytes() / 8.0 && (rows.empty() || rows.front() != inner.front());
  }

  double cyclesOfFetches(size_t depth) const {
    constexpr double manyTrips = 1 << 16;
    double cycles = fetchCycles(sizes, type.getElementType(), options.target);
    for (AffineForOp loop :
         llvm::concat<const AffineForOp>(ArrayRef(loops).take_front(depth), rows))
      cycles *= tripsOf(loop) ? tripsOf(loop) : manyTrips;
    return cycles + options.target.dram.latency;
  }

  /// A tile of the array has all of each dimension that data moves along. Rows shorter than a
  /// burst cost as much as one.
  double cyclesOfWholeArray() const {
    double bytes = storageBytes(type.getElementType()), columnBytes = bytes, burst = 1;
    for (auto [dimension, subscript, size] : llvm::enumerate(subscripts, type.getShape())) {
      bool isWhole = dependsOnData(subscript, loops.front());
      if (ShapedType::isDynamic(size) && isWhole)
        return INFINITY;
      int64_t known = ShapedType::isDynamic(size) ? 1 : size;
      bytes *= known;
      if (isWhole)
        columnBytes *= known;
      else if (dimension + 1 == subscripts.size())
        burst = std::min(known, nearby);
    }
    double columns = std::min(burst, std::floor(0.75 * options.bufferBytes() / columnBytes));
    return columns < 1 ? INFINITY : bytes * burst / columns / options.target.dram.bytesPerCycle;
  }

  /// The number of the iteration of a loop with constant bounds.
  static AffineExpr tripOf(AffineForOp loop, AffineExpr counter) {
    return (counter - loop.getConstantLowerBound()).floorDiv(loop.getStepAsInt());
  }

  Value fetch() {
    ImplicitLocOpBuilder builder(first.getLoc(), slice.scope);
    SmallVector<int64_t> shape = llvm::map_to_vector(rows, tripsOf);
    shape.append(sizes);
    Value temporary =
        memref::AllocOp::create(builder, MemRefType::get(shape, type.getElementType()));
    auto enter = [&](int64_t trips) -> Value {
      auto loop = AffineForOp::create(builder, 0, trips);
      builder.setInsertionPointToStart(loop.getBody());
      return loop.getInductionVar();
    };
    // A loop of its own keeps the fetch out of the statements around it.
    if (rows.empty())
      enter(1);
    SmallVector<Value> row =
        llvm::map_to_vector(rows, [&](AffineForOp loop) { return enter(tripsOf(loop)); });
    IRMapping copies;
    for (auto [loop, trip] : llvm::zip(rows, row)) {
      AffineExpr counter =
          builder.getAffineDimExpr(0) * loop.getStepAsInt() + loop.getConstantLowerBound();
      copies.map(loop.getInductionVar(),
                 affine::AffineApplyOp::create(builder, AffineMap::get(1, 0, counter), trip));
    }
    for (Operation *op : slice.ops)
      builder.clone(*op, copies);

    SmallVector<Value> corner;
    for (auto [subscript, span] : llvm::zip(subscripts, spans)) {
      Value &sum = corner.emplace_back(
          arith::ConstantIndexOp::create(builder, static_cast<int32_t>(span.low)));
      for (auto [value, weight] : subscript.terms) {
        if (isInBox(value))
          continue;
        Value term = getValueOrCreateCastToIndexLike(builder, first.getLoc(), sum.getType(),
                                                     copies.lookupOrDefault(value));
        term = builder.createOrFold<arith::MulIOp>(term,
                                                   arith::ConstantIndexOp::create(builder, weight));
        sum = builder.createOrFold<arith::AddIOp>(term, sum);
      }
    }
    createFetch(builder, first.getMemref(), corner, sizes, temporary, row);
    return temporary;
  }

  void redirectLoads(Value temporary) {
    auto counters = llvm::map_to_vector(
        inner, [](AffineForOp loop) -> Value { return loop.getInductionVar(); });
    auto dimensionOf = [&](Value counter) {
      return getAffineDimExpr(llvm::find(counters, counter) - counters.begin(), type.getContext());
    };
    for (auto &[load, shifts] : loads) {
      SmallVector<AffineExpr> indices;
      for (AffineForOp loop : rows)
        indices.push_back(tripOf(loop, dimensionOf(loop.getInductionVar())));
      for (auto [subscript, shift, span] : llvm::zip(subscripts, shifts, spans)) {
        AffineExpr &index =
            indices.emplace_back(getAffineConstantExpr(shift - span.low, type.getContext()));
        for (auto [value, weight] : subscript.terms)
          if (isInBox(value))
            index = index + dimensionOf(value) * weight;
      }
      OpBuilder builder(load);
      load.replaceAllUsesWith(affine::AffineLoadOp::create(
                                  builder, load.getLoc(), temporary,
                                  AffineMap::get(counters.size(), 0, indices, type.getContext()),
                                  counters)
                                  .getResult());
    }
  }

  memref::LoadOp first;
  MemRefType type;
  const CompileOptions &options;
  SmallVector<AffineForOp> loops;
  SmallVector<Subscript> subscripts;
  SmallVector<std::pair<memref::LoadOp, SmallVector<int64_t>>> loads; ///< With their constants.
  int loadsInBlock = 0;

  ArrayRef<AffineForOp> inner;   ///< The loops that come after the fetches.
  SmallVector<AffineForOp> rows; ///< Those of them that need a fetch for each iteration.
  Slice slice{};
  SmallVector<Span> spans;
  SmallVector<int64_t> sizes;
};

/// Whether a fetch for `load` would be a statement of its own, on an array that never changes.
bool canBeFetched(memref::LoadOp load, Operation *function) {
  for (Operation *op = load->getParentOp(); op != function; op = op->getParentOp())
    if (!isa<AffineForOp, affine::AffineIfOp>(op))
      return false;
  return memorySpaceOf(load.getMemref()) == MemorySpace::Dram &&
         !isWrittenUnder(function, load.getMemref());
}

void gatherIn(Operation *function, const CompileOptions &options) {
  std::vector<memref::LoadOp> loads;
  function->walk([&](memref::LoadOp load) { loads.push_back(load); });
  SetVector<Operation *> served;
  for (memref::LoadOp load : loads)
    if (!served.contains(load) && canBeFetched(load, function))
      served.insert_range(Lookup(load, options).run());
  for (Operation *load : served)
    load->erase();
}

} // namespace
} // namespace sluice::gathering

LogicalResult sluice::gatherLookups(ModuleOp module, const CompileOptions &options) {
  // A kernel that moves its own data is compiled as it is written.
  if (module.walk([](TransferOp) { return WalkResult::interrupt(); }).wasInterrupted())
    return success();
  for (auto function : module.getOps<FunctionOpInterface>())
    gathering::gatherIn(function, options);
  return success();
}
