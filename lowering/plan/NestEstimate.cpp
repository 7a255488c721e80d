#include "lowering/plan/NestEstimate.h"

#include "lowering/gather/Fetch.h"
#include "lowering/registers/Timing.h"

namespace sluice {

/// Setting up and closing a loop that is not part of a register tile.
static constexpr double outerLoopCycles = 8;
/// What a beat of the memory pipe costs the scalar core and the DMA engine in bank conflicts.
static double collisionsOf(const Node &access, const Target &target) {
  if (access.stride == access.number)
    return 0.02;
  // Lanes that queue for one bank keep it from everyone else for as long as they take.
  return bankConflicts(access.stride * access.bits / 8, target) > 2 ? 0.4 : 0.05;
}

NestEstimate::NestEstimate(const Model &model, const Target &target, Nest given,
                           unsigned outerLoops, std::vector<int> variables)
    : nest(std::move(given)), outerLoops(outerLoops), variables(std::move(variables)), model(model),
      target(target) {
  for (int statement : nest.statements) {
    densities.push_back(densityOf(model, statement));
    mlir::memref::LoadOp fetch = findFetch(model.statements[statement].op);
    scalarCosts.push_back(fetch ? fetchCycles(sizesOfFetch(fetch), fetch.getType(), target)
                                : scalarCyclesOf(model.statements[statement]));
    fetchWaits += fetch ? target.dram.latency : 0;
  }
  size_t deepest = 0;
  for (int statement : nest.statements)
    deepest = std::max(deepest, model.statements[statement].loops.size());
  for (auto [statement, own] : llvm::zip(nest.statements, densities))
    if (model.statements[statement].loops.size() == deepest)
      density = std::max(density, own);
}

/// A loop of the nest covers all that any of its statements does.
int64_t NestEstimate::sharedExtentOf(int statement, Var loop) const {
  if (nest.statements.size() > 1 && isVector())
    for (const PointLoop &own : nest.loops)
      if (own.axis.at(statement).isLoop(loop))
        return extentOf(model, own.axis);
  return extentOf(model, statement, loop);
}

NestEstimate::Trips NestEstimate::tripsOf(int statement, Var loop, const Tiling &tiling) const {
  auto along = [&](Var var) {
    int64_t extent = sharedExtentOf(statement, var);
    int64_t size = tiling.sizeAlong(statement, var, extent), tiles = (extent + size - 1) / size;
    return Trips{size, extent - (tiles - 1) * size, tiles};
  };
  // A wavefront holds the points of its two loops, spread over all its positions.
  for (const PointLoop &outer : llvm::ArrayRef(nest.loops).take_front(outerLoops)) {
    const Linear &form = outer.axis.at(statement).form;
    if (form.terms.size() < 2 || !form.coefficient(loop))
      continue;
    double points = 1, positions = 1;
    for (const auto &[var, weight] : form.terms) {
      points *= along(var).average();
      positions += weight * (along(var).average() - 1);
    }
    auto length = static_cast<int64_t>(std::ceil(points / positions));
    return {length, length, 1};
  }
  return along(loop);
}

double NestEstimate::bodyCycles(const Loop &loop, int64_t length, const Tiling &tiling,
                                bool pipeOnly) const {
  double cycles = 0;
  if (pipeOnly) {
    double stores = 0;
    for (NodeId id : graph.blocks[loop.body].nodes) {
      const Node &node = graph.nodes[id];
      cycles += llvm::divideCeil(node.cost.datapathBits * length, target.vector.datapathBits);
      if (node.kind == Node::Kind::Store && node.isVector)
        stores += llvm::divideCeil(node.bits * node.number * length, target.vector.datapathBits);
    }
    cycles = std::max(cycles, stores);
  } else {
    auto [entry, isNew] = knownCycles.try_emplace({loop.body, length});
    if (isNew) {
      entry->second = blockCycles(graph, order, loop.body, length, target);
      for (NodeId id : graph.blocks[loop.body].nodes)
        if (const Node &node = graph.nodes[id]; node.isAccess() && node.isVector)
          entry->second += accessBeats(node, length, target) * collisionsOf(node, target);
    }
    cycles = entry->second;
  }
  for (const Loop &inner : loop.inner)
    cycles += cyclesOf(inner, length, tiling, pipeOnly);
  return cycles;
}

double NestEstimate::cyclesOf(const Loop &loop, int64_t length, const Tiling &tiling,
                              bool pipeOnly) const {
  if (loop.statement < 0)
    return loop.fixedRepeats * bodyCycles(loop, length, tiling, pipeOnly);
  Trips trips = tripsOf(loop.statement, loop.var, tiling);
  double whole =
      bodyCycles(loop, loop.isVector ? std::min(loop.step, trips.usual) : length, tiling, pipeOnly);
  auto cyclesFor = [&](int64_t count) {
    int64_t groups = count / loop.step, rest = count % loop.step;
    if (!rest)
      return whole * groups;
    if (loop.isVector)
      return whole * groups + bodyCycles(loop, rest, tiling, pipeOnly);
    // A smaller group shares less.
    return whole * (groups + (rest + (pipeOnly ? 0 : 0.5)) / loop.step);
  };
  double usual = cyclesFor(trips.usual);
  return trips.last == trips.usual
             ? usual
             : (usual * (trips.tiles - 1) + cyclesFor(trips.last)) / trips.tiles;
}

double NestEstimate::scalarTotal(const Tiling &tiling) const {
  double cycles = fetchWaits;
  for (auto [statement, density, cost] : llvm::zip(nest.statements, densities, scalarCosts)) {
    double instances = density * tiling.shareOf(statement);
    for (Var loop : llvm::drop_begin(model.statements[statement].loops, outerLoops))
      instances *= tripsOf(statement, loop, tiling).average();
    cycles += instances * cost;
  }
  return cycles;
}

double NestEstimate::total(const Tiling &tiling, bool pipeOnly) const {
  if (!isVector())
    return scalarTotal(tiling);
  double cycles = bodyCycles(root, graph.usualLength, tiling, pipeOnly);
  // A loop that is cut into tiles cannot be unrolled whole, and each part loads and stores its
  // sums.
  for (const Tiling::Cut &cut : tiling.cuts)
    if (llvm::any_of(unrolled,
                     [&](auto &loop) { return cut.axis->at(loop.first).isLoop(loop.second); }))
      cycles *= (1.5 + 3.0 / cut.size) / cut.count;
  for (Var loop : aroundRoot)
    cycles = tripsOf(root.statement, loop, tiling).average() *
             (cycles + (pipeOnly ? 0 : outerLoopCycles));
  return cycles * density * tiling.shareOf(nest.statements);
}

double NestEstimate::cycles(const Tiling &tiling) const {
  return total(tiling, /*pipeOnly=*/false) + outerLoopCycles;
}

double NestEstimate::outerTrips() const {
  int statement = nest.statements.front();
  return instancesOf(model, statement) / instancesOf(model, statement, outerLoops);
}

double NestEstimate::pipeCycles(const Tiling &tiling) const {
  return total(tiling, /*pipeOnly=*/true);
}

} // namespace sluice
