#include "lowering/import/Views.h"

#include "dialects/MemoryOps.h"
#include "lowering/import/Steps.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// An access is copied for each array that it may reach, so their number is limited.
constexpr unsigned mostChoices = 16;

/// Rewrites subscripts of a view as subscripts of what it views.
Values subscriptsUnder(Build &build, Operation *view, ValueRange indices) {
  Value source = view->getOperand(0);
  Values under;
  if (auto subview = dyn_cast<memref::SubViewOp>(view)) {
    llvm::SmallBitVector dropped = subview.getDroppedDims();
    auto next = indices.begin();
    for (auto [dim, offset, stride] :
         llvm::enumerate(subview.getMixedOffsets(), subview.getMixedStrides())) {
      Value index = dropped[dim] ? build.index(0) : *next++;
      under.push_back(build.add(build.multiply(index, build.index(stride)), build.index(offset)));
    }
  } else if (auto expand = dyn_cast<memref::ExpandShapeOp>(view)) {
    Values sizes = sizesOf(build, expand);
    for (ArrayRef<int64_t> group : expand.getReassociationIndices())
      under.push_back(build.linearize(indices.slice(group.front(), group.size()),
                                      ArrayRef(sizes).slice(group.front(), group.size())));
  } else if (auto collapse = dyn_cast<memref::CollapseShapeOp>(view)) {
    Values sizes = sizesOf(build, source);
    for (auto [group, index] : llvm::zip(collapse.getReassociationIndices(), indices))
      under.append(build.delinearize(index, ArrayRef(sizes).slice(group.front(), group.size())));
    under.resize(sizes.size(), build.index(0));
  } else if (auto reshape = dyn_cast<memref::ReshapeOp>(view)) {
    under = build.delinearize(build.linearize(indices, sizesOf(build, reshape)),
                              sizesOf(build, source));
  } else if (auto transpose = dyn_cast<memref::TransposeOp>(view)) {
    under = build.apply(inversePermutation(transpose.getPermutation()), indices);
  } else {
    if (auto slot = dyn_cast<SlotOp>(view))
      under.push_back(slot.getIndex());
    llvm::append_range(under, indices);
  }
  return under;
}

/// Unlike other views, this one counts from the start of the root's storage.
LogicalResult foldReinterpretation(OpOperand &memref, memref::ReinterpretCastOp view) {
  Value root = rootOf(view);
  if (!cast<MemRefType>(root.getType()).getLayout().isIdentity() ||
      root.getDefiningOp<arith::SelectOp>())
    return emitError(view.getLoc(), "only one fixed array with the default layout can be "
                                    "reinterpreted; use memref.subview");
  Build build(memref.getOwner());
  Value position = build.index(view.getMixedOffsets().front());
  for (auto [index, stride] : llvm::zip(subscriptsOf(memref), view.getMixedStrides()))
    position = build.add(build.multiply(index, build.index(stride)), position);
  redirect(memref, root, build.delinearize(position, sizesOf(build, root)));
  return success();
}

LogicalResult foldAccess(Operation *access, unsigned &choices);

LogicalResult branchOn(arith::SelectOp select, OpOperand &memref, unsigned &choices) {
  Operation *access = memref.getOwner();
  if (++choices >= mostChoices)
    return emitError(access->getLoc())
           << "this may access more than " << mostChoices << " arrays; make them rows of one array";
  Build build(access);
  SmallVector<Operation *> copies;
  auto copyOn = [&](Value chosen) -> Values {
    copies.push_back(build.clone(*access));
    copies.back()->setOperand(memref.getOperandNumber(), chosen);
    return copies.back()->getResults();
  };
  replaceOp(access, build.choose(
                        select.getCondition(), access->getResultTypes(),
                        [&] { return copyOn(select.getTrueValue()); },
                        [&] { return copyOn(select.getFalseValue()); }));
  return success(succeeded(foldAccess(copies[0], choices)) &&
                 succeeded(foldAccess(copies[1], choices)));
}

LogicalResult foldAccess(Operation *access, unsigned &choices) {
  for (unsigned position = 0; position < access->getNumOperands(); ++position)
    while (isa<BaseMemRefType>(access->getOperand(position).getType())) {
      OpOperand &memref = access->getOpOperand(position);
      Operation *view = memref.get().getDefiningOp();
      if (auto select = dyn_cast_if_present<arith::SelectOp>(view))
        return branchOn(select, memref, choices);
      if (!viewedBy(memref.get()))
        break;
      if (auto reinterpretation = dyn_cast<memref::ReinterpretCastOp>(view)) {
        if (failed(foldReinterpretation(memref, reinterpretation)))
          return failure();
        continue;
      }
      Build build(access);
      redirect(memref, view->getOperand(0), subscriptsUnder(build, view, subscriptsOf(memref)));
    }
  return success();
}

