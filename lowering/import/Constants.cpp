#include "lowering/import/Constants.h"

#include "dialects/Dialect.h"
#include "lowering/import/Build.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// Folding takes about a microsecond for each op on each element.
constexpr int64_t mostFolds = 2000000;

DenseElementsAttr constantOf(Value value) {
  DenseElementsAttr elements;
  matchPattern(value, m_Constant(&elements));
  return elements;
}

Value constant(Build &build, DenseElementsAttr elements) {
  return arith::ConstantOp::create(build, elements);
}

/// Steps through a box in row-major order.
void advance(MutableArrayRef<int64_t> position, ArrayRef<int64_t> shape) {
  for (size_t dim = shape.size(); dim-- > 0; position[dim] = 0)
    if (++position[dim] < shape[dim])
      return;
}

/// Dimension `d` of the result is dimension `order[d]` of the elements, which are whole bytes.
DenseElementsAttr transposed(DenseElementsAttr elements, ArrayRef<int64_t> order) {
  ShapedType type = elements.getType();
  SmallVector<int64_t> shape = applyPermutation(type.getShape(), order), position(shape.size());
  SmallVector<int64_t> strides = applyPermutation(computeStrides(type.getShape()), order);
  int64_t width = storageBytes(type.getElementType());
  ArrayRef<char> from = elements.getRawData();
  std::vector<char> to(from.size());
  for (size_t at = 0; at < to.size(); at += width, advance(position, shape))
    std::copy_n(&from[linearize(position, strides) * width], width, &to[at]);
  return DenseElementsAttr::getFromRawBuffer(type.clone(shape), to);
}

/// What a generic's body yields for the constants in `known`, or null.
Attribute evaluate(Block &body, DenseMap<Value, Attribute> &known) {
  auto valueOf = [&](Value value) {
    Attribute attribute = known.lookup(value);
    if (!attribute)
      matchPattern(value, m_Constant(&attribute));
    return attribute;
  };
  for (Operation &op : body.without_terminator()) {
    auto operands = llvm::map_to_vector(op.getOperands(), valueOf);
    SmallVector<OpFoldResult, 1> folded;
    if (llvm::is_contained(operands, Attribute()) || failed(op.fold(operands, folded)) ||
        folded.size() != 1)
      return {};
    auto same = dyn_cast<Value>(folded.front());
    known[op.getResult(0)] = same ? valueOf(same) : cast<Attribute>(folded.front());
  }
  Attribute result = valueOf(body.getTerminator()->getOperand(0));
  return isa_and_present<IntegerAttr, FloatAttr>(result) ? result : Attribute();
}

void foldGeneric(linalg::GenericOp op) {
  if (op.getNumResults() != 1 || op.getNumReductionLoops() || op.getInputs().empty() ||
      !op.getIndexingMapsArray().back().isIdentity())
    return;
  auto type = cast<ShapedType>(op.getResult(0).getType());
  auto inputs = llvm::map_to_vector(op.getInputs(), constantOf);
  if (!type.hasStaticShape() || llvm::is_contained(inputs, DenseElementsAttr()))
    return;
  // A broadcast is cheaper to run than to store.
  auto isAsLarge = [&](DenseElementsAttr input) {
    return !input.isSplat() && input.size() >= type.getNumElements();
  };
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  auto staysInside = [](AffineMap map) { return map.isProjectedPermutation(/*allowZero=*/true); };
  if (llvm::none_of(inputs, isAsLarge) || !llvm::all_of(maps, staysInside) ||
      type.getNumElements() * std::ssize(op.getBody()->getOperations()) > mostFolds)
    return;

  SmallVector<int64_t> position(type.getRank());
  SmallVector<Attribute> results;
  DenseMap<Value, Attribute> known;
  for (; std::ssize(results) < type.getNumElements(); advance(position, type.getShape())) {
    for (auto [input, map, argument] : llvm::zip(inputs, maps, op.getBody()->getArguments())) {
      auto at = llvm::to_vector_of<uint64_t>(applyPermutationMap<int64_t>(map, position));
      known[argument] = input.getValues<Attribute>()[at];
    }
    results.push_back(evaluate(*op.getBody(), known));
    if (!results.back())
      return;
  }
  Build build(op);
  replaceOp(op, constant(build, DenseElementsAttr::get(type, results)));
}

