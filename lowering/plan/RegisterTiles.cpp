#include "lowering/plan/RegisterTiles.h"

#include <set>

using llvm::ArrayRef;

namespace sluice {
namespace {

constexpr int64_t longestWholeUnroll = 16, mostUnrolledOps = 256;
constexpr size_t mostInstructions = 1200;
constexpr size_t mostVectorAxes = 4, mostJamAxes = 2, laneChoices = 3;
/// A tile this close to the arithmetic pipe's own time cannot be bettered by much.
constexpr double nearPeak = 1.025;

using InnerLoops = std::map<Var, InnerLoop>;

class TileFinder {
public:
  TileFinder(const Model &model, const NestEstimate &scalar, const CompileOptions &options,
             LaneCostCache &costs)
      : model(model), scalar(scalar), options(options), costs(costs), jitter(options.planVariant) {
    for (size_t loop = scalar.outerLoops; loop < scalar.nest.loops.size(); ++loop)
      if (extentAt(loop) > 1)
        parallel.push_back(loop);
  }

  Estimates acrossParallelLoops() {
    // Loops that run along rows come first: their accesses are the cheapest.
    std::vector<size_t> vectorLoops = parallel;
    llvm::stable_sort(
        vectorLoops, [&](size_t left, size_t right) { return promiseOf(left) > promiseOf(right); });
    for (size_t loop : ArrayRef(vectorLoops).take_front(mostVectorAxes))
      explore(loop, std::nullopt, extentAt(loop));
    return prune();
  }

  Estimates alongReduction(Var loop) {
    explore(std::nullopt, loop, extentOf(model, scalar.nest.statements.front(), loop));
    return prune();
  }

private:
  struct Candidate {
    std::shared_ptr<const NestEstimate> estimate;
    double score = INFINITY;
    bool isNearPeak = false;
  };

  const Axis &axisAt(size_t loop) const { return scalar.nest.loops[loop].axis; }
  int64_t extentAt(size_t loop) const { return extentOf(model, axisAt(loop)); }
  int64_t fewestLanes() const { return options.target.vector.registerBits / 32; }

  template <typename Visit>
  void forEachAccess(size_t loop, Visit visit) const {
    for (const auto &[statement, position] : axisAt(loop))
      for (int access : model.statements[statement].accesses)
        if (!llvm::is_contained(scalar.variables, model.accesses[access].array))
          visit(model.accesses[access], position.form.terms.front().var);
  }

  double promiseOf(size_t loop) const {
    double alongRows = 1;
    forEachAccess(loop, [&](const Access &access, Var var) {
      if (!access.subscripts.empty() && access.subscripts.back())
        alongRows += access.subscripts.back()->numerator.coefficient(var) == 1;
    });
    return std::min(extentAt(loop), 2 * fewestLanes()) * std::sqrt(alongRows);
  }

  /// How many loads two iterations of `loop` may have in common.
  int reuseAlong(size_t loop, std::optional<size_t> vectorLoop) const {
    int reuse = 0;
    forEachAccess(loop, [&](const Access &access, Var var) {
      auto uses = [&](Var wanted) {
        return llvm::any_of(access.subscripts, [&](const std::optional<Quotient> &subscript) {
          return !subscript || subscript->numerator.coefficient(wanted);
        });
      };
      bool isVector =
          !vectorLoop || uses(axisAt(*vectorLoop).at(access.statement).form.terms[0].var);
      reuse += !access.isWrite && isVector && !uses(var);
    });
    return reuse;
  }

  bool areCoupled(size_t left, size_t right) const {
    return llvm::any_of(scalar.nest.statements, [&](int statement) {
      return llvm::any_of(model.statements[statement].domain, [&](const Linear &form) {
        return form.coefficient(axisAt(left).at(statement).form.terms[0].var) &&
               form.coefficient(axisAt(right).at(statement).form.terms[0].var);
      });
    });
  }

  /// The source loops of a statement that stay inside the nest's own.
  std::vector<Var> innerLoopsOf(int statement) const {
    std::vector<Var> loops = model.statements[statement].loops;
    llvm::erase_if(loops, [&](Var loop) {
      return llvm::any_of(scalar.nest.loops, [&](const PointLoop &own) {
        return own.axis.at(statement).form.coefficient(loop) != 0;
      });
    });
    return loops;
  }

