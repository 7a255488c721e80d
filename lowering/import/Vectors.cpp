// A vector becomes a small array and each op a loop over its lanes, which the planner is free to
// fuse and to vectorize for the target. An op reads all of its lanes before the next one writes.
#include "lowering/import/Steps.h"
#include "lowering/import/Views.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace sluice::importing {
namespace {

using arith::CmpIPredicate;

constexpr StringLiteral handleAttrName = "sluice.lanes";

VectorType vectorTypeOf(Value value) { return dyn_cast<VectorType>(value.getType()); }

/// Until all users are lowered, a vector is a cast of the array that holds its lanes, or of the one
/// scalar that is in all of them.
Value asVector(Build &build, Value lanes, Type type) {
  auto handle = UnrealizedConversionCastOp::create(build, type, lanes);
  handle->setAttr(handleAttrName, build.getUnitAttr());
  return handle.getResult(0);
}

Value lanesOf(Value vector) { return vector.getDefiningOp()->getOperand(0); }

/// Lowers one op, whose vector operands are in arrays already.
class LaneBuilder {
public:
  explicit LaneBuilder(Operation *op) : op(op), build(op) {}

  LogicalResult lower() {
    return TypeSwitch<Operation *, LogicalResult>(op)
        .Case<scf::ForOp, scf::IfOp, arith::ConstantOp, vector::BroadcastOp, vector::StepOp,
              vector::CreateMaskOp, vector::ConstantMaskOp, vector::ExtractOp, vector::InsertOp,
              vector::ExtractStridedSliceOp, vector::InsertStridedSliceOp, vector::ShapeCastOp,
              vector::TransposeOp, vector::ShuffleOp, vector::InterleaveOp, vector::DeinterleaveOp,
              vector::FromElementsOp, vector::ToElementsOp, vector::ReductionOp,
              vector::MultiDimReductionOp, vector::ContractionOp, vector::OuterProductOp,
              vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp, vector::MaskedStoreOp,
              vector::GatherOp, vector::ScatterOp, vector::TransferReadOp, vector::TransferWriteOp>(
            [&](auto typed) {
              if (Values results = lower(typed); !op->getNumRegions())
                replaceOp(op, results);
              return success();
            })
        .Default([&](Operation *) { return lowerElementwise(); });
  }

private:
  using LaneFn = function_ref<Value(ValueRange)>;

  /// A lane of a vector; a scalar is the same in all lanes.
  Value lane(Value value, ValueRange at) {
    if (!vectorTypeOf(value))
      return value;
    if (auto handle = lanesOf(value); !isa<MemRefType>(handle.getType()))
      return handle;
    return memref::LoadOp::create(build, lanesOf(value), at);
  }

  Values shapeOf(Value value) {
    return vectorTypeOf(value) ? build.indices(vectorTypeOf(value).getShape()) : Values();
  }

  Value allocate(Value like) {
    VectorType type = vectorTypeOf(like);
    return memref::AllocaOp::create(
        build,
        MemRefType::get(type ? type.getShape() : ArrayRef<int64_t>(), getElementTypeOrSelf(like)));
  }

  void fill(Value lanes, LaneFn compute) {
    build.forEach(sizesOf(build, lanes),
                  [&](ValueRange at) { memref::StoreOp::create(build, compute(at), lanes, at); });
  }

  Value copyOf(Value value) {
    Value lanes = allocate(value);
    fill(lanes, [&](ValueRange at) { return lane(value, at); });
    return lanes;
  }

  /// The op's result, a vector or a scalar, from the array that holds it.
  Values resultIn(Value lanes) {
    Type type = op->getResult(0).getType();
    return {isa<VectorType>(type) ? asVector(build, lanes, type)
                                  : memref::LoadOp::create(build, lanes, ValueRange())};
  }

  Value compute(Value result, LaneFn laneAt) {
    if (!vectorTypeOf(result))
      return laneAt({});
    Value lanes = allocate(result);
    fill(lanes, laneAt);
    return asVector(build, lanes, result.getType());
  }
  Values compute(LaneFn laneAt) { return {compute(op->getResult(0), laneAt)}; }

  /// `base`, with `at` added to its last entries.
  Values offset(ValueRange base, ValueRange at) {
    Values sum = base;
    for (auto [entry, step] : llvm::zip(MutableArrayRef(sum).take_back(at.size()), at))
      entry = build.add(entry, step);
    return sum;
  }

  Values position(ArrayRef<OpFoldResult> leading, ValueRange rest) {
    Values all =
        llvm::map_to_vector(leading, [&](OpFoldResult entry) { return build.index(entry); });
    llvm::append_range(all, rest);
    return all;
  }

