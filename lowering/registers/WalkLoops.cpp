#include "lowering/registers/Walker.h"

#include "lowering/Marks.h"
#include "lowering/model/Model.h"
#include "lowering/model/Reduction.h"

using namespace mlir;

namespace sluice {
namespace {

using Kind = Node::Kind;

int64_t markOf(Operation *loop, StringRef name, int64_t otherwise) {
  auto number = loop->getAttrOfType<IntegerAttr>(name);
  return number ? number.getInt() : otherwise;
}

ArrayRef<int64_t> tripsOf(Operation *loop) {
  auto trips = loop->getAttrOfType<DenseI64ArrayAttr>(mark::trips);
  return trips ? trips.asArrayRef() : ArrayRef<int64_t>();
}

/// Falling counts of iterations to take at once, which together finish every possible trip count.
std::vector<int64_t> groupSizes(int64_t factor, ArrayRef<int64_t> trips) {
  std::vector<int64_t> sizes;
  if (trips.empty())
    sizes = {factor, 1};
  for (int64_t count : trips)
    for (int64_t size : {count >= factor ? factor : 0, count % factor})
      if (size)
        sizes.push_back(size);
  llvm::sort(sizes, std::greater());
  sizes.erase(llvm::unique(sizes), sizes.end());
  return sizes;
}

void forgetMemory(Copies copies) {
  for (Copy &copy : copies)
    copy.known.clear();
}

} // namespace

NodeId Walker::widen(NodeId id, const Copy &copy) {
  select(copy);
  return copy.length == noNode ? id : nodes.asVector(id, /*isOwn=*/true);
}

std::vector<std::pair<Copy *, size_t>> Walker::changedPlaces(Operation *op, Copies copies) {
  // A variable of a vector or jammed loop starts afresh in each iteration.
  bool carriesVariables = !op->hasAttr(mark::lanes) && !op->hasAttr(mark::jam);
  std::vector<std::pair<Copy *, size_t>> changed;
  for (Copy &copy : copies) {
    for (Operation *access : accessesUnder(op))
      if (carriesVariables && accessIndices(access).empty())
        findHeld({accessedMemref(access)}, copy);
    for (auto [position, place] : llvm::enumerate(copy.held)) {
      auto argument = dyn_cast<BlockArgument>(place.memref);
      if (writes(op, place.memref) || (argument && argument.getOwner()->getParentOp() == op))
        changed.emplace_back(&copy, position);
    }
  }
  return changed;
}

void Walker::repeat(Operation *loop, const Linear &first, const Linear &end, int64_t step,
                    Copies copies, function_ref<void(const Linear &)> body) {
  nodes.origin = loop;
  std::vector<std::pair<Copy *, size_t>> carried = changedPlaces(loop, copies);
  std::vector<Slot> slots;
  slots.reserve(carried.size());
  for (auto [copy, position] : carried)
    slots.push_back({widen(copy->held[position].node, *copy)});
  NodeId id = nodes.addUnlisted(
      {.kind = Kind::Loop, .operands = {nodes.nodeOf(first), nodes.nodeOf(end)}, .number = step});
  auto like = [&](NodeId model, Kind kind) {
    return nodes.addUnlisted({.kind = kind,
                              .type = nodes[model].type,
                              .isVector = nodes[model].isVector,
                              .operands = SmallVector<NodeId, 3>(kind == Kind::Result, id)});
  };

  BlockId block =
      nodes.enterBlock(id, root->hasAttr(mark::hoists) && loop->hasAttr(mark::mostTrips));
  NodeId counter = nodes.addUnlisted({.kind = Kind::Argument, .type = nodes.indexType});
  nodes.graph.blocks[block].counter = counter;
  for (auto [slot, place] : llvm::zip(slots, carried))
    place.first->held[place.second].node = slot.argument = like(slot.initial, Kind::Argument);
  std::vector<size_t> heldCounts;
  for (const Copy &copy : copies)
    heldCounts.push_back(copy.held.size());
  forgetMemory(copies);
  body(Linear::of(counter));
  for (auto [slot, place] : llvm::zip(slots, carried))
    slot.yields[0] = widen(place.first->held[place.second].node, *place.first);
  nodes.leaveBlock();

  forgetMemory(copies);
  for (auto [copy, count] : llvm::zip(copies, heldCounts))
    copy.held.resize(count);
  for (auto [slot, place] : llvm::zip(slots, carried))
    place.first->held[place.second].node = slot.result = like(slot.initial, Kind::Result);
  nodes[id].bodies = {block};
  nodes[id].slots = std::move(slots);
  nodes.list(id);
}

void Walker::stepThrough(scf::ForOp loop, int64_t factor, Copies copies,
                         function_ref<void(const Linear &, int64_t)> body) {
  Linear next = valueOf(loop.getLowerBound(), copies.front());
  Linear end = valueOf(loop.getUpperBound(), copies.front());
  ArrayRef<int64_t> trips = tripsOf(loop);
  bool isUnrolledWhole = !loop->hasAttr(mark::jam) && trips == ArrayRef(factor);
  if (purpose == GraphPurpose::Estimate && !isUnrolledWhole)
    return repeat(loop, next, end, factor, copies, [&](auto &first) { body(first, factor); });

  if (trips.size() == 1)
    end = next + trips.front();
  std::vector<int64_t> sizes = groupSizes(factor, trips);
  for (int64_t size : sizes) {
    Linear left = end - next;
    if (left.isConstant() && left.constant / size == 1)
      body(next, size);
    else
      repeat(loop, next, end - (size - 1), size, copies, [&](auto &first) { body(first, size); });
    if (left.isConstant())
      next = end - left.constant % size;
    else if (size != sizes.back())
      next = end - Linear::of(nodes.compute("arith.remui", nodes.indexType,
                                            {nodes.nodeOf(left), nodes.nodeOf(size)}));
  }
}

void Walker::visitPlainLoop(scf::ForOp loop, Copies copies) {
  std::vector<std::vector<Promotion>> promotions;
  for (Copy &copy : copies) {
    select(copy);
    for (const Promotion &promotion : promotions.emplace_back(findPromotions(loop, copy))) {
      Value memref = accessedMemref(promotion.store);
      Place place = placeOf(memref, promotion.indices);
      Type element = promotion.store->getOperand(0).getType();
      place.node = promotion.load ? load(memref, promotion.indices, copy)
                                  : nodes.constant(Builder(loop).getZeroAttr(element));
      copy.held.push_back(place);
    }
    for (auto [argument, initial] : llvm::zip(loop.getRegionIterArgs(), loop.getInits()))
      copy.held.push_back({argument, 0, nodeOf(initial, copy)});
  }

  auto iterate = [&](const Linear &first, int64_t count) {
    for (int64_t offset = 0; offset < count; ++offset) {
      for (Copy &copy : copies) {
        copy.values[loop.getInductionVar()] = first + offset;
        for (Value argument : loop.getRegionIterArgs())
          copy.values[argument] = Linear::of(findHeld({argument}, copy)->node);
      }
      visitBlock(*loop.getBody(), copies);
      for (Copy &copy : copies) {
        select(copy);
        for (auto [argument, next] : llvm::zip(loop.getRegionIterArgs(), loop.getYieldedValues()))
          findHeld({argument}, copy)->node = nodeOf(next, copy);
      }
    }
  };
  if (loop->hasAttr(mark::mostTrips))
    stepThrough(loop, markOf(loop, mark::unroll, 1), copies, iterate);
  else
    repeat(loop, valueOf(loop.getLowerBound(), copies.front()),
           valueOf(loop.getUpperBound(), copies.front()),
           valueOf(loop.getStep(), copies.front()).constant, copies,
           [&](const Linear &counter) { iterate(counter, 1); });

  auto release = [&](const Place &place, Copy &copy) {
    Place *held = findHeld(place, copy);
    NodeId node = held->node;
    copy.held.erase(copy.held.begin() + (held - copy.held.data()));
    return node;
  };
  for (auto [copy, own] : llvm::zip(copies, promotions)) {
    select(copy);
    for (auto [argument, result] : llvm::zip(loop.getRegionIterArgs(), loop.getResults()))
      copy.values[result] = Linear::of(release({argument}, copy));
    for (const Promotion &promotion : own) {
      nodes.origin = promotion.store;
      Value memref = accessedMemref(promotion.store);
      store(release(placeOf(memref, promotion.indices), copy), memref, promotion.indices, copy);
    }
  }
}

void Walker::visitJammedLoop(scf::ForOp loop, Copies copies) {
  int64_t factor = markOf(loop, mark::jam, 1);
  stepThrough(loop, factor, copies, [&](const Linear &first, int64_t count) {
    std::vector<Copy> jammed;
    for (const Copy &copy : copies)
      for (int64_t offset = 0; offset < count; ++offset) {
        Copy &inner = jammed.emplace_back(copy);
        inner.number = copy.number * factor + offset;
        inner.values[loop.getInductionVar()] = first + offset;
      }
    visitBlock(*loop.getBody(), jammed);
  });
}

void Walker::visitVectorLoop(scf::ForOp loop, Copies copies) {
  int64_t lanes = nodes.graph.lanes = markOf(loop, mark::lanes, 0);
  nodes.graph.isOrdered = loop->hasAttr(mark::ordered);
  int64_t most = markOf(loop, mark::mostTrips, 0);
  ArrayRef<int64_t> trips = tripsOf(loop);
  nodes.graph.usualLength = most ? std::min(most, lanes) : lanes;
  bool isOneStrip = most && most <= lanes && purpose == GraphPurpose::Code;
  bool isWhole = !trips.empty() && llvm::all_of(trips, [&](int64_t n) { return n % lanes == 0; });

  // The bounds of a triangular loop differ between copies.
  std::vector<Linear> spans;
  for (const Copy &copy : copies)
    spans.push_back(trips.size() == 1 ? trips.front()
                                      : valueOf(loop.getUpperBound(), copy) -
                                            valueOf(loop.getLowerBound(), copy));
  bool isRagged = !llvm::all_equal(spans);
  Linear widest = spans.front();
  for (const Linear &span : spans)
    widest = nodes.larger(widest, span);

  auto strip = [&](const Linear &done) {
    auto lengthOf = [&](const Linear &span) {
      if (isOneStrip)
        return nodes.nodeOf(span);
      Linear length = isWhole && !isRagged ? lanes : nodes.smaller(span - done, lanes);
      return nodes.nodeOf(isRagged ? nodes.larger(length, 0) : length);
    };
    widestLength = lengthOf(widest);
    for (auto [copy, span] : llvm::zip(copies, spans)) {
      copy.length = lengthOf(span);
      copy.values[loop.getInductionVar()] =
          valueOf(loop.getLowerBound(), copy) + done + Linear::of(laneVariable);
      copy.partialSums.clear();
      if (loop->hasAttr(mark::reduces) && (!isWhole || isRagged))
        for (const Place &place : copy.held)
          copy.partialSums.push_back(place.node);
    }
    visitBlock(*loop.getBody(), copies);
  };
  forgetMemory(copies);
  if (root->hasAttr(mark::hoists) && !isOneStrip && !(isWhole && !isRagged))
    nodes.fullLength = nodes.nodeOf(nodes.smaller(widest, lanes));
  if (isOneStrip)
    strip(0);
  else
    repeat(loop, 0, widest, lanes, copies, strip);
  forgetMemory(copies);
  nodes.fullLength = noNode;
  for (Copy &copy : copies)
    copy.length = noNode;
}

void Walker::visitReduction(scf::ForOp loop, Copies copies) {
  struct Sum {
    Copy *copy;
    Promotion promotion;
    StringRef opcode;
    NodeId before, length;
  };
  scf::ForOp vectorLoop;
  loop.walk(
      [&](scf::ForOp inner) { vectorLoop = inner->hasAttr(mark::lanes) ? inner : vectorLoop; });
  nodes.hasFailed |= !vectorLoop;
  if (nodes.hasFailed)
    return;
  int64_t most = markOf(vectorLoop, mark::mostTrips, 0), lanes = markOf(vectorLoop, mark::lanes, 0);
  std::vector<Sum> sums;
  for (Copy &copy : copies) {
    nodes.hasFailed |= !copy.held.empty();
    Linear span = loop == vectorLoop
                      ? valueOf(loop.getUpperBound(), copy) - valueOf(loop.getLowerBound(), copy)
                      : Linear(most ? most : lanes);
    NodeId length = nodes.nodeOf(nodes.smaller(span, lanes));
    std::vector<Promotion> promotions = findPromotions(loop, copy);
    nodes.hasFailed |= promotions.empty();
    for (const Promotion &promotion : promotions) {
      std::optional<StringRef> opcode =
          promotion.load ? reductionOpcode(promotion.load, promotion.store) : std::nullopt;
      nodes.hasFailed |= !opcode;
      if (nodes.hasFailed)
        return;
      select(copy);
      Value memref = accessedMemref(promotion.store);
      NodeId before = load(memref, promotion.indices, copy), start = before;
      Type type = nodes[before].type;
      if (startsFromZero(*opcode))
        start = nodes.constant(isa<FloatType>(type) ? TypedAttr(FloatAttr::get(type, -0.0))
                                                    : IntegerAttr::get(type, 0));
      nodes.length = length;
      Place place = placeOf(memref, promotion.indices);
      place.node = nodes.asVector(start, /*isOwn=*/true);
      copy.held.push_back(place);
      sums.push_back({&copy, promotion, *opcode, before, length});
    }
  }
  isReducing = true;
  loop == vectorLoop ? visitVectorLoop(loop, copies) : visitPlainLoop(loop, copies);
  isReducing = false;
  for (const Sum &sum : sums) {
    select(*sum.copy);
    nodes.origin = sum.promotion.store;
    NodeId partial = sum.copy->held.front().node;
    sum.copy->held.erase(sum.copy->held.begin());
    NodeId total = nodes.append({.kind = Kind::Reduce,
                                 .type = nodes[partial].type,
                                 .operands = {partial, sum.before},
                                 .length = sum.length,
                                 .name = OperationName(sum.opcode, loop.getContext())});
    store(total, accessedMemref(sum.promotion.store), sum.promotion.indices, *sum.copy);
  }
}

void Walker::visitLoop(scf::ForOp loop, Copies copies) {
  SmallVector<Value, 3> bounds = {loop.getLowerBound(), loop.getUpperBound(), loop.getStep()};
  for (const Copy &copy : copies)
    nodes.hasFailed |=
        !valueOf(loop.getStep(), copy).isConstant() || loop.getUnsignedCmp() ||
        (loop->hasAttr(mark::lanes) && copy.length != noNode) ||
        llvm::any_of(bounds, [&](Value bound) { return nodes.variesByLane(valueOf(bound, copy)); });
  if (nodes.hasFailed)
    return;
  bool isVectorLoop = loop->hasAttr(mark::lanes);
  if (!isVectorLoop && !agreeOn(bounds, copies)) {
    for (Copy &copy : copies)
      visitLoop(loop, copy);
    return;
  }
  if (loop->hasAttr(mark::reduces) && !isReducing)
    return visitReduction(loop, copies);
  if (isVectorLoop)
    return visitVectorLoop(loop, copies);
  loop->hasAttr(mark::jam) ? visitJammedLoop(loop, copies) : visitPlainLoop(loop, copies);
}

} // namespace sluice
