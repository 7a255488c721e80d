// Hill climbing over sizes that suit the register tiles, from a few starts for each loop order.
#include "lowering/plan/TileSearch.h"

#include <numeric>

namespace sluice {
namespace {

/// Stands for an axis that is not cut.
constexpr int64_t whole = Range::infinity;
constexpr size_t mostEvaluations = 6000;

using Order = std::vector<size_t>;

class TileSearch {
public:
  TileSearch(const Dependences &dependences, const std::vector<int> &statements, const Edges &edges,
             const NestChoice &nests, const Surroundings &around, const CompileOptions &options)
      : costs(dependences, statements, edges, nests, around, options.target),
        model(dependences.model), nests(nests), capacity(around.capacity),
        jitter(options.planVariant), axes(findAxes(dependences, statements, edges, around.depth)) {
    // A statement off an axis runs in one tile of it, which would be uneven for a heavy one.
    llvm::erase_if(axes, [&](const Axis &axis) {
      double heaviest[2] = {0, 0};
      for (const auto &[statement, position] : axis) {
        double &most = heaviest[position.isAlong()];
        most = std::max(most, instancesOf(model, statement));
      }
      return 2 * heaviest[false] > heaviest[true];
    });
    // Loops that carry a dependence go inside, where their results stay in the scratchpad.
    std::ranges::stable_partition(axes, [&](const Axis &axis) {
      return orderingOf(dependences, edges, axis) == Ordering::Parallel;
    });
    for (const Axis &axis : axes) {
      extents.push_back(extentOf(model, axis));
      sizes.push_back(sizesFor(axis, extents.back()));
    }
  }

  /// One index into `sizes` for each axis.
  struct Point {
    Order order;
    std::vector<size_t> choices;
    double cycles = INFINITY;
  };

  Point smallest() const {
    Point point{Order(axes.size()), std::vector<size_t>(axes.size())};
    std::iota(point.order.begin(), point.order.end(), 0);
    return point;
  }

  Point largest() const {
    Point point = smallest();
    for (auto [choice, options] : llvm::zip(point.choices, sizes))
      choice = options.size() - 1;
    return point;
  }

  Tiling tilingAt(const Point &point) const {
    Tiling tiling;
    for (size_t axis : point.order)
      if (int64_t size = sizes[axis][point.choices[axis]]; size != whole)
        tiling.cuts.push_back({&axes[axis], size, llvm::divideCeilSigned(extents[axis], size)});
    return tiling;
  }

  /// Whether some tiling fits; if not, `largestArray` is the one most in the way.
  bool canFit(int &largestArray) const {
    TilingCost least = costs.evaluate(tilingAt(smallest()));
    largestArray = least.largestArray;
    return least.bytes <= capacity || costs.evaluate(tilingAt(largest())).bytes <= capacity;
  }

  Point run() {
    Point best = smallest();
    measure(best);
    for (const Order &order : orders())
      for (bool keepsInner : {true, false}) {
        Point point = climb(shrunkToFit(order, keepsInner));
        if (point.cycles < best.cycles)
          best = point;
      }
    return best;
  }

  TileCostModel costs;

private:
  struct Measure {
    double cycles;
    int64_t bytes;
  };

  void collectGrains(const NestChoice &choice, const Axis &axis, std::set<int64_t> &grains) const {
    for (const auto &part : choice.parts)
      collectGrains(*part, axis, grains);
    if (!choice.estimate)
      return;
    const Nest &nest = choice.estimate->nest;
    for (int statement : nest.statements) {
      const Position &position = axis.at(statement);
      for (const PointLoop &loop : nest.loops)
        if (loop.axis.at(statement) == position)
          grains.insert(std::max(loop.lanes, loop.jam));
      for (const auto &[loop, role] : nest.innerLoops)
        if (position.isLoop(loop))
          grains.insert(std::max(role.lanes, role.unroll));
    }
  }

  /// Multiples of the lane and jam counts that are in play, and sizes that cut the axis evenly.
  std::vector<int64_t> sizesFor(const Axis &axis, int64_t extent) const {
    std::set<int64_t> grains = {1}, found;
    collectGrains(nests, axis, grains);
    bool isStatic = isBounded(model, axis);
    // A size that is only assumed must not end up as a single tile.
    int64_t limit = std::min(isStatic ? extent - 1 : extent / 2, capacity);
    for (int64_t grain : grains) {
      for (int64_t multiple = 1; multiple * grain <= limit; multiple *= 2)
        found.insert({multiple * grain, std::max(multiple * 3 / 2, multiple) * grain});
      for (int64_t parts = 2; isStatic && parts <= 8; ++parts)
        found.insert(llvm::alignTo(llvm::divideCeil(extent, parts), grain));
    }
    std::vector<int64_t> all(found.begin(), found.upper_bound(limit));
    all.push_back(whole);
    return all;
  }

  std::vector<Order> orders() const {
    constexpr int64_t shortAxis = 16;
    constexpr size_t mostPermuted = 3;
    Order order = smallest().order;
    auto end = std::stable_partition(order.begin(), order.end(),
                                     [&](size_t axis) { return extents[axis] > shortAxis; });
    end = std::min(end, order.begin() + std::min(mostPermuted, order.size()));
    std::vector<Order> all = {smallest().order};
    do {
      if (!llvm::is_contained(all, order))
        all.push_back(order);
    } while (std::next_permutation(order.begin(), end));
    return all;
  }

