#include "lowering/plan/TileCost.h"

#include "lowering/registers/Timing.h"
#include "lowering/schedule/Separation.h"
#include "target/Rv32.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

// Scalar work between tiles, during which the vector pipes are idle.
constexpr double cyclesPerTile = 16, cyclesPerTransfer = 20;

Var levelVariable(size_t level) { return firstGenerated + level; }

bool movesWith(const Box &box, size_t level) {
  return llvm::any_of(box, [&](const Extent &extent) {
    return extent.origin.numerator.coefficient(levelVariable(level)) != 0;
  });
}

bool moveAlike(const Box &left, const Box &right) {
  return llvm::all_of(llvm::zip(left, right), [](auto pair) {
    const auto &[mine, theirs] = pair;
    return mine.origin.numerator.terms == theirs.origin.numerator.terms &&
           mine.origin.divisor == theirs.origin.divisor;
  });
}

} // namespace

FixedLevels::FixedLevels(const Model &model, const std::vector<int> &statements, unsigned depth) {
  for (Var loop : ArrayRef(model.statements[statements.front()].loops).take_front(depth))
    axes.push_back(axisOfLoop(statements, loop));
  for (const Axis &axis : axes)
    levels.push_back({&axis, 1, Linear::of(levelVariable(levels.size()))});
}

TileCostModel::TileCostModel(const Dependences &dependences, const std::vector<int> &statements,
                             const Edges &edges, const NestChoice &nests,
                             const Surroundings &around, const Target &target)
    : dependences(dependences), model(dependences.model), edges(edges), nests(nests),
      around(around), target(target), fixed(model, statements, around.depth) {
  for (int number : model.arraysOf(statements)) {
    const Array &array = model.arrays[number];
    if (array.home == Array::Home::InPlace || around.resident.contains(number))
      continue;
    std::vector<int> accesses = model.accessesTo(number, statements);
    bool isLocal = array.home == Array::Home::Temporary && !around.homed.contains(number) &&
                   accesses.size() == array.accesses.size();
    for (const std::vector<int> &group : isLocal ? std::vector<std::vector<int>>{accesses}
                                                 : separate(model, accesses, around.depth))
      addUse({number, group, model.writesAmong(group), isLocal});
  }
}

/// Whether the writes are too few to fill the box around them.
bool TileCostModel::leavesHoles(ArrayRef<int> writes) const {
  double points = 0;
  for (int write : writes)
    points += instancesOf(model, model.accesses[write].statement, around.depth);
  int64_t volume = volumeOf(footprint(model, writes, fixed.levels));
  return volume < largestBuffer && points < volume;
}

void TileCostModel::addUse(Use use) {
  for (int each : use.accesses) {
    const Access &access = model.accesses[each];
    double density = densityOf(model, access.statement);
    use.touches +=
        density * repeatsOf(access.op) * instancesOf(model, access.statement, around.depth);
    use.needsFill |= access.isWrite && (!access.isCertain || density < 1);
    use.density = std::max(use.density, density < 1 ? densityOf(model, access, around.depth) : 1);
  }
  use.needsFill = use.needsFill || use.writes.empty() || leavesHoles(use.writes) ||
                  (!use.isLocal && !dependences.readsOwnWrites(use.accesses, around.depth,
                                                               [](int) { return System(); }));
  uses.push_back(std::move(use));
}

bool TileCostModel::carries(const Axis &axis, int array) const {
  auto [entry, isNew] = knownCarries.try_emplace({&axis, array});
  if (isNew)
    entry->second = llvm::any_of(edges, [&](const Edge *edge) {
      return edge->array == array && orderingOf(dependences, *edge, axis) != Ordering::Parallel;
    });
  return entry->second;
}

bool TileCostModel::isVariable(const Use &use, const Tiling &tiling,
                               const ChosenNests &chosen) const {
  return use.isLocal &&
         llvm::any_of(chosen.leaves,
                      [&](auto *leaf) { return llvm::is_contained(leaf->variables, use.array); }) &&
         llvm::all_of(tiling.cuts,
                      [&](auto &cut) { return isScalarPrivateTo(model, use.array, *cut.axis); });
}