  Values padded(ArrayAttr offsets, Value vector) {
    auto all =
        llvm::map_to_vector(offsets, [](Attribute a) { return cast<IntegerAttr>(a).getInt(); });
    all.resize(vectorTypeOf(vector).getRank());
    return build.indices(all);
  }

  Value both(Value a, Value b) { return a && b ? arith::AndIOp::create(build, a, b) : a ? a : b; }

  Value loadIf(Value condition, Value memref, ValueRange indices, Value otherwise) {
    auto load = [&] { return Values{memref::LoadOp::create(build, memref, indices)}; };
    if (!condition)
      return load().front();
    return build.choose(condition, otherwise.getType(), load, [&] { return Values{otherwise}; })[0];
  }

  void storeIf(Value condition, Value value, Value memref, ValueRange indices) {
    auto store = [&] {
      memref::StoreOp::create(build, value, memref, indices);
      return Values();
    };
    condition ? build.choose(condition, {}, store, nullptr) : store();
  }

  void accumulate(vector::CombiningKind kind, Value value, Value lanes, ValueRange at,
                  arith::FastMathFlagsAttr flags = nullptr) {
    Value total = memref::LoadOp::create(build, lanes, at);
    total = vector::makeArithReduction(build, op->getLoc(), kind, total, value, flags);
    memref::StoreOp::create(build, total, lanes, at);
  }

  /// The product of two lanes, each first widened to `type`.
  Value product(Value a, Value b, Type type) {
    bool isFloat = isa<FloatType>(type);
    for (Value *factor : {&a, &b})
      if (factor->getType() != type)
        *factor =
            isFloat ? arith::ExtFOp::create(build, type, *factor) : build.convert(*factor, type);
    return isFloat ? arith::MulFOp::create(build, a, b) : build.multiply(a, b);
  }

  LogicalResult lowerElementwise() {
    bool isBitcast = isa<vector::BitCastOp>(op) && vectorTypeOf(op->getOperand(0)).getShape() ==
                                                       vectorTypeOf(op->getResult(0)).getShape();
    if (!isBitcast && !op->hasTrait<OpTrait::Elementwise>())
      return emitError(op->getLoc())
             << "'" << op->getName() << "' is not supported on vectors; write it on scalars";
    StringRef name = isBitcast                ? "arith.bitcast"
                     : isa<vector::FMAOp>(op) ? "math.fma"
                                              : op->getName().getStringRef();
    auto types = llvm::map_to_vector(op->getResultTypes(),
                                     [](Type type) { return getElementTypeOrSelf(type); });
    Values results;
    for (OpResult result : op->getResults())
      results.push_back(compute(result, [&](ValueRange at) {
        auto inputs = llvm::map_to_vector(op->getOperands(), [&](Value v) { return lane(v, at); });
        return build
            .OpBuilder::create(op->getLoc(), build.getStringAttr(name), inputs, types,
                               op->getAttrs())
            ->getResult(result.getResultNumber());
      }));
    replaceOp(op, results);
    return success();
  }

  /// Gives a vector that a loop or an if passes along one array, which its terminators will fill.
  void passInMemory(Value passed, Value lanes) {
    retype(passed, lanes.getType(), [&](Build &after) {
      return asVector(after, lanes,
                      VectorType::get(cast<MemRefType>(lanes.getType()).getShape(),
                                      getElementTypeOrSelf(lanes)))
          .getDefiningOp();
    });
  }

  /// Has `yield` store its vectors in `arrays`, and pass those arrays on.
  static void yieldInto(Operation *yield, ValueRange arrays) {
    Build build(yield);
    SmallVector<Operation *> stores;
    for (auto [operand, lanes] : llvm::zip(yield->getOpOperands(), arrays)) {
      if (!lanes)
        continue;
      Values origin(cast<MemRefType>(lanes.getType()).getRank(), build.index(0));
      Value next = operand.get();
      // Values that trade places must all be read before any is overwritten.
      if (yield->getNumOperands() > 1 && isa<scf::ForOp>(yield->getParentOp()))
        next = vector::BroadcastOp::create(build, next.getType(), next);
      stores.push_back(vector::StoreOp::create(build, next, lanes, origin));
      operand.set(lanes);
    }
    for (Operation *store : stores)
      store->moveBefore(yield);
  }

  Values lower(scf::ForOp loop) {
    Values arrays(loop.getNumResults());
    for (auto [initial, argument, result, lanes] :
         llvm::zip(loop.getInitArgsMutable(), loop.getRegionIterArgs(), loop.getResults(), arrays))
      if (vectorTypeOf(result)) {
        lanes = copyOf(initial.get());
        initial.set(lanes);
        passInMemory(argument, lanes);
        passInMemory(result, lanes);
      }
    yieldInto(loop.getBody()->getTerminator(), arrays);
    return {};
  }

