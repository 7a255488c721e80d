#include "lowering/registers/Walker.h"

#include "lowering/Marks.h"
#include "lowering/model/Model.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace sluice {
namespace {

using Kind = Node::Kind;

bool mayMeet(const Place &left, const Place &right) {
  return left.memref == right.memref &&
         (left.offset.terms != right.offset.terms || left.offset == right.offset);
}

} // namespace

bool Walker::isVariable(Value memref) const {
  // A scalar loop may find values in its variables, and leave some.
  return isRegisterTile(root) && memref.getDefiningOp() &&
         memref.getDefiningOp()->hasAttr(mark::variable);
}

ArrayRef<Operation *> Walker::accessesUnder(Operation *op) {
  auto [entry, isNew] = accessLists.try_emplace(op);
  if (isNew)
    op->walk([&list = entry->second](Operation *inner) {
      if (accessedMemref(inner))
        list.push_back(inner);
    });
  return entry->second;
}

bool Walker::writes(Operation *op, Value memref) {
  return llvm::any_of(accessesUnder(op), [&](Operation *access) {
    return !access->getNumResults() && access->getOperand(1) == memref;
  });
}

SmallVector<Linear, 2> Walker::indicesOf(Operation *access, const Copy &copy) {
  SmallVector<Linear, 2> indices;
  for (OpOperand &index : accessIndices(access))
    indices.push_back(valueOf(index.get(), copy));
  return indices;
}

Place Walker::placeOf(Value memref, ArrayRef<Linear> indices) {
  SmallVector<int64_t, 4> strides;
  int64_t start = 0;
  Place place{memref};
  if (failed(cast<MemRefType>(memref.getType()).getStridesAndOffset(strides, start)) ||
      ShapedType::isDynamicShape(strides))
    nodes.hasFailed = true;
  else
    for (auto [index, stride] : llvm::zip(indices, strides))
      place.offset.add(index, stride);
  return place;
}

Node Walker::describeAccess(Kind kind, Value memref, ArrayRef<Linear> indices, const Copy &copy) {
  Linear offset = placeOf(memref, indices).offset;
  Node node{.kind = kind,
            .type = cast<MemRefType>(memref.getType()).getElementType(),
            .isVector = nodes.variesByLane(offset) || copy.mask != noNode ||
                        (kind == Kind::Store && copy.length != noNode),
            .mask = copy.mask,
            .value = memref,
            .number = 1,
            .offset = offset.substitute(laneVariable, 0),
            .stride = offset.coefficient(laneVariable)};
  if (node.isVector) {
    node.length = nodes.length;
    nodes.requireLaneType(node.type);
    nodes.hasFailed |= node.type.isIndex();
  }
  for (const Linear &index : indices)
    node.forms.push_back(index.substitute(laneVariable, 0));
  if (llvm::any_of(node.forms, [&](const Linear &form) { return nodes.variesByLane(form); })) {
    node.forms.clear();
    node.isVector = true;
    node.length = nodes.length;
    node.offsets = nodes.asVector(nodes.nodeOf(offset));
  }
  return node;
}

Place *Walker::findHeld(const Place &place, Copy &copy) {
  for (Place &held : copy.held)
    if (held.memref == place.memref && held.offset == place.offset)
      return &held;
  if (!isVariable(place.memref))
    return nullptr;
  Type element = cast<MemRefType>(place.memref.getType()).getElementType();
  return &copy.held.emplace_back(
      Place{place.memref, 0, nodes.constant(Builder(element.getContext()).getZeroAttr(element))});
}

NodeId Walker::load(Value memref, ArrayRef<Linear> indices, Copy &copy) {
  Place place = placeOf(memref, indices);
  if (Place *held = findHeld(place, copy))
    return held->node;
  for (const Place &known : copy.known)
    if (known.memref == memref && known.offset == place.offset)
      return known.node;
  Node node = describeAccess(Kind::Load, memref, indices, copy);
  if (copy.mask != noNode)
    return nodes.append(std::move(node));
  if (!writes(root, memref))
    return nodes.share(std::move(node));
  place.node = nodes.append(std::move(node));
  return copy.known.emplace_back(place).node;
}

void Walker::store(NodeId value, Value memref, ArrayRef<Linear> indices, Copy &copy) {
  Place place = placeOf(memref, indices);
  if (Place *held = findHeld(place, copy)) {
    NodeId partialSum = llvm::is_contained(copy.partialSums, held->node) ? held->node : noNode;
    held->node = copy.mask == noNode ? value
                                     : nodes.compute("arith.select", nodes[value].type,
                                                     {copy.mask, value, held->node}, partialSum);
    return;
  }
  Node node = describeAccess(Kind::Store, memref, indices, copy);
  // A sum that could not be held in registers would lose all its lanes but one.
  nodes.hasFailed |= isReducing && node.isVector && !node.stride && node.offsets == noNode;
  bool isExact = copy.mask == noNode && node.offsets == noNode;
  node.operands = {node.isVector ? nodes.asVector(value) : value};
  nodes.append(std::move(node));
  llvm::erase_if(copy.known, [&](const Place &known) {
    return nodes.graph.isOrdered || mayMeet(known, place);
  });
  place.node = value;
  if (isExact)
    copy.known.push_back(place);
}

std::optional<Linear> Walker::invariantForm(Value index, Operation *loop, const Copy &copy) {
  if (!loop->isAncestor(index.getParentBlock()->getParentOp()))
    return valueOf(index, copy);
  return linearForm(index.getDefiningOp(),
                    [&](Value operand) { return invariantForm(operand, loop, copy); });
}

std::vector<Walker::Promotion> Walker::findPromotions(Operation *loop, Copy &copy) {
  auto alwaysRuns = [&](Operation *access) {
    for (Operation *op = access; op != loop; op = op->getParentOp())
      if (!op->getParentOp()->hasAttr(mark::mostTrips))
        return false;
    return true;
  };
  llvm::MapVector<Value, std::vector<Operation *>> byMemref;
  for (Operation *access : accessesUnder(loop))
    if (Value memref = accessedMemref(access); !isVariable(memref) && writes(loop, memref))
      byMemref[memref].push_back(access);

  std::vector<Promotion> all;
  for (auto &[memref, accesses] : byMemref) {
    std::map<Linear, Promotion> byOffset;
    bool canStay = copy.mask == noNode && !nodes.graph.isOrdered;
    for (Operation *access : accesses) {
      SmallVector<Linear, 2> indices;
      for (OpOperand &index : accessIndices(access)) {
        std::optional<Linear> form = invariantForm(index.get(), loop, copy);
        canStay &= form && !nodes.variesByLane(form->substitute(laneVariable, 0));
        indices.push_back(form.value_or(0));
      }
      Place place = placeOf(memref, indices);
      canStay &= alwaysRuns(access) && !findHeld(place, copy) &&
                 (byOffset.empty() || byOffset.begin()->first.terms == place.offset.terms);
      Promotion &promotion = byOffset[place.offset];
      promotion.indices = indices;
      // A load after the store never sees the value from before the loop.
      if (!access->getNumResults())
        promotion.store = access;
      else if (!promotion.store)
        promotion.load = access;
    }
    for (auto &[offset, promotion] : byOffset)
      if (canStay && promotion.store)
        all.push_back(std::move(promotion));
  }
  return all;
}

} // namespace sluice
