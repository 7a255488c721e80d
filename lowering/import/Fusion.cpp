#include "lowering/import/Fusion.h"

#include "lowering/import/Build.h"
#include "lowering/import/Constants.h"

#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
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

void fuseElementwise(func::FuncOp function) {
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

    // Where only a reshape to fewer dimensions uses the result, the op gives that shape itself.
    Operation *replaced = op;
    Values starts = op.getOutputs();
    auto collapse = op->hasOneUse() && op.getNumResults() == 1
                        ? dyn_cast<tensor::CollapseShapeOp>(*op->user_begin())
                        : nullptr;
    if (collapse)
      kept = loopsKeptBy(collapse, resultMap);
    if (collapse && std::ssize(kept) == collapse.getResultType().getRank()) {
      replaced = collapse;
      starts = {tensor::CollapseShapeOp::create(build, collapse.getType(), starts.front(),
                                                collapse.getReassociation())};
    } else {
      kept = llvm::map_to_vector(resultMap.getResults(), [](AffineExpr expr) {
        return cast<AffineDimExpr>(expr).getPosition();
      });
    }

    auto nested = GenericOp::create(
        build, replaced->getResultTypes(), starts, starts,
        SmallVector<AffineMap>(2 * starts.size(), build.getMultiDimIdentityMap(kept.size())),
        SmallVector<utils::IteratorType>(kept.size(), utils::IteratorType::parallel),
        [&](OpBuilder &inside, Location, ValueRange arguments) {
          OpBuilder::InsertionGuard guard(build);
          build.restoreInsertionPoint(inside.saveInsertionPoint());
          buildBody(arguments.take_front(starts.size()));
        });
    replaceOp(replaced, nested.getResults());
    if (replaced != op)
      op.erase();
  }

private:
  /// The loop behind each dimension of a reshape, up to the first that merges several long ones.
  static SmallVector<unsigned> loopsKeptBy(tensor::CollapseShapeOp collapse, AffineMap resultMap) {
    SmallVector<unsigned> loops;
    for (const ReassociationIndices &group : collapse.getReassociationIndices()) {
      auto longer = llvm::filter_to_vector(
          group, [&](int64_t dim) { return collapse.getSrcType().getDimSize(dim) != 1; });
      if (longer.size() > 1)
        break;
      loops.push_back(resultMap.getDimPosition(longer.empty() ? group.front() : longer.front()));
    }
    return loops;
  }

  void buildBody(ValueRange starts) {
    Values counters(op.getNumLoops(), build.index(0));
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

/// Upstream can build a value inside the tensor that it is inserted in only if that exists by then.
void fillPaddingEarly(tensor::InsertSliceOp insert) {
  auto fill = insert.getDest().getDefiningOp<linalg::FillOp>();
  auto empty = fill ? fill.getOutputs().front().getDefiningOp<tensor::EmptyOp>() : nullptr;
  if (!empty || empty->getNumOperands() || !empty->hasOneUse() ||
      !fill.getInputs().front().getDefiningOp<arith::ConstantOp>())
    return;
  auto producer = insert.getSource().getDefiningOp<GenericOp>();
  if (!producer || producer->getBlock() != fill->getBlock() || fill->isBeforeInBlock(producer))
    return;
  // Constants are at the function's start.
  empty->moveBefore(producer);
  fill->moveBefore(producer);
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

  function.walk(fillPaddingEarly);
  (void)bufferization::eliminateEmptyTensors(rewriter, function);
}

} // namespace sluice::importing