/// The operand that holds a layer's bias: its start value, or the channels that this repeats.
OpOperand &biasOf(linalg::LinalgOp layer) {
  OpOperand &start = *layer.getDpsInitOperand(0);
  auto broadcast = start.get().getDefiningOp<linalg::GenericOp>();
  if (!broadcast || !broadcast->hasOneUse() || !broadcast.isSingleInputOutput() ||
      broadcast.getBody()->getTerminator()->getOperand(0) != broadcast.getBody()->getArgument(0))
    return start;
  SmallVector<AffineMap> maps = broadcast.getIndexingMapsArray();
  bool repeats = maps[0].getNumResults() && maps[0].isMinorIdentity() && maps[1].isIdentity();
  return repeats ? broadcast->getOpOperand(0) : start;
}

void foldZeroPoint(linalg::Conv2DNhwcFhwcQOp convolution) {
  OpOperand &inputZero = convolution->getOpOperand(2), &biasOperand = biasOf(convolution);
  DenseElementsAttr weights = constantOf(convolution->getOperand(1));
  DenseElementsAttr bias = constantOf(biasOperand.get());
  int64_t zero = getConstantIntValue(inputZero.get()).value_or(0);
  if (!weights || weights.empty() || !bias || !bias.getElementType().isInteger(32) || zero == 0 ||
      !isZeroInteger(convolution->getOperand(3)))
    return;

  int64_t channels = weights.getType().getDimSize(0);
  SmallVector<APInt> sums(channels, APInt(32, 0));
  for (auto [number, weight] : llvm::enumerate(weights.getValues<APInt>()))
    sums[number / (weights.size() / channels)] += weight.sextOrTrunc(32);
  auto adjusted = llvm::to_vector(bias.getValues<APInt>());
  for (auto [number, value] : llvm::enumerate(adjusted))
    value -= sums[number % channels] * zero;
  Build build(biasOperand.getOwner());
  biasOperand.set(constant(build, DenseElementsAttr::get(bias.getType(), adjusted)));
  inputZero.set(arith::ConstantIntOp::create(build, 0, 32));
}

void layOutWeightsOf(linalg::GenericOp op) {
  if (!op.getNumReductionLoops() || !op.hasPureTensorSemantics())
    return;
  AffineExpr innermost;
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (auto [expr, size] :
       llvm::zip(maps.back().getResults(), op.getShape(&op->getOpOperands().back())))
    innermost = size == 1 ? innermost : expr;
  Build build(op);
  for (auto [input, map] : llvm::zip(op.getDpsInputOperands(), maps)) {
    DenseElementsAttr weights = constantOf(input->get());
    std::optional<unsigned> channel = innermost ? map.getResultPosition(innermost) : std::nullopt;
    if (!weights || weights.isSplat() || weights.empty() || !channel ||
        *channel + 1 == map.getNumResults() || !weights.getElementType().isIntOrFloat() ||
        weights.getType().getElementTypeBitWidth() != 8 * storageBytes(weights.getElementType()))
      continue;
    auto order = llvm::to_vector(llvm::seq<int64_t>(map.getNumResults()));
    std::rotate(order.begin() + *channel, order.begin() + *channel + 1, order.end());
    input->set(constant(build, transposed(weights, order)));
    map = map.getSubMap(llvm::to_vector_of<unsigned>(order));
  }
  op.setIndexingMapsAttr(build.getAffineMapArrayAttr(maps));
}

} // namespace

DenseElementsAttr denseValueOf(Attribute value) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    ArrayRef<char> bytes = resource.getData();
    ShapedType type = resource.getType();
    if (!type.getElementType().isIntOrIndexOrFloat() ||
        std::cmp_not_equal(bytes.size(),
                           type.getNumElements() * storageBytes(type.getElementType())))
      return {};
    value =
        type.getElementType().isInteger(1)
            ? DenseElementsAttr::get(
                  type, ArrayRef(llvm::map_to_vector(bytes, [](char byte) { return byte != 0; })))
            : DenseElementsAttr::getFromRawBuffer(type, bytes);
  } else if (auto sparse = dyn_cast<SparseElementsAttr>(value)) {
    value =
        DenseElementsAttr::get(sparse.getType(), llvm::to_vector(sparse.getValues<Attribute>()));
  }
  return dyn_cast<DenseElementsAttr>(value);
}

void foldConstantTensors(func::FuncOp function) {
  function.walk([](Operation *op) {
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      foldGeneric(generic);
    else if (auto constant = dyn_cast<arith::ConstantOp>(op))
      if (DenseElementsAttr elements = denseValueOf(constant.getValue()))
        constant.setValueAttr(elements);
  });
}

void foldZeroPoints(func::FuncOp function) { function.walk(foldZeroPoint); }

void layOutWeights(func::FuncOp function) { function.walk(layOutWeightsOf); }

} // namespace sluice::importing
