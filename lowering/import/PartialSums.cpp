#include "lowering/import/PartialSums.h"

#include "lowering/import/Build.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// The byte that `wide` is the sign extension of, or null.
Value byteUnder(Value wide) {
  auto extension = wide.getDefiningOp<arith::ExtSIOp>();
  return extension && extension.getIn().getType().isInteger(8) ? extension.getIn() : Value();
}

/// The terms that are summed in 16 bits: so many, so far apart.
struct Run {
  int64_t length = 1, spacing = 1;
};

/// Whether any bytes, times each run of weights along `dim`, sum to a 16-bit number.
bool runsFit(DenseElementsAttr weights, unsigned dim, Run run) {
  int64_t stride = computeStrides(weights.getType().getShape())[dim] * run.spacing;
  auto values = weights.getValues<int8_t>();
  for (int64_t block = 0; block < weights.size(); block += stride * run.length)
    for (int64_t first = block; first < block + stride; ++first) {
      int64_t magnitude = 0;
      for (int64_t term = 0; term < run.length; ++term)
        magnitude += std::abs(values[first + term * stride]);
      if (magnitude * -INT8_MIN > INT16_MAX)
        return false;
    }
  return true;
}

Run longestRun(scf::ForOp loop, Value weight) {
  auto read = weight.getDefiningOp<tensor::ExtractOp>();
  DenseElementsAttr weights;
  if (!read || !matchPattern(read.getTensor(), m_Constant(&weights)))
    return {};
  unsigned dim = llvm::find(read.getIndices(), loop.getInductionVar()) - read.getIndices().begin();
  ArrayRef<int64_t> shape = weights.getType().getShape();
  auto isFixed = [&](Value index) { return loop.isDefinedOutsideOfLoop(index); };
  if (dim == shape.size() || llvm::count_if(read.getIndices(), isFixed) + 1 != std::ssize(shape) ||
      !isZeroInteger(loop.getLowerBound()) || !isOneInteger(loop.getStep()) ||
      getConstantIntValue(loop.getUpperBound()) != shape[dim])
    return {};

  // Pairs save nothing where a weight, once widened, serves many results.
  Operation *layer = loop;
  while (isa<scf::ForOp>(layer))
    layer = layer->getParentOp();
  auto results =
      layer->getNumResults() ? dyn_cast<ShapedType>(layer->getResultTypes()[0]) : nullptr;
  bool isUsedOnce = results && results.hasStaticShape() && results.getNumElements() == shape.back();
  for (int64_t length = 8; length >= (isUsedOnce ? 2 : 4); length /= 2)
    // Large weights tend to be neighbours, so runs that skip some terms fit more often.
    for (int64_t spacing : {1, 2, 4})
      if (shape[dim] % (length * spacing) == 0 && runsFit(weights, dim, {length, spacing}))
        return {length, spacing};
  return {};
}

void shortenSum(scf::ForOp loop) {
  if (loop.getNumResults() != 1 || !loop.getResult(0).getType().isInteger(32) ||
      !isMemoryEffectFree(loop))
    return;
  Value total = loop.getRegionIterArg(0);
  auto sum = loop.getYieldedValues().front().getDefiningOp<arith::AddIOp>();
  if (!sum || !total.hasOneUse() || *total.user_begin() != sum)
    return;
  auto product = sum.getOperand(sum.getLhs() == total).getDefiningOp<arith::MulIOp>();
  Value input = product ? byteUnder(product.getLhs()) : Value();
  Value weight = product ? byteUnder(product.getRhs()) : Value();
  Run run = input && weight ? longestRun(loop, weight) : Run();
  if (run.length == 1)
    return;

  Build build(loop);
  int64_t blocks = *getConstantIntValue(loop.getUpperBound()) / (run.length * run.spacing);
  Values sizes = build.indices({blocks, run.length, run.spacing});
  auto sumOfRun = [&](ValueRange at, ValueRange carried) -> Values {
    Value partial;
    for (int64_t term = 0; term < run.length; ++term) {
      IRMapping copy;
      copy.map(total, carried.front());
      copy.map(loop.getInductionVar(), build.linearize({at[0], build.index(term), at[1]}, sizes));
      for (Operation &op : loop.getBody()->without_terminator())
        build.clone(op, copy);
      Value x = build.convert(copy.lookupOrDefault(input), build.getI16Type());
      Value next = build.multiply(x, build.convert(copy.lookup(weight), build.getI16Type()));
      partial = partial ? build.add(partial, next) : next;
    }
    return {build.add(carried.front(), build.convert(partial, total.getType()))};
  };
  replaceOp(loop, build.nest(ValueRange{sizes[0], sizes[2]}, loop.getInitArgs(), sumOfRun));
}

} // namespace

void shortenPartialSums(func::FuncOp function) { function.walk(shortenSum); }

} // namespace sluice::importing