double TileCostModel::transferCycles(const Buffer &buffer, const Box &box) const {
  const Array &array = model.arrays[buffer.array];
  int64_t beat = target.dram.bytesPerCycle;
  double rowBytes = array.elementBytes, rows = 1;
  bool isContiguous = true;
  int64_t pitch = array.elementBytes;
  bool isAligned = true;
  for (size_t dimension = box.size(); dimension-- > 0;) {
    const Extent &extent = box[dimension];
    isContiguous &= buffer.padding.empty() || !buffer.padding[dimension];
    (isContiguous ? rowBytes : rows) *= extent.size;
    isAligned &= isContiguous || extent.size == 1 || pitch % beat == 0;
    const std::optional<Linear> &size = array.sizes[dimension];
    isContiguous &= size == Linear(extent.size);
    pitch = pitch % beat * (size && size->isConstant() ? size->constant : 1);
  }
  isAligned &= std::fmod(rowBytes, beat) == 0;
  // A burst stays in flight for somewhat more than the latency.
  double slowest =
      std::max<double>(target.dma.rowCycles, 1.6 * target.dram.latency / target.dma.burstsInFlight);
  return rows * std::max(rowBytes / beat + (isAligned ? 0 : 0.8), slowest) +
         target.dma.descriptorCycles;
}

/// Lanes that cross rows scatter over the banks, and hold up transfers more than a row's do.
double TileCostModel::stolenCycles(const Candidate &candidate, const ChosenNests &chosen) const {
  int64_t bytes = model.arrays[candidate.buffer.array].elementBytes;
  double chance = 0;
  for (const NestEstimate *leaf : chosen.leaves)
    for (const CrossingAccess &crossing : leaf->crossings)
      if (volumeOf(candidate.box) < largestBuffer &&
          llvm::is_contained(candidate.buffer.accesses, crossing.access))
        if (int64_t stride = laneStrideOf(crossing, candidate.buffer, candidate.box);
            std::abs(stride) > rv32::mostFields)
          chance = std::max(chance, dmaCollisions(stride * bytes, target) -
                                        dmaCollisions(rv32::wordBytes, target));
  // Only about half of the beats meet a transfer.
  return chance / 2 * volumeOf(candidate.box) * 8 * rv32::wordBytes / target.vector.datapathBits;
}

TileCostModel::Candidate TileCostModel::bufferAt(unsigned depth, const Use &use,
                                                 const std::vector<int> &accesses, const Box &box,
                                                 const Tiling &tiling, ArrayRef<Level> levels,
                                                 const ChosenNests &chosen) const {
  while (depth > 0 && !movesWith(box, around.depth + depth - 1))
    --depth;
  levels = levels.take_front(around.depth + depth);
  Candidate candidate{{use.array, accesses, depth}, box};
  for (const NestEstimate *leaf : chosen.leaves)
    padRows(model, candidate.buffer, box, leaf->crossings, target);
  candidate.count = 1;
  if (llvm::any_of(llvm::seq(levels.size()), [&](size_t level) { return movesWith(box, level); }))
    candidate.fullness = use.density;
  for (unsigned cut = 0; cut < depth; ++cut) {
    const auto &[axis, size, count] = tiling.cuts[cut];
    candidate.count *= count;
    if (movesWith(box, around.depth + cut))
      candidate.fullness *= static_cast<double>(extentOf(model, *axis)) / (size * count);
  }
  if (use.isLocal)
    return candidate;
  bool isWritten = !use.writes.empty();
  bool isIndependent = !isWritten || tilesAreDisjoint(box, levels, around.depth);
  if (use.needsFill || !isIndependent)
    candidate.in = transferCycles(candidate.buffer, box);
  if (isWritten)
    candidate.out = transferCycles(candidate.buffer, footprint(model, use.writes, levels));
  if (depth > 0)
    (isWritten ? candidate.out : candidate.in) += stolenCycles(candidate, chosen);
  // A slot that is both fetched and written back is busy for three tiles.
  if (depth > 0 && isIndependent)
    candidate.buffer.slots = isWritten && use.needsFill ? 3 : 2;
  else if (depth > 0 && slide(candidate, tiling, levels.back()))
    candidate.buffer.slots = 3;
  else if (candidate.buffer.slides)
    candidate.buffer.slots = 2;
  return candidate;
}

/// Lets the buffer slide if it can, and returns whether its box meets only its neighbours'.
bool TileCostModel::slide(Candidate &candidate, const Tiling &tiling, const Level &level) const {
  std::optional<llvm::SmallVector<int64_t>> steps = slideOf(candidate.box, level);
  if (!steps)
    return false;
  Box shared = candidate.box;
  for (auto [extent, step] : llvm::zip(shared, *steps))
    extent.size = std::max<int64_t>(extent.size - std::abs(step), 0);
  candidate.buffer.slides = true;
  candidate.restarts = candidate.count / tiling.cuts[candidate.buffer.depth - 1].count;
  candidate.handOver = 3 * cyclesPerTransfer + transferCycles(candidate.buffer, shared);
  return slidesByHalf(candidate.box, *steps);
}

