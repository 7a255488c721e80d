#include "lowering/registers/Walker.h"

using namespace mlir;

namespace sluice {

using Kind = Node::Kind;

void Walker::visitMasked(scf::IfOp branch, Copies copies) {
  Type truth = branch.getCondition().getType();
  std::vector<NodeId> outerMasks;
  for (const Copy &copy : copies)
    outerMasks.push_back(copy.mask);
  for (Region &side : branch->getRegions()) {
    if (side.empty())
      continue;
    for (auto [copy, outer] : llvm::zip(copies, outerMasks)) {
      select(copy);
      copy.mask = nodes.asVector(nodeOf(branch.getCondition(), copy));
      if (&side == &branch.getElseRegion())
        copy.mask = nodes.compute("arith.xori", truth,
                                  {copy.mask, nodes.constant(IntegerAttr::get(truth, 1))});
      if (outer != noNode)
        copy.mask = nodes.compute("arith.andi", truth, {copy.mask, outer});
    }
    visitBlock(side.front(), copies);
  }
  for (auto [copy, outer] : llvm::zip(copies, outerMasks)) {
    copy.mask = outer;
    select(copy);
    for (OpResult result : branch.getResults()) {
      auto yielded = [&](scf::YieldOp yield) {
        return nodeOf(yield.getOperand(result.getResultNumber()), copy);
      };
      NodeId chosen = nodes.compute("arith.select", result.getType(),
                                    {nodeOf(branch.getCondition(), copy),
                                     yielded(branch.thenYield()), yielded(branch.elseYield())});
      copy.values[result] = Linear::of(chosen);
    }
  }
}

void Walker::visitBranch(scf::IfOp branch, Copies copies) {
  Value condition = branch.getCondition();
  if (llvm::any_of(copies,
                   [&](Copy &copy) { return nodes.variesByLane(valueOf(condition, copy)); }))
    return visitMasked(branch, copies);
  if (!agreeOn(condition, copies)) {
    for (Copy &copy : copies)
      visitBranch(branch, copy);
    return;
  }

  // The branch's results are held like the places that it changes.
  nodes.origin = branch;
  std::vector<std::pair<Copy *, size_t>> changed = changedPlaces(branch, copies);
  for (Copy &copy : copies)
    for (Value result : branch.getResults()) {
      changed.emplace_back(&copy, copy.held.size());
      copy.held.push_back({result});
    }
  std::vector<Slot> slots(changed.size());
  std::vector<Copy> before(copies.begin(), copies.end());
  NodeId id =
      nodes.addUnlisted({.kind = Kind::Branch, .operands = {nodeOf(condition, copies.front())}});
  for (auto [side, region] : llvm::enumerate(branch->getRegions())) {
    BlockId block = nodes.enterBlock(id, /*isPorous=*/false);
    nodes[id].bodies.push_back(block);
    if (!region.empty())
      visitBlock(region.front(), copies);
    for (auto [slot, place] : llvm::zip(slots, changed)) {
      Place &held = place.first->held[place.second];
      select(*place.first);
      if (auto result = dyn_cast<OpResult>(held.memref); result && result.getOwner() == branch)
        held.node = nodeOf(region.front().getTerminator()->getOperand(result.getResultNumber()),
                           *place.first);
      slot.yields[side] = widen(held.node, *place.first);
    }
    nodes.leaveBlock();
    llvm::copy(before, copies.begin());
  }

  for (auto [slot, place] : llvm::zip(slots, changed)) {
    const Node &yielded = nodes[slot.yields[0]];
    place.first->held[place.second].node = slot.result =
        nodes.addUnlisted({.kind = Kind::Result,
                           .type = yielded.type,
                           .isVector = yielded.isVector,
                           .operands = {id}});
  }
  for (Copy &copy : copies) {
    for (Value result : llvm::reverse(branch.getResults())) {
      copy.values[result] = Linear::of(copy.held.back().node);
      copy.held.pop_back();
    }
    llvm::erase_if(copy.known, [&](const Place &known) { return writes(branch, known.memref); });
  }
  nodes[id].slots = std::move(slots);
  nodes.list(id);
}

} // namespace sluice
