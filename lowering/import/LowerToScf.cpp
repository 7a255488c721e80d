#include "lowering/import/Build.h"
#include "lowering/import/Steps.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Iterators.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::affine;

namespace sluice::importing {
namespace {

using arith::CmpIPredicate;

template <typename Combine>
Value combine(Build &build, AffineMap map, ValueRange operands) {
  Values values = build.apply(map, operands);
  Value result = values.front();
  for (Value value : llvm::drop_begin(values))
    result = build.createOrFold<Combine>(result, value);
  return result;
}

template <typename Access>
Values subscripts(Build &build, Access op) {
  return build.apply(op.getAffineMap(), op.getMapOperands());
}

Values lower(Build &build, AffineForOp loop) {
  Build::Bounds bounds{
      combine<arith::MaxSIOp>(build, loop.getLowerBoundMap(), loop.getLowerBoundOperands()),
      combine<arith::MinSIOp>(build, loop.getUpperBoundMap(), loop.getUpperBoundOperands()),
      build.index(loop.getStepAsInt())};
  return build.nest(bounds, loop.getInits(), [&](ValueRange counter, ValueRange carried) {
    return build.absorb(*loop.getBody(), llvm::to_vector(llvm::concat<Value>(counter, carried)));
  });
}

Values lower(Build &build, AffineParallelOp loop) {
  SmallVector<Build::Bounds> bounds;
  for (auto [dim, step] : llvm::enumerate(loop.getSteps()))
    bounds.push_back(
        {combine<arith::MaxSIOp>(build, loop.getLowerBoundMap(dim), loop.getLowerBoundsOperands()),
         combine<arith::MinSIOp>(build, loop.getUpperBoundMap(dim), loop.getUpperBoundsOperands()),
         build.index(step)});
  SmallVector<arith::AtomicRMWKind> kinds;
  Values identities;
  for (auto [kind, type] : llvm::zip(loop.getReductions(), loop.getResultTypes())) {
    kinds.push_back(static_cast<arith::AtomicRMWKind>(cast<IntegerAttr>(kind).getInt()));
    identities.push_back(arith::getIdentityValue(kinds.back(), type, build, loop.getLoc()));
  }
  return build.nest(bounds, identities, [&](ValueRange counters, ValueRange carried) {
    Values results = build.absorb(*loop.getBody(), counters);
    for (auto [kind, total, result] : llvm::zip(kinds, carried, results))
      result = arith::getReductionOp(kind, build, loop.getLoc(), total, result);
    return results;
  });
}

Values lower(Build &build, AffineIfOp choice) {
  IntegerSet set = choice.getIntegerSet();
  AffineMap map = AffineMap::get(set.getNumDims(), set.getNumSymbols(), set.getConstraints(),
                                 build.getContext());
  Value holds = arith::ConstantIntOp::create(build, 1, 1);
  for (auto [value, isEquality] :
       llvm::zip(build.apply(map, choice.getOperands()), set.getEqFlags()))
    holds = build.createOrFold<arith::AndIOp>(
        build.compare(isEquality ? CmpIPredicate::eq : CmpIPredicate::sge, value, build.index(0)),
        holds);
  auto otherwise = [&] { return build.absorb(*choice.getElseBlock(), {}); };
  return build.choose(
      holds, choice.getResultTypes(), [&] { return build.absorb(*choice.getThenBlock(), {}); },
      choice.hasElse() ? otherwise : function_ref<Values()>());
}

Values lower(Build &build, AffineMinOp op) {
  return {combine<arith::MinSIOp>(build, op.getMap(), op.getOperands())};
}

Values lower(Build &build, AffineMaxOp op) {
  return {combine<arith::MaxSIOp>(build, op.getMap(), op.getOperands())};
}

Values lower(Build &build, AffineLoadOp op) {
  return {memref::LoadOp::create(build, op.getMemRef(), subscripts(build, op))};
}

Values lower(Build &build, AffineStoreOp op) {
  memref::StoreOp::create(build, op.getValue(), op.getMemRef(), subscripts(build, op));
  return {};
}

Values lower(Build &build, AffineVectorLoadOp op) {
  return {vector::LoadOp::create(build, op.getVectorType(), op.getMemRef(), subscripts(build, op))};
}

Values lower(Build &build, AffineVectorStoreOp op) {
  vector::StoreOp::create(build, op.getValue(), op.getMemRef(), subscripts(build, op));
  return {};
}

Values lower(Build &build, AffineDmaStartOp op) {
  memref::DmaStartOp::create(build, op.getSrcMemRef(),
                             build.apply(op.getSrcMap(), op.getSrcIndices()), op.getDstMemRef(),
                             build.apply(op.getDstMap(), op.getDstIndices()), op.getNumElements(),
                             op.getTagMemRef(), build.apply(op.getTagMap(), op.getTagIndices()),
                             op.getStride(), op.getNumElementsPerStride());
  return {};
}

Values lower(Build &build, AffineDmaWaitOp op) {
  memref::DmaWaitOp::create(build, op.getTagMemRef(),
                            build.apply(op.getTagMap(), op.getTagIndices()), op.getNumElements());
  return {};
}

Values basisOf(Build &build, ArrayRef<OpFoldResult> paddedBasis) {
  return llvm::map_to_vector(paddedBasis,
                             [&](OpFoldResult size) { return size ? build.index(size) : Value(); });
}

Values lower(Build &build, AffineLinearizeIndexOp op) {
  return {build.linearize(op.getMultiIndex(), basisOf(build, op.getPaddedBasis()))};
}

Values lower(Build &build, AffineDelinearizeIndexOp op) {
  return build.delinearize(op.getLinearIndex(), basisOf(build, op.getPaddedBasis()));
}

Values lower(Build &build, scf::ParallelOp loop) {
  SmallVector<Build::Bounds> bounds;
  for (auto [lower, upper, step] :
       llvm::zip(loop.getLowerBound(), loop.getUpperBound(), loop.getStep()))
    bounds.push_back({lower, upper, step});
  return build.nest(bounds, loop.getInitVals(), [&](ValueRange counters, ValueRange carried) {
    Operation *reduce = loop.getBody()->getTerminator();
    std::vector<Region> combiners(reduce->getNumRegions());
    for (auto [combiner, region] : llvm::zip(combiners, reduce->getRegions()))
      combiner.takeBody(region);
    Values results = build.absorb(*loop.getBody(), counters);
    for (auto [combiner, total, result] : llvm::zip(combiners, carried, results))
      result = build.absorb(combiner.front(), {total, result}).front();
    return results;
  });
}

Values lower(Build &build, scf::ForallOp loop) {
  SmallVector<Build::Bounds> bounds;
  for (auto [lower, upper, step] :
       llvm::zip(loop.getMixedLowerBound(), loop.getMixedUpperBound(), loop.getMixedStep()))
    bounds.push_back({build.index(lower), build.index(upper), build.index(step)});
  return build.nest(bounds, {}, [&](ValueRange counters, ValueRange) {
    return build.absorb(*loop.getBody(), counters);
  });
}

Values lower(Build &build, scf::IndexSwitchOp op, unsigned firstCase = 0) {
  if (firstCase == op.getNumCases())
    return build.absorb(op.getDefaultBlock(), {});
  return build.choose(
      build.compare(CmpIPredicate::eq, op.getArg(), build.index(op.getCases()[firstCase])),
      op.getResultTypes(), [&] { return build.absorb(op.getCaseBlock(firstCase), {}); },
      [&] { return lower(build, op, firstCase + 1); });
}

Values lower(Build &build, memref::AtomicRMWOp op) {
  Value old = memref::LoadOp::create(build, op.getMemref(), op.getIndices());
  Value updated = op.getKind() == arith::AtomicRMWKind::assign
                      ? op.getValue()
                      : arith::getReductionOp(op.getKind(), build, op.getLoc(), old, op.getValue());
  memref::StoreOp::create(build, updated, op.getMemref(), op.getIndices());
  return {old};
}

Values lower(Build &build, index::ConstantOp op) {
  return {build.index(op.getValue().getSExtValue())};
}

Values lower(Build &build, index::BoolConstantOp op) {
  return {arith::ConstantIntOp::create(build, op.getValue(), 1)};
}

Values lower(Build &build, index::CmpOp op) {
  CmpIPredicate predicate = *arith::symbolizeCmpIPredicate(stringifyEnum(op.getPred()));
  return {build.compare(predicate, op.getLhs(), op.getRhs())};
}

/// The arith op that does what an op of the index dialect does.
StringRef arithTwinOf(Operation *op) {
  static const llvm::StringMap<StringRef> twins = {
      {"index.add", "arith.addi"},           {"index.sub", "arith.subi"},
      {"index.mul", "arith.muli"},           {"index.divs", "arith.divsi"},
      {"index.divu", "arith.divui"},         {"index.rems", "arith.remsi"},
      {"index.remu", "arith.remui"},         {"index.maxs", "arith.maxsi"},
      {"index.maxu", "arith.maxui"},         {"index.mins", "arith.minsi"},
      {"index.minu", "arith.minui"},         {"index.shl", "arith.shli"},
      {"index.shrs", "arith.shrsi"},         {"index.shru", "arith.shrui"},
      {"index.and", "arith.andi"},           {"index.or", "arith.ori"},
      {"index.xor", "arith.xori"},           {"index.ceildivs", "arith.ceildivsi"},
      {"index.ceildivu", "arith.ceildivui"}, {"index.floordivs", "arith.floordivsi"},
      {"index.casts", "arith.index_cast"},   {"index.castu", "arith.index_castui"}};
  return twins.lookup(op->getName().getStringRef());
}

void lowerUndefined(Build &build, Operation *op) {
  TypedAttr zero = build.getZeroAttr(op->getResult(0).getType());
  if (!zero)
    return;
  // C compilers store an undefined value in each local variable.
  for (Operation *user : llvm::make_early_inc_range(op->getUsers()))
    if (!isa<IndexType>(zero.getType()) && isa<memref::StoreOp, AffineStoreOp>(user))
      user->erase();
  replaceOp(op, arith::ConstantOp::create(build, zero)->getResults());
}

void lowerOther(Build &build, Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (isa<scf::ExecuteRegionOp, memref::AllocaScopeOp>(op))
    replaceByBlock(op, op->getRegion(0).front(), {});
  else if (isa<memref::DeallocOp, memref::PrefetchOp, AffinePrefetchOp>(op))
    op->erase();
  else if (isa<memref::AssumeAlignmentOp, memref::DistinctObjectsOp>(op))
    replaceOp(op, op->getOperands());
  else if (name == "llvm.mlir.undef" || name == "llvm.mlir.poison" || name == "ub.poison")
    lowerUndefined(build, op);
  else if (StringRef twin = arithTwinOf(op); !twin.empty())
    replaceOp(op, build
                      .OpBuilder::create(op->getLoc(), build.getStringAttr(twin), op->getOperands(),
                                         op->getResultTypes())
                      ->getResults());
}

} // namespace

void lowerToScf(func::FuncOp function) {
  function.getContext()->loadDialect<vector::VectorDialect>();
  // Backwards, so that an op's users have been visited by the time that it is.
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    // A loop that carries tensors is lowered once they are memrefs.
    if (isa<func::FuncOp>(op) || (isa<scf::ForallOp>(op) && op->getNumResults()))
      return;
    Build build(op);
    TypeSwitch<Operation *>(op)
        .Case<AffineForOp, AffineParallelOp, AffineIfOp, AffineMinOp, AffineMaxOp, AffineLoadOp,
              AffineStoreOp, AffineVectorLoadOp, AffineVectorStoreOp, AffineDmaStartOp,
              AffineDmaWaitOp, AffineLinearizeIndexOp, AffineDelinearizeIndexOp, scf::ParallelOp,
              scf::ForallOp, scf::IndexSwitchOp, memref::AtomicRMWOp, index::ConstantOp,
              index::BoolConstantOp, index::CmpOp>(
            [&](auto typed) { replaceOp(op, lower(build, typed)); })
        .Default([&](Operation *) { lowerOther(build, op); });
  });
}

} // namespace sluice::importing