TileCostModel::Candidate TileCostModel::placeBuffer(const Use &use,
                                                    const std::vector<int> &accesses,
                                                    const Box &box, const Tiling &tiling,
                                                    ArrayRef<Level> levels,
                                                    const ChosenNests &chosen) const {
  auto at = [&](unsigned depth) {
    Box own = depth == tiling.cuts.size()
                  ? box
                  : footprint(model, accesses, levels.take_front(around.depth + depth));
    return bufferAt(depth, use, accesses, own, tiling, levels, chosen);
  };
  unsigned depth = tiling.cuts.size();
  // A local temporary has nowhere to leave what a later tile needs, unless it slides.
  for (unsigned cut = 0; use.isLocal && cut < depth; ++cut)
    if (carries(*tiling.cuts[cut].axis, use.array)) {
      if (Candidate window = at(cut + 1);
          window.buffer.depth == cut + 1 && slide(window, tiling, levels[around.depth + cut]))
        return window;
      depth = cut;
    }
  Candidate best = at(depth);
  if (use.isLocal || best.buffer.depth == 0)
    return best;

  // Further out, a buffer is larger but starts fewer transfers and fetches less twice.
  auto overhead = [&](const Candidate &each) {
    double moved = each.in + each.out, ways = (each.in > 0) + (each.out > 0);
    if (each.buffer.slots == 1)
      return each.count * (moved + ways * (cyclesPerTransfer + target.dram.latency));
    return moved + each.count * (ways * cyclesPerTransfer + moved / 8) + ways * target.dram.latency;
  };
  int64_t room = std::max(around.capacity / (best.buffer.slots == 1 ? 3 : 8),
                          bytesOf(model, best.buffer, best.box));
  for (unsigned outer = best.buffer.depth; outer-- > 0;) {
    Candidate hoisted = at(outer);
    if (bytesOf(model, hoisted.buffer, hoisted.box) > 2 * room)
      break;
    outer = hoisted.buffer.depth;
    if (bytesOf(model, hoisted.buffer, hoisted.box) <= room && overhead(hoisted) < overhead(best))
      best = std::move(hoisted);
  }
  return best;
}

void TileCostModel::addBuffers(const Use &use, const Tiling &tiling, ArrayRef<Level> levels,
                               const ChosenNests &chosen,
                               std::vector<Candidate> &candidates) const {
  // Reads of an array that is not written share a buffer only where that saves room.
  llvm::SmallVector<std::pair<std::vector<int>, Box>, 2> groups;
  if (!use.writes.empty() || use.isLocal)
    groups.emplace_back(use.accesses, footprint(model, use.accesses, levels));
  else
    for (int access : use.accesses) {
      Box own = footprint(model, access, levels);
      bool isPlaced = llvm::any_of(groups, [&](auto &group) {
        auto &[members, box] = group;
        bool isAlike = moveAlike(own, box);
        members.push_back(access);
        Box both = footprint(model, members, levels);
        int64_t apart = std::min(volumeOf(own), largestBuffer) + volumeOf(box);
        if (volumeOf(both) <= apart + (isAlike ? apart / 2 + 64 : 0)) {
          box = std::move(both);
          return true;
        }
        members.pop_back();
        return false;
      });
      if (!isPlaced)
        groups.emplace_back(std::vector{access}, std::move(own));
    }
  for (auto &[members, box] : groups)
    candidates.push_back(placeBuffer(use, members, box, tiling, levels, chosen));
}

/// Takes slots away until the buffers fit: first those that save the most room for the least wait.
void TileCostModel::fitSlots(std::vector<Candidate> &candidates, TilingCost &cost) const {
  auto sizeOf = [&](const Candidate &each) { return bytesOf(model, each.buffer, each.box); };
  auto loss = [&](const Candidate &each) -> double {
    if (each.buffer.slots == 1)
      return INFINITY;
    double waited = each.buffer.slots == 3 ? each.out : each.in + each.out;
    return each.count * (waited + target.dram.latency) * each.buffer.slots / sizeOf(each);
  };
  for (const Candidate &candidate : candidates)
    cost.bytes += sizeOf(candidate);
  while (cost.bytes > around.capacity && !candidates.empty()) {
    Candidate &cheapest = *llvm::min_element(
        candidates, [&](auto &left, auto &right) { return loss(left) < loss(right); });
    if (cheapest.buffer.slots == 1)
      break;
    cost.bytes -= sizeOf(cheapest) / cheapest.buffer.slots;
    cheapest.buffer.slides &= --cheapest.buffer.slots > 1;
  }
  if (!candidates.empty())
    cost.largestArray = llvm::max_element(candidates, [&](auto &left, auto &right) {
                          return sizeOf(left) < sizeOf(right);
                        })->buffer.array;
}