void lowerCopy(memref::CopyOp copy) {
  Build build(copy);
  Value from = copy.getSource(), to = copy.getTarget();
  if (from != to)
    build.forEach(sizesOf(build, from), [&](ValueRange indices) {
      memref::StoreOp::create(build, memref::LoadOp::create(build, from, indices), to, indices);
    });
  copy.erase();
}

} // namespace

Value viewedBy(Value value) {
  Operation *op = value.getDefiningOp();
  bool isView = isa_and_present<memref::SubViewOp, memref::CastOp, memref::MemorySpaceCastOp,
                                memref::ExpandShapeOp, memref::CollapseShapeOp, memref::ReshapeOp,
                                memref::TransposeOp, memref::ReinterpretCastOp, SlotOp,
                                UnrealizedConversionCastOp>(op);
  return isView ? op->getOperand(0) : Value();
}

Value rootOf(Value value) {
  while (Value viewed = viewedBy(value))
    value = viewed;
  return value;
}

Value sizeOf(Build &build, Value memref, unsigned dim) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isDynamicDim(dim))
    return build.index(type.getDimSize(dim));
  Operation *op = memref.getDefiningOp();
  if (!op) {
    OpBuilder::InsertionGuard guard(build);
    build.setInsertionPointToStart(memref.getParentBlock());
    return memref::DimOp::create(build, memref, dim);
  }
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return op->getOperand(type.getDynamicDimIndex(dim));
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return build.createOrFold<arith::SelectOp>(select.getCondition(),
                                               sizeOf(build, select.getTrueValue(), dim),
                                               sizeOf(build, select.getFalseValue(), dim));
  if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
    llvm::SmallBitVector kept = subview.getDroppedDims().flip();
    return build.index(subview.getMixedSizes()[*std::next(kept.set_bits_begin(), dim)]);
  }
  if (auto reinterpretation = dyn_cast<memref::ReinterpretCastOp>(op))
    return build.index(reinterpretation.getMixedSizes()[dim]);
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    return build.index(expand.getMixedOutputShape()[dim]);
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    Value size = build.index(1);
    for (ReassociationIndices group = collapse.getReassociationIndices()[dim]; int64_t part : group)
      size = build.multiply(sizeOf(build, collapse.getSrc(), part), size);
    return size;
  }
  if (auto transpose = dyn_cast<memref::TransposeOp>(op))
    dim = transpose.getPermutation().getDimPosition(dim);
  return sizeOf(build, viewedBy(memref), dim);
}

Values sizesOf(Build &build, Value memref) {
  return llvm::map_to_vector(llvm::seq<unsigned>(cast<MemRefType>(memref.getType()).getRank()),
                             [&](unsigned dim) { return sizeOf(build, memref, dim); });
}

Values subscriptsOf(OpOperand &memref) {
  return memref.getOwner()->getOperands().slice(memref.getOperandNumber() + 1,
                                                cast<MemRefType>(memref.get().getType()).getRank());
}

void redirect(OpOperand &memref, Value to, ValueRange indices) {
  size_t rank = subscriptsOf(memref).size();
  memref.set(to);
  memref.getOwner()->setOperands(memref.getOperandNumber() + 1, rank, indices);
}

void resolveSizes(func::FuncOp function) {
  SmallVector<Operation *> queries;
  function.walk([&](Operation *op) {
    if (isa<memref::DimOp, memref::RankOp>(op))
      queries.push_back(op);
  });
  for (Operation *query : queries) {
    Build build(query);
    Values sizes = sizesOf(build, query->getOperand(0));
    Value answer = build.index(static_cast<int64_t>(sizes.size()));
    if (auto dim = dyn_cast<memref::DimOp>(query))
      for (auto [position, size] : llvm::enumerate(sizes)) {
        Value isAsked = build.compare(arith::CmpIPredicate::eq, dim.getIndex(),
                                      build.index(static_cast<int64_t>(position)));
        answer = position ? build.createOrFold<arith::SelectOp>(isAsked, size, answer) : size;
      }
    replaceOp(query, answer);
  }
}

LogicalResult foldViews(func::FuncOp function) {
  function.walk(lowerCopy);
  SmallVector<Operation *> accesses;
  function.walk([&](Operation *op) {
    if (isa<memref::LoadOp, memref::StoreOp, memref::DmaStartOp, memref::DmaWaitOp>(op))
      accesses.push_back(op);
  });
  for (Operation *access : accesses)
    if (unsigned choices = 0; failed(foldAccess(access, choices)))
      return failure();

  auto eraseView = [](Operation *op) -> WalkResult {
    if (op->getNumResults() != 1 || !isa<MemRefType>(op->getResult(0).getType()) ||
        !(viewedBy(op->getResult(0)) || isa<arith::SelectOp>(op)))
      return WalkResult::advance();
    if (op->use_empty())
      op->erase();
    else if (!isa<SlotOp>(op))
      return emitError(op->user_begin()->getLoc(), "this op needs whole arrays, not views");
    return WalkResult::advance();
  };
  return failure(function.walk<WalkOrder::PostOrder, ReverseIterator>(eraseView).wasInterrupted());
}

} // namespace sluice::importing