  Values lower(scf::IfOp choice) {
    Values arrays(choice.getNumResults());
    for (auto [result, lanes] : llvm::zip(choice.getResults(), arrays))
      if (vectorTypeOf(result))
        passInMemory(result, lanes = allocate(result));
    yieldInto(choice.thenYield(), arrays);
    yieldInto(choice.elseYield(), arrays);
    return {};
  }

  Values lower(arith::ConstantOp constant) {
    auto values = cast<DenseElementsAttr>(constant.getValue());
    if (values.isSplat())
      return {asVector(build, arith::ConstantOp::create(build, values.getSplatValue<TypedAttr>()),
                       constant.getType())};
    ArrayRef<int64_t> shape = values.getType().getShape();
    Type element = values.getElementType();
    return {asVector(build,
                     constantTable(build, values.reshape(RankedTensorType::get(shape, element))),
                     constant.getType())};
  }

  Values lower(vector::BroadcastOp broadcast) {
    Value source = broadcast.getSource();
    if (!vectorTypeOf(source))
      return {asVector(build, source, broadcast.getType())};
    return compute([&](ValueRange at) {
      Values from = at.take_back(vectorTypeOf(source).getRank());
      for (auto [index, size] : llvm::zip(from, vectorTypeOf(source).getShape()))
        index = size == 1 ? build.index(0) : index;
      return lane(source, from);
    });
  }

  Values lower(vector::StepOp) {
    return compute([](ValueRange at) { return at.front(); });
  }

  Values maskBelow(ValueRange ends) {
    return compute([&](ValueRange at) {
      Value inside;
      for (auto [dim, end] : llvm::enumerate(ends))
        inside = both(
            inside, build.compare(CmpIPredicate::slt, at.empty() ? build.index(0) : at[dim], end));
      return inside;
    });
  }
  Values lower(vector::CreateMaskOp mask) { return maskBelow(mask.getOperands()); }
  Values lower(vector::ConstantMaskOp mask) {
    return maskBelow(build.indices(mask.getMaskDimSizes()));
  }

  Values lower(vector::ExtractOp extract) {
    return compute([&](ValueRange at) {
      return lane(extract.getSource(), position(extract.getMixedPosition(), at));
    });
  }

  Values overwrite(Value whole, Value part, ValueRange origin) {
    Value lanes = copyOf(whole);
    build.forEach(shapeOf(part),
                  [&](ValueRange at) { storeIf({}, lane(part, at), lanes, offset(origin, at)); });
    return resultIn(lanes);
  }
  Values lower(vector::InsertOp insert) {
    Values origin = position(insert.getMixedPosition(), {});
    origin.resize(insert.getDestVectorType().getRank(), build.index(0));
    return overwrite(insert.getDest(), insert.getValueToStore(), origin);
  }
  Values lower(vector::InsertStridedSliceOp insert) {
    return overwrite(insert.getDest(), insert.getValueToStore(),
                     padded(insert.getOffsets(), insert.getDest()));
  }

  Values lower(vector::ExtractStridedSliceOp slice) {
    Values origin = padded(slice.getOffsets(), slice.getSource());
    return compute([&](ValueRange at) { return lane(slice.getSource(), offset(origin, at)); });
  }

  Values lower(vector::ShapeCastOp cast) {
    return compute([&](ValueRange at) {
      return lane(cast.getSource(),
                  build.delinearize(build.linearize(at, shapeOf(cast)), shapeOf(cast.getSource())));
    });
  }

  Values lower(vector::TransposeOp transpose) {
    return compute([&](ValueRange at) {
      Values from(at.size());
      for (auto [index, dim] : llvm::zip(at, transpose.getPermutation()))
        from[dim] = index;
      return lane(transpose.getVector(), from);
    });
  }

  Values lower(vector::ShuffleOp shuffle) {
    Value lanes = allocate(shuffle);
    VectorType type = shuffle.getV1VectorType();
    int64_t firstCount = type.getRank() ? type.getDimSize(0) : 1;
    Values rowShape(llvm::drop_begin(shapeOf(shuffle)));
    for (auto [row, pick] : llvm::enumerate(shuffle.getMask()))
      build.forEach(rowShape, [&](ValueRange at) {
        bool isFirst = pick < firstCount;
        Values from = position(
            {build.getIndexAttr(isFirst ? std::max<int64_t>(pick, 0) : pick - firstCount)}, at);
        Value value = lane(isFirst ? shuffle.getV1() : shuffle.getV2(),
                           ArrayRef(from).take_back(type.getRank()));
        storeIf({}, value, lanes, position({build.getIndexAttr(row)}, at));
      });
    return resultIn(lanes);
  }