  Measure measure(Point &point) {
    Tiling tiling = tilingAt(point);
    llvm::SmallVector<std::pair<const Axis *, int64_t>, 4> key;
    for (const Tiling::Cut &cut : tiling.cuts)
      key.emplace_back(cut.axis, cut.size);
    auto [entry, isNew] = known.try_emplace(std::move(key));
    if (isNew) {
      TilingCost cost = costs.evaluate(tiling);
      entry->second = {cost.cycles * jitter.next(), cost.bytes};
    }
    point.cycles = entry->second.bytes <= capacity ? entry->second.cycles : INFINITY;
    return entry->second;
  }

  /// Halves tiles from their largest until they fit: the outermost first, or the longest first.
  Point shrunkToFit(const Order &order, bool keepsInner) {
    Point point = largest();
    point.order = order;
    auto sizeOf = [&](size_t axis) {
      int64_t size = sizes[axis][point.choices[axis]];
      return size == whole && !isBounded(model, axes[axis]) ? whole : std::min(size, extents[axis]);
    };
    while (measure(point).bytes > (keepsInner ? capacity : capacity / 2)) {
      std::optional<size_t> victim;
      for (size_t axis : order)
        if (point.choices[axis] > 0 && (!victim || (keepsInner && sizeOf(*victim) == whole) ||
                                        sizeOf(axis) > sizeOf(*victim) * (keepsInner ? 16 : 1)))
          victim = axis;
      if (!victim)
        break;
      int64_t half = std::min(sizeOf(*victim), extents[*victim]) / 2;
      size_t &choice = point.choices[*victim];
      do {
        --choice;
      } while (choice > 0 && sizes[*victim][choice] > half);
    }
    return point;
  }

  Point climb(Point best) {
    constexpr std::array<int, 4> strides = {1, 2, 4, 7};
    bool improved = true;
    auto attempt = [&](Point point) {
      if (known.size() > mostEvaluations)
        return;
      measure(point);
      if (point.cycles < best.cycles * (1 - 1e-6)) {
        best = std::move(point);
        improved = true;
      }
    };
    while (std::exchange(improved, false)) {
      for (size_t axis : Order(best.order))
        for (size_t choice = 0; choice < sizes[axis].size(); ++choice) {
          Point point = best;
          point.choices[axis] = choice;
          attempt(std::move(point));
        }
      // At the capacity, one tile can grow only if another shrinks.
      for (size_t grown = 0; grown < axes.size() && !improved; ++grown)
        for (size_t shrunk = 0; shrunk < axes.size(); ++shrunk)
          for (int up : strides)
            for (size_t down : strides) {
              if (grown == shrunk || best.choices[grown] + 1 == sizes[grown].size() ||
                  best.choices[shrunk] < down)
                continue;
              Point point = best;
              point.choices[grown] = std::min(point.choices[grown] + up, sizes[grown].size() - 1);
              point.choices[shrunk] -= down;
              attempt(std::move(point));
            }
    }
    return best;
  }

  const Model &model;
  const NestChoice &nests;
  int64_t capacity;
  Jitter jitter;
  std::vector<Axis> axes;
  std::vector<int64_t> extents;
  std::vector<std::vector<int64_t>> sizes; ///< By axis, rising.
  std::map<llvm::SmallVector<std::pair<const Axis *, int64_t>, 4>, Measure> known;
};

} // namespace

PlannedStep searchTiles(const Dependences &dependences, const std::vector<int> &statements,
                        const Edges &edges, const NestChoice &nests, const Surroundings &around,
                        const CompileOptions &options) {
  const Model &model = dependences.model;
  const Target &target = options.target;
  TileSearch search(dependences, statements, edges, nests, around, options);
  TilingCost untiled = search.costs.evaluate({});
  PlannedStep planned{.step = {statements}};
  planned.idealCycles = std::max(untiled.computeCycles,
                                 untiled.bytes < target.dram.bytes ? untiled.transferCycles : 0);

  std::set<int> &direct = search.costs.direct;
  for (int array : model.arraysOf(statements))
    if (const Array &each = model.arrays[array];
        each.home == Array::Home::Dram &&
        ((options.mayCopy && !options.mayCopy(each.memref)) ||
         volumeOf(footprint(model, model.accessesTo(array, statements), {})) <
             llvm::divideCeilSigned(options.leastTransferBytes, each.elementBytes)))
      direct.insert(array);
  for (int array = -1; !search.canFit(array); planned.isDirect = true)
    if (array < 0 || !direct.insert(array).second)
      return planned;

  TileSearch::Point best = search.run();
  Tiling tiling = search.tilingAt(best);
  for (const Tiling::Cut &cut : tiling.cuts)
    planned.step.tiles.push_back({*cut.axis, cut.size});
  planned.step.buffers = search.costs.evaluate(tiling).buffers;
  planned.step.nests = extractNests(model, nests, tiling);
  planned.cycles = best.cycles;
  for (const NestEstimate *leaf : chooseNests(model, nests, tiling).leaves)
    llvm::append_range(planned.crossings, leaf->crossings);

  return planned;
}

} // namespace sluice