  /// Short loops unrolled whole, from the inside out, and the next one by `factor`.
  InnerLoops unrolling(bool unrollsShortLoops, int64_t factor) const {
    InnerLoops roles;
    std::set<Var> kept;
    for (int number : scalar.nest.statements) {
      const Statement &statement = model.statements[number];
      int64_t ops = llvm::range_size(statement.op->getRegion(0).front());
      bool isUnrolling = true;
      std::vector<Var> loops = innerLoopsOf(number);
      for (Var loop : llvm::reverse(loops)) {
        int64_t extent = extentOf(model, number, loop);
        bool isFixed = llvm::all_of(statement.domain, [&](const Linear &form) {
          return !form.coefficient(loop) || form.terms.size() == 1;
        });
        if (isUnrolling && unrollsShortLoops && isFixed && extent <= longestWholeUnroll &&
            (ops *= extent) <= mostUnrolledOps)
          roles.try_emplace(loop, InnerLoop{extent});
        else if (std::exchange(isUnrolling, false) && loop == loops.back() && factor > 1)
          roles.try_emplace(loop, InnerLoop{std::min(factor, extent)});
        else
          kept.insert(loop);
      }
    }
    std::erase_if(roles, [&](const auto &entry) { return kept.contains(entry.first); });
    return roles;
  }

  Candidate rate(NestPricer &pricer, const Nest &nest) {
    std::shared_ptr<NestEstimate> estimate = pricer.price(nest);
    if (!estimate || estimate->instructions > mostInstructions)
      return {};
    double cycles = estimate->cycles({});
    // Of two that run alike, the shorter compiles sooner.
    return {estimate, cycles * (1 + 1.5e-4 * estimate->instructions) * jitter.next(),
            cycles <= nearPeak * estimate->pipeCycles({})};
  }

  /// The scalar nest with its loops in order for these roles, and their places in it.
  struct Shape {
    std::unique_ptr<NestPricer> pricer;
    Nest nest;
    std::optional<size_t> vectorLoop, jamLoop;
    int64_t jamExtent = 1;
  };

  Shape shapeFor(std::optional<size_t> vectorLoop, std::optional<Var> reduction,
                 std::optional<size_t> jamLoop) const {
    NestEstimate estimate = scalar;
    Shape shape;
    std::vector<PointLoop> &loops = estimate.nest.loops;
    loops.clear();
    for (auto [index, loop] : llvm::enumerate(scalar.nest.loops))
      if (index != vectorLoop && index != jamLoop)
        loops.push_back(loop);
    // With the vector loop outside, what the jammed loop does not change can stay in registers.
    bool jamsOutside = jamLoop && vectorLoop && areCoupled(*jamLoop, *vectorLoop);
    for (bool isJam : {jamsOutside, !jamsOutside})
      if (std::optional<size_t> loop = isJam ? jamLoop : vectorLoop) {
        (isJam ? shape.jamLoop : shape.vectorLoop) = loops.size();
        loops.push_back({axisAt(*loop), isJam ? 0 : fewestLanes(), isJam ? 2 : 1});
      }
    if (reduction)
      estimate.nest.innerLoops[*reduction].lanes = fewestLanes();
    shape.nest = estimate.nest;
    shape.jamExtent = jamLoop ? extentAt(*jamLoop) : 1;
    shape.pricer = std::make_unique<NestPricer>(estimate, options, costs);
    return shape;
  }

  Candidate rate(Shape &shape, int64_t lanes, int64_t jam, const InnerLoops &inner, bool hoists) {
    Nest nest = shape.nest;
    nest.hoists = hoists;
    if (shape.jamLoop)
      nest.loops[*shape.jamLoop].jam = jam;
    if (shape.vectorLoop) {
      nest.loops[*shape.vectorLoop].lanes = lanes;
      nest.innerLoops = inner;
    } else {
      nest.innerLoops.begin()->second.lanes = lanes;
    }
    return rate(*shape.pricer, nest);
  }