  /// `at`, as the place of an even or an odd lane in a vector twice as long.
  Values interleaved(ValueRange at, int64_t parity) {
    Values place = at.empty() ? Values{build.index(0)} : Values(at);
    place.back() = build.add(build.multiply(place.back(), build.index(2)), build.index(parity));
    return place;
  }
  Values lower(vector::InterleaveOp interleave) {
    Value lanes = allocate(interleave);
    build.forEach(shapeOf(interleave.getLhs()), [&](ValueRange at) {
      for (auto [parity, half] : llvm::enumerate(op->getOperands()))
        storeIf({}, lane(half, at), lanes, interleaved(at, parity));
    });
    return resultIn(lanes);
  }
  Values lower(vector::DeinterleaveOp split) {
    return llvm::map_to_vector(op->getResults(), [&](OpResult half) {
      return compute(half, [&](ValueRange at) {
        return lane(split.getSource(), interleaved(at, half.getResultNumber()));
      });
    });
  }

  Values placeOf(int64_t number, Value vector) {
    return build.delinearize(build.index(number), shapeOf(vector));
  }
  Values lower(vector::FromElementsOp gather) {
    Value lanes = allocate(gather);
    for (auto [number, element] : llvm::enumerate(gather.getElements()))
      storeIf({}, element, lanes, placeOf(number, gather));
    return resultIn(lanes);
  }
  Values lower(vector::ToElementsOp split) {
    return llvm::map_to_vector(op->getResults(), [&](OpResult element) {
      return lane(split.getSource(), placeOf(element.getResultNumber(), split.getSource()));
    });
  }

  Values lower(vector::ReductionOp reduction) {
    Value source = reduction.getVector(), start = reduction.getAcc();
    if (vectorTypeOf(source).getRank() == 0 && !start)
      return {lane(source, {})};
    Value total = copyOf(start ? start : lane(source, build.index(0)));
    SmallVector<Build::Bounds> rest;
    for (Value size : shapeOf(source))
      rest.push_back({build.index(start ? 0 : 1), size, build.index(1)});
    build.nest(rest, {}, [&](ValueRange at, ValueRange) {
      accumulate(reduction.getKind(), lane(source, at), total, {}, reduction.getFastmathAttr());
      return Values();
    });
    return resultIn(total);
  }

  Values lower(vector::MultiDimReductionOp reduction) {
    Value totals = copyOf(reduction.getAcc());
    build.forEach(shapeOf(reduction.getSource()), [&](ValueRange at) {
      Values kept;
      for (auto [index, isReduced] : llvm::zip(at, reduction.getReductionMask()))
        if (!isReduced)
          kept.push_back(index);
      accumulate(reduction.getKind(), lane(reduction.getSource(), at), totals, kept);
    });
    return resultIn(totals);
  }

  Values lower(vector::ContractionOp contraction) {
    Value totals = copyOf(contraction.getAcc());
    SmallVector<int64_t> sizes;
    contraction.getIterationBounds(sizes);
    SmallVector<AffineMap> maps = contraction.getIndexingMapsArray();
    build.forEach(build.indices(sizes), [&](ValueRange at) {
      Value term = product(lane(contraction.getLhs(), build.apply(maps[0], at)),
                           lane(contraction.getRhs(), build.apply(maps[1], at)),
                           getElementTypeOrSelf(totals));
      accumulate(contraction.getKind(), term, totals, build.apply(maps[2], at));
    });
    return resultIn(totals);
  }

  Values lower(vector::OuterProductOp outer) {
    return compute([&](ValueRange at) -> Value {
      Value a = lane(outer.getLhs(), at.front()), b = lane(outer.getRhs(), at.back());
      Value total = outer.getAcc() ? lane(outer.getAcc(), at) : Value();
      if (!total)
        return product(a, b, a.getType());
      // The op promises one rounding.
      if (isa<FloatType>(a.getType()) && outer.getKind() == vector::CombiningKind::ADD)
        return math::FmaOp::create(build, a, b, total);
      return vector::makeArithReduction(build, op->getLoc(), outer.getKind(),
                                        product(a, b, a.getType()), total);
    });
  }

  template <typename Access>
  Values subscripts(Access access, ValueRange at) {
    if constexpr (llvm::is_one_of<Access, vector::GatherOp, vector::ScatterOp>::value)
      return offset(access.getOffsets(),
                    build.convert(lane(access.getIndices(), at), build.getIndexType()));
    else
      return offset(access.getIndices(), at);
  }