void TileCostModel::addTime(ArrayRef<Candidate> candidates, const Tiling &tiling, double tiles,
                            TilingCost &cost) const {
  double latency = target.dram.latency, perTile = cost.computeCycles / tiles;
  double core = cost.computeCycles + tiles * cyclesPerTile;
  double head = 0, tail = 0, waits = 0, drains = 0, blockedIn = 0, blockedOut = 0;
  for (const Candidate &each : candidates) {
    double average = each.count * each.fullness;
    cost.transferCycles += average * (each.in + each.out);
    // Descriptors outside the tile loops are written under the latency of the first.
    if (each.buffer.depth > 0)
      core += each.count * cyclesPerTransfer * ((each.in > 0) + (each.out > 0));
    if (each.buffer.slides) {
      core += each.count * each.handOver;
      cost.transferCycles += each.count * each.handOver;
      drains += (each.restarts - 1) * (each.in + each.out + (each.in > 0) * 2 * latency);
    }
    if (each.buffer.slots == 1) {
      waits += average * (each.in + each.out);
      blockedIn = std::max(blockedIn, each.in > 0 ? each.count : 0);
      blockedOut = std::max(blockedOut, each.out > 0 ? each.count : 0);
      continue;
    }
    head += each.in;
    tail += each.out * each.fullness;
    if (each.buffer.slots == 2 && each.in > 0 && each.out > 0)
      core += average * each.out + each.count * latency;
    // The next tile's transfers queue behind a larger one for an outer loop.
    if (each.count < tiles)
      core += (each.count - 1) * std::max(0.0, each.in - perTile);
  }
  // A transfer that is waited for at once queues behind those for the next tile.
  double queued =
      (cost.transferCycles - waits) * (std::max({blockedIn, blockedOut, 1.0}) - 1) / tiles;
  waits += queued;
  double overlapped = cost.transferCycles - waits;
  waits +=
      latency * (std::max<double>(blockedIn, head > 0) + std::max<double>(blockedOut, tail > 0));
  double coreBound = core + head + tail + drains;
  // One tile ahead is all that can be in flight, so short tiles leave the bus waiting.
  double busBound =
      std::max(overlapped + perTile, head > 0 ? (overlapped + core + tiles * latency) / 2 : 0);
  double larger = std::max(coreBound, busBound), balance = std::min(core, overlapped) / larger;
  // A short tile at the end of a row hides little of the full one after it.
  if (tiling.cuts.size() > 1) {
    const auto &[axis, size, count] = tiling.cuts.back();
    double extent = extentOf(model, *axis), missing = size * count - extent;
    double hidden = std::min(core, overlapped), room = std::max(core, overlapped);
    waits += std::max(0.0, hidden * size - room * (size - missing)) / extent * (1 - count / tiles);
  }
  cost.cycles += waits + larger * (1 + 0.03 * std::pow(balance, 4));
}

TilingCost TileCostModel::evaluate(const Tiling &tiling) const {
  llvm::SmallVector<Level> levels = fixed.levels;
  double tiles = 1;
  for (const Tiling::Cut &cut : tiling.cuts) {
    levels.push_back({cut.axis, cut.size, Linear::of(levelVariable(levels.size()))});
    tiles *= cut.count;
  }
  ChosenNests chosen = chooseNests(model, nests, tiling);
  TilingCost cost{.computeCycles = chosen.cycles * tiles};
  std::vector<Candidate> candidates;
  candidates.reserve(uses.size());
  for (const Use &use : uses) {
    if (isVariable(use, tiling, chosen))
      continue;
    if (!direct.contains(use.array)) {
      addBuffers(use, tiling, levels, chosen, candidates);
      continue;
    }
    cost.cycles += use.touches * target.dram.latency;
    if (!use.isLocal)
      continue;
    Buffer &home = cost.buffers.emplace_back(Buffer{use.array, use.accesses});
    home.isInDram = true;
    if (volumeOf(footprint(model, use.accesses, fixed.levels)) >
        target.dram.bytes / 4 / model.arrays[use.array].elementBytes)
      cost.cycles = INFINITY;
  }
  fitSlots(candidates, cost);
  addTime(candidates, tiling, tiles, cost);
  for (Candidate &candidate : candidates)
    cost.buffers.push_back(std::move(candidate.buffer));
  return cost;
}

} // namespace sluice
