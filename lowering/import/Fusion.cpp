#include "lowering/import/Fusion.h"

#include "lowering/import/Build.h"
#include "lowering/import/Constants.h"
#include "lowering/import/PartialSums.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace sluice::importing {
namespace {

using linalg::GenericOp;

/// Fusion must not compute an element more than once.
bool isWorthFusing(OpOperand *operand) {
  auto producer = operand->get().getDefiningOp<GenericOp>();
  if (!producer)
    return true;
  if (producer->getBlock() != operand->getOwner()->getBlock())
    return false;
  if (producer.isSingleYieldOp())
    return true;
  auto consumer = cast<linalg::LinalgOp>(operand->getOwner());
  AffineMap map = consumer.getMatchingIndexingMap(operand);
  for (auto [loop, size] : llvm::enumerate(consumer.getStaticLoopRanges()))
    if (size != 1 && !map.getResultPosition(getAffineDimExpr(loop, map.getContext())))
      return false;
  // Asking for a size is not a use of the elements.
  return llvm::all_of(producer->getUses(), [&](OpOperand &use) {
    return isa<tensor::DimOp>(use.getOwner()) ||
           (use.getOwner() == consumer && use.get() == operand->get() &&
            consumer.getMatchingIndexingMap(&use) == map);
  });
}

/// Upstream's canonical forms, of tensor and linalg ops only: some of its other rewrites, as of
/// casts to `index` and back, change results.
void rewriteTensors(func::FuncOp function, function_ref<void(RewritePatternSet &)> addPatterns) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  for (StringRef name : {"linalg", "tensor"}) {
    context->getOrLoadDialect(name)->getCanonicalizationPatterns(patterns);
    for (RegisteredOperationName op : context->getRegisteredOperationsByDialect(name))
      op.getCanonicalizationPatterns(patterns, context);
  }
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  addPatterns(patterns);
  (void)applyPatternsGreedily(function, std::move(patterns),
                              GreedyRewriteConfig().setUseTopDownTraversal());
}

/// Has an elementwise op read past a reshape that only adds or drops dimensions of size one.
bool readPastReshape(GenericOp op, OpOperand &input) {
  Operation *reshape = input.get().getDefiningOp();
  if (!isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(reshape))
    return false;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  AffineMap &map = maps[input.getOperandNumber()];
  SmallVector<AffineExpr> along, results;
  for (auto [expr, size] : llvm::zip(map.getResults(), op.getShape(&input)))
    if (size != 1)
      along.push_back(expr);
  auto isLong = [](int64_t size) { return size != 1; };
  ArrayRef<int64_t> shape = cast<ShapedType>(reshape->getOperand(0).getType()).getShape();
  if (!llvm::equal(llvm::filter_to_vector(shape, isLong),
                   llvm::filter_to_vector(op.getShape(&input), isLong)) ||
      llvm::count_if(shape, ShapedType::isDynamic) > 1)
    return false;
  const AffineExpr *next = along.begin();
  for (int64_t size : shape)
    results.push_back(isLong(size) ? *next++ : getAffineConstantExpr(0, op.getContext()));
  map = AffineMap::get(map.getNumDims(), 0, results, op.getContext());
  op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  input.set(reshape->getOperand(0));
  return true;
}

void fuseElementwise(func::FuncOp function) {
  function.walk([](GenericOp op) {
    if (op.getNumResults() && op.getIndexingMapsArray().back().isPermutation())
      for (OpOperand *input : op.getDpsInputOperands())
        while (readPastReshape(op, *input))
          ;
  });
  rewriteTensors(function, [](RewritePatternSet &patterns) {
    linalg::populateElementwiseOpsFusionPatterns(patterns, isWorthFusing);
  });
}

/// Turns a reduction into an elementwise op whose body loops over one result's terms, so that
/// elementwise fusion can join it with what comes before and after.
class ReductionNester {
public:
  explicit ReductionNester(GenericOp op) : op(op), build(op) {}