  /// Jams more and more iterations, while they fit and help.
  Candidate bestJam(Shape &shape, int64_t lanes, const InnerLoops &inner, bool hoists) {
    Candidate best;
    int misses = 0;
    for (int64_t jam : {2, 3, 4, 6, 8, 12}) {
      if (jam > shape.jamExtent || misses == 2 || best.isNearPeak)
        break;
      Candidate candidate = rate(shape, lanes, jam, inner, hoists);
      if (!candidate.estimate)
        break;
      misses = candidate.score < 0.99 * best.score ? 0 : misses + 1;
      if (candidate.score < best.score)
        best = candidate;
    }
    // A short loop taken whole can turn strided accesses into segments.
    if (shape.jamExtent <= 8 && !best.isNearPeak)
      if (Candidate all = rate(shape, lanes, shape.jamExtent, inner, hoists);
          all.score < best.score)
        best = all;
    // One more often fills the register file, or divides the extent.
    int64_t jam = best.estimate ? best.estimate->nest.loops[*shape.jamLoop].jam + 1 : 0;
    if (jam > 4 && jam <= shape.jamExtent && !best.isNearPeak)
      if (Candidate more = rate(shape, lanes, jam, inner, hoists); more.score < best.score)
        best = more;
    return best;
  }

  void explore(std::optional<size_t> vectorLoop, std::optional<Var> reduction, int64_t extent) {
    if (!options.vectorizes)
      return;
    std::vector<InnerLoops> unrollings = {unrolling(true, 1)};
    InnerLoops deepest = unrolling(true, 8);
    for (const InnerLoops &other : {unrolling(true, 4), unrolling(false, 1), deepest})
      if (vectorLoop && !llvm::is_contained(unrollings, other))
        unrollings.push_back(other);
    Shape plain = shapeFor(vectorLoop, reduction, std::nullopt);
    Candidate narrowest = rate(plain, fewestLanes(), 1, {}, false);
    if (!narrowest.estimate)
      return;

    std::vector<size_t> jamLoops = parallel;
    llvm::erase(jamLoops, vectorLoop);
    llvm::stable_sort(jamLoops, [&](size_t left, size_t right) {
      return std::tuple(reuseAlong(left, vectorLoop), std::min<int64_t>(extentAt(left), 8), left) >
             std::tuple(reuseAlong(right, vectorLoop), std::min<int64_t>(extentAt(right), 8),
                        right);
    });
    jamLoops.resize(std::min(jamLoops.size(), mostJamAxes));
    std::vector<Shape> jammed(jamLoops.size());

    int64_t most =
        std::min<int64_t>(8 * options.target.vector.registerBits / narrowest.estimate->widestBits,
                          std::max<int64_t>(llvm::PowerOf2Ceil(extent), fewestLanes()));
    size_t fitting = 0;
    for (int64_t lanes = most; lanes >= fewestLanes() && fitting < laneChoices; lanes /= 2) {
      Candidate best;
      auto consider = [&](const Candidate &candidate) {
        if (candidate.score < best.score)
          best = candidate;
      };
      for (const InnerLoops &inner : unrollings)
        for (bool hoists : {false, true})
          if (!best.isNearPeak)
            consider(rate(plain, lanes, 1, inner, hoists));
      if (!best.estimate)
        continue;
      ++fitting;
      for (auto [shape, loop] : llvm::zip(jammed, jamLoops))
        for (const InnerLoops &inner : unrollings)
          for (bool hoists : {false, true}) {
            if (best.isNearPeak || (hoists && &inner != &unrollings.front()) ||
                (inner == deepest && &inner != &unrollings.front()))
              continue;
            if (!shape.pricer)
              shape = shapeFor(vectorLoop, reduction, loop);
            consider(bestJam(shape, lanes, inner, hoists));
          }
      found.push_back(best);
    }
  }

  Estimates prune() {
    constexpr double hopeless = 4;
    llvm::stable_sort(found, [](auto &left, auto &right) { return left.score < right.score; });
    Estimates kept;
    for (const Candidate &candidate : found)
      if (candidate.score < hopeless * found.front().score)
        kept.push_back(candidate.estimate);
    return kept;
  }

  const Model &model;
  const NestEstimate &scalar;
  const CompileOptions &options;
  LaneCostCache &costs;
  Jitter jitter;
  std::vector<size_t> parallel;
  std::vector<Candidate> found;
};

} // namespace

Estimates findRegisterTiles(const Model &model, const NestEstimate &scalar,
                            const CompileOptions &options, LaneCostCache &costs) {
  return TileFinder(model, scalar, options, costs).acrossParallelLoops();
}

Estimates findReductionTiles(const Model &model, const NestEstimate &scalar, Var reduction,
                             const CompileOptions &options, LaneCostCache &costs) {
  return TileFinder(model, scalar, options, costs).alongReduction(reduction);
}

} // namespace sluice