  template <typename Load>
  Values read(Load load, Value mask, Value otherwise) {
    return compute([&](ValueRange at) {
      return loadIf(mask ? lane(mask, at) : mask, load.getBase(), subscripts(load, at),
                    mask ? lane(otherwise, at) : mask);
    });
  }
  Values lower(vector::LoadOp load) { return read(load, {}, {}); }
  Values lower(vector::MaskedLoadOp load) { return read(load, load.getMask(), load.getPassThru()); }
  Values lower(vector::GatherOp load) { return read(load, load.getMask(), load.getPassThru()); }

  template <typename Store>
  Values write(Store store, Value mask) {
    build.forEach(shapeOf(store.getValueToStore()), [&](ValueRange at) {
      storeIf(mask ? lane(mask, at) : mask, lane(store.getValueToStore(), at), store.getBase(),
              subscripts(store, at));
    });
    return {};
  }
  Values lower(vector::StoreOp store) { return write(store, {}); }
  Values lower(vector::MaskedStoreOp store) { return write(store, store.getMask()); }
  Values lower(vector::ScatterOp store) { return write(store, store.getMask()); }

  /// Where a lane of a transfer lies, and whether it takes part: null where it always does.
  template <typename Transfer>
  std::pair<Values, Value> locate(Transfer transfer, ValueRange at) {
    Values indices = transfer.getIndices(), maskIndices(indices.size());
    Value isActive;
    for (auto [dim, expr] : llvm::enumerate(transfer.getPermutationMap().getResults())) {
      auto along = dyn_cast<AffineDimExpr>(expr);
      if (!along)
        continue;
      Value &index = indices[along.getPosition()];
      index = build.add(index, maskIndices[along.getPosition()] = at[dim]);
      if (!transfer.isDimInBounds(dim)) {
        Value size = memref::DimOp::create(build, transfer.getBase(), along.getPosition());
        isActive = both(isActive, build.compare(CmpIPredicate::slt, index, size));
      }
    }
    if (Value mask = transfer.getMask()) {
      // A mask has the dimensions that the transfer moves along, in the memref's order.
      llvm::erase(maskIndices, Value());
      maskIndices.resize(vectorTypeOf(mask).getRank(), build.index(0));
      isActive = both(isActive, lane(mask, maskIndices));
    }
    return {indices, isActive};
  }

  Values lower(vector::TransferReadOp read) {
    return compute([&](ValueRange at) {
      auto [indices, isActive] = locate(read, at);
      return loadIf(isActive, read.getBase(), indices, read.getPadding());
    });
  }

  Values lower(vector::TransferWriteOp write) {
    build.forEach(shapeOf(write.getVector()), [&](ValueRange at) {
      auto [indices, isActive] = locate(write, at);
      storeIf(isActive, lane(write.getVector(), at), write.getBase(), indices);
    });
    return {};
  }

  Operation *op;
  Build build;
};

LogicalResult checkVectorType(Type type, Location place) {
  if (auto array = dyn_cast<MemRefType>(type); array && isa<VectorType>(array.getElementType()))
    return emitError(place, "an array of vectors is not supported; make the lanes a dimension");
  if (auto vector = dyn_cast<VectorType>(type); vector && vector.isScalable())
    return emitError(place, "scalable vectors are not supported; give the vector a fixed length");
  return success();
}

LogicalResult lowerBlock(Block &block) {
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    if (llvm::any_of(types, [&](Type type) { return failed(checkVectorType(type, op->getLoc())); }))
      return failure();
    bool hasRegions = op->getNumRegions() > 0;
    bool isHandle = isa<UnrealizedConversionCastOp>(op) && op->hasAttr(handleAttrName);
    if (!isHandle && llvm::any_of(types, llvm::IsaPred<VectorType>) &&
        failed(LaneBuilder(op).lower()))
      return failure();
    if (hasRegions)
      for (Region &region : op->getRegions())
        for (Block &inner : region)
          if (failed(lowerBlock(inner)))
            return failure();
  }
  return success();
}

} // namespace

LogicalResult lowerVectors(func::FuncOp function) {
  for (Value argument : function.getArguments())
    if (vectorTypeOf(argument))
      return emitError(argument.getLoc(), "a kernel cannot take a vector; pass a memref");
  if (failed(lowerBlock(function.front())))
    return failure();
  function.walk([](UnrealizedConversionCastOp handle) {
    if (handle->use_empty())
      handle.erase();
  });
  return success();
}

} // namespace sluice::importing