  void run() {
    AffineMap resultMap = op.getIndexingMapsArray().back();
    auto isResultMap = [&](OpOperand &init) {
      return op.getMatchingIndexingMap(&init) == resultMap;
    };
    op.getReductionDims(reduced);
    if (reduced.empty() || !op.hasPureTensorSemantics() || !resultMap.isProjectedPermutation() ||
        resultMap.getNumResults() != op.getNumParallelLoops() ||
        llvm::any_of(reduced, [&](unsigned loop) { return resultMap.isFunctionOfDim(loop); }) ||
        !llvm::all_of(op.getDpsInitsMutable(), isResultMap))
      return;
    for (Range range : cast<linalg::LinalgOp>(*op).createLoopRanges(build, op.getLoc()))
      sizes.push_back(build.index(range.size));

    for (AffineExpr expr : resultMap.getResults())
      kept.push_back(cast<AffineDimExpr>(expr).getPosition());

    // The start values become inputs, so that the op that makes them can fuse too.
    ValueRange starts = op.getOutputs();
    SmallVector<AffineMap> maps(2 * starts.size(), build.getMultiDimIdentityMap(kept.size()));
    auto empties = llvm::map_to_vector(op.getResultTypes(), [&](Type type) -> Value {
      Values dynamicSizes;
      for (auto [loop, size] : llvm::zip(kept, cast<ShapedType>(type).getShape()))
        if (ShapedType::isDynamic(size))
          dynamicSizes.push_back(sizes[loop]);
      return tensor::EmptyOp::create(build, type, dynamicSizes);
    });
    auto nested = GenericOp::create(
        build, op.getResultTypes(), starts, empties, maps,
        SmallVector<utils::IteratorType>(kept.size(), utils::IteratorType::parallel),
        [&](OpBuilder &inside, Location, ValueRange arguments) {
          OpBuilder::InsertionGuard guard(build);
          build.restoreInsertionPoint(inside.saveInsertionPoint());
          buildBody(arguments.take_front(starts.size()));
        });
    replaceOp(op, nested.getResults());
  }

private:
  void buildBody(ValueRange starts) {
    Values counters(op.getNumLoops());
    for (auto [dim, loop] : llvm::enumerate(kept))
      counters[loop] = linalg::IndexOp::create(build, dim);
    auto lengths = llvm::map_to_vector(reduced, [&](unsigned loop) { return sizes[loop]; });
    Values totals = build.nest(lengths, starts, [&](ValueRange inner, ValueRange carried) {
      for (auto [loop, counter] : llvm::zip(reduced, inner))
        counters[loop] = counter;
      Values arguments;
      for (OpOperand *input : op.getDpsInputOperands())
        arguments.push_back(op.isScalar(input)
                                ? input->get()
                                : tensor::ExtractOp::create(
                                      build, input->get(),
                                      build.apply(op.getMatchingIndexingMap(input), counters)));
      llvm::append_range(arguments, carried);
      op.walk([&](linalg::IndexOp index) { replaceOp(index, counters[index.getDim()]); });
      return build.absorb(*op.getBody(), arguments);
    });
    linalg::YieldOp::create(build, totals);
  }

  GenericOp op;
  Build build;
  Values sizes;
  SmallVector<unsigned> reduced, kept;
};

/// Makes a tensor exist before `op`, if it does already or is merely empty or filled.
bool bringBefore(Value tensor, Operation *op) {
  Operation *maker = tensor.getDefiningOp();
  if (!maker || maker->getBlock() != op->getBlock() || maker->isBeforeInBlock(op))
    return true;
  if (!isa<tensor::EmptyOp, linalg::FillOp, arith::ConstantOp>(maker) ||
      !llvm::all_of(maker->getOperands(), [&](Value operand) { return bringBefore(operand, op); }))
    return false;
  maker->moveBefore(op);
  return true;
}

/// Has an op write straight into the padded or concatenated tensor that its result is put in.
void buildInsideDestination(tensor::InsertSliceOp insert) {
  auto producer = insert.getSource().getDefiningOp<GenericOp>();
  if (!producer || producer->getBlock() != insert->getBlock() || insert->getNumOperands() != 2 ||
      !insert.getDest().hasOneUse())
    return;
  OpOperand *init = producer.getTiedOpOperand(cast<OpResult>(insert.getSource()));
  if (!init->get().getDefiningOp<tensor::EmptyOp>() || !bringBefore(insert.getDest(), producer))
    return;
  Build build(producer);
  auto partOf = [&](Value whole) {
    return tensor::ExtractSliceOp::create(build, insert.getSourceType(), whole,
                                          insert.getMixedOffsets(), insert.getMixedSizes(),
                                          insert.getMixedStrides());
  };
  init->set(partOf(insert.getDest()));
  insert->moveAfter(producer);
  // Other users read it from there too, or bufferization would keep a copy for them.
  build.setInsertionPointAfter(insert);
  if (Value result = insert.getSource(); !result.hasOneUse())
    result.replaceAllUsesExcept(partOf(insert), insert);
}

} // namespace

void fuseTensorOps(func::FuncOp function) {
  foldConstantTensors(function);
  rewriteTensors(function, [](RewritePatternSet &patterns) {
    linalg::populateDecomposePadPatterns(patterns);
    tensor::populateDecomposeTensorConcatPatterns(patterns);
  });
  foldZeroPoints(function);

  IRRewriter rewriter(function.getContext());
  function.walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (!isa<GenericOp, linalg::FillOp>(op) && op.hasPureTensorSemantics())
      (void)linalg::generalizeNamedOp(rewriter, op);
  });
  foldConstantTensors(function);
  fuseElementwise(function);
  layOutWeights(function);
  SmallVector<GenericOp> generics;
  function.walk([&](GenericOp op) { generics.push_back(op); });
  for (GenericOp op : generics)
    ReductionNester(op).run();
  fuseElementwise(function);

  shortenPartialSums(function);
  function.walk(buildInsideDestination);
}

} // namespace sluice::importing
