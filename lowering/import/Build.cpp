#include "lowering/import/Build.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;

namespace sluice::importing {

Value Build::index(int64_t value) { return arith::ConstantIndexOp::create(*this, value); }

Value Build::index(OpFoldResult value) {
  return getValueOrCreateConstantIndexOp(*this, getLoc(), value);
}

Values Build::indices(ArrayRef<int64_t> values) {
  return llvm::map_to_vector(values, [&](int64_t value) { return index(value); });
}

Value Build::add(Value a, Value b) { return createOrFold<arith::AddIOp>(a, b); }

Value Build::multiply(Value a, Value b) { return createOrFold<arith::MulIOp>(a, b); }

Value Build::compare(arith::CmpIPredicate predicate, Value a, Value b) {
  return createOrFold<arith::CmpIOp>(predicate, a, b);
}

Value Build::convert(Value value, Type type) {
  return getValueOrCreateCastToIndexLike(*this, getLoc(), type, value);
}

Values Build::apply(AffineMap map, ValueRange operands) {
  Values results;
  for (auto [position, expr] : llvm::enumerate(map.getResults())) {
    AffineMap single = map.getSubMap(position);
    if (auto dim = dyn_cast<AffineDimExpr>(expr))
      results.push_back(operands[dim.getPosition()]);
    else
      results.push_back(createOrFold<affine::AffineApplyOp>(single, operands));
  }
  return results;
}

Value Build::linearize(ValueRange indices, ValueRange sizes) {
  Value position = indices.empty() ? index(0) : indices.front();
  for (size_t dim = 1; dim < indices.size(); ++dim)
    position = add(multiply(position, sizes[dim]), indices[dim]);
  return position;
}

Values Build::delinearize(Value position, ValueRange sizes) {
  AffineExpr x = getAffineDimExpr(0), size = getAffineSymbolExpr(0);
  AffineMap divide = AffineMap::get(1, 1, {x.floorDiv(size), x % size}, getContext());
  Values indices(sizes.size(), position);
  for (size_t dim = sizes.size(); dim-- > 1;) {
    Values parts = apply(divide, {indices[dim], sizes[dim]});
    indices[dim - 1] = parts[0];
    indices[dim] = parts[1];
  }
  return indices;
}

Values Build::nest(ArrayRef<Bounds> loops, ValueRange initial, Body body) {
  if (loops.empty())
    return body({}, initial);
  auto loop = scf::ForOp::create(*this, loops[0].lower, loops[0].upper, loops[0].step, initial,
                                 [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(loop.getBody());
  Values results =
      nest(loops.drop_front(), loop.getRegionIterArgs(), [&](ValueRange inner, ValueRange carried) {
        Values counters{loop.getInductionVar()};
        llvm::append_range(counters, inner);
        return body(counters, carried);
      });
  scf::YieldOp::create(*this, results);
  return loop.getResults();
}

Values Build::nest(ValueRange sizes, ValueRange initial, Body body) {
  SmallVector<Bounds> loops;
  for (Value size : sizes)
    loops.push_back({index(0), size, index(1)});
  return nest(loops, initial, body);
}

void Build::forEach(ValueRange sizes, function_ref<void(ValueRange)> body) {
  nest(sizes, {}, [&](ValueRange counters, ValueRange) {
    body(counters);
    return Values();
  });
}

Values Build::choose(Value condition, TypeRange results, function_ref<Values()> then,
                     function_ref<Values()> otherwise) {
  auto choice = scf::IfOp::create(*this, results, condition, /*addThenBlock=*/true,
                                  /*addElseBlock=*/static_cast<bool>(otherwise));
  InsertionGuard guard(*this);
  for (auto [region, body] : llvm::zip(choice->getRegions(), std::array{then, otherwise}))
    if (body) {
      setInsertionPointToEnd(&region.front());
      scf::YieldOp::create(*this, body());
    }
  return choice.getResults();
}

Values Build::absorb(Block &block, ValueRange arguments) {
  for (auto [argument, value] : llvm::zip(block.getArguments(), arguments))
    argument.replaceAllUsesWith(value);
  Values yielded = block.getTerminator()->getOperands();
  block.getTerminator()->erase();
  getInsertionBlock()->getOperations().splice(getInsertionPoint(), block.getOperations());
  return yielded;
}

Value constantTable(Build &build, DenseElementsAttr values) {
  auto type = MemRefType::get(values.getType().getShape(), values.getElementType());
  OpBuilder detached(build.getContext());
  auto global = memref::GlobalOp::create(detached, build.getLoc(), "table",
                                         build.getStringAttr("private"), type, values,
                                         /*constant=*/true, /*alignment=*/nullptr);
  auto module = build.getBlock()->getParent()->getParentOfType<ModuleOp>();
  return memref::GetGlobalOp::create(build, type,
                                     SymbolTable(module).insert(global, module.begin()).getValue());
}

void replaceOp(Operation *op, ValueRange results) {
  op->replaceAllUsesWith(results);
  op->erase();
}

void replaceByBlock(Operation *op, Block &block, ValueRange arguments) {
  replaceOp(op, Build(op).absorb(block, arguments));
}

void retype(Value value, Type type, function_ref<Operation *(Build &)> castBack) {
  auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
  value.setType(type);
  Build build(&value.getParentBlock()->front());
  build.setLoc(value.getLoc());
  build.setInsertionPointAfterValue(value);
  Value old = castBack(build)->getResult(0);
  for (OpOperand *use : uses)
    use->set(old);
}

void updateSignature(func::FuncOp function) {
  function.setType(FunctionType::get(function.getContext(), function.front().getArgumentTypes(),
                                     function.front().getTerminator()->getOperandTypes()));
}

Values incomingValues(Value value) {
  if (auto select = value.getDefiningOp<arith::SelectOp>())
    return {select.getTrueValue(), select.getFalseValue()};

  auto result = dyn_cast<OpResult>(value);
  Operation *owner = result ? result.getOwner() : value.getParentBlock()->getParentOp();
  unsigned position = result ? result.getResultNumber() : cast<BlockArgument>(value).getArgNumber();
  auto yielded = [&](unsigned region, unsigned operand) {
    return owner->getRegion(region).front().getTerminator()->getOperand(operand);
  };
  if (isa<scf::IfOp, affine::AffineIfOp>(owner))
    return {yielded(0, position), yielded(1, position)};
  if (auto loop = dyn_cast<scf::WhileOp>(owner)) {
    if (value.getParentBlock() == loop.getBeforeBody())
      return {loop.getInits()[position], yielded(1, position)};
    return {loop.getConditionOp().getArgs()[position]};
  }
  if (isa<scf::ForOp, affine::AffineForOp>(owner) && (result || position-- > 0))
    return {cast<LoopLikeOpInterface>(owner).getInits()[position], yielded(0, position)};
  return {};
}

Values originsOf(Value value) {
  Values origins;
  SetVector<Value> seen;
  seen.insert(value);
  for (size_t next = 0; next < seen.size(); ++next) {
    Values incoming = incomingValues(seen[next]);
    if (incoming.empty())
      origins.push_back(seen[next]);
    seen.insert_range(incoming);
  }
  return origins;
}

} // namespace sluice::importing
