#include "lowering/plan/RegisterTiles.h"

#include "lowering/plan/NestPricer.h"

#include <set>

using llvm::ArrayRef;

namespace sluice {
namespace {

constexpr int64_t longestWholeUnroll = 16, mostUnrolledOps = 256;
constexpr size_t mostInstructions = 1200;
constexpr size_t mostVectorAxes = 4, mostJamAxes = 2;
/// A tile this close to the arithmetic pipe's own time cannot be bettered by much.
constexpr double nearPeak = 1.025;

using InnerLoops = std::map<Var, InnerLoop>;

class TileFinder {
public:
  TileFinder(const NestEstimate &scalar, RegisterSearch &context)
      : model(context.model), scalar(scalar), options(context.options), context(context),
        jitter(options.planVariant) {
    for (size_t loop = scalar.outerLoops; loop < scalar.nest.loops.size(); ++loop)
      if (extentAt(loop) > 1)
        parallel.push_back(loop);
  }

  Estimates acrossParallelLoops(int64_t mostLanes) {
    // Loops that run along rows come first: their accesses are the cheapest.
    std::vector<size_t> vectorLoops = parallel;
    llvm::stable_sort(
        vectorLoops, [&](size_t left, size_t right) { return promiseOf(left) > promiseOf(right); });
    for (auto [rank, loop] : llvm::enumerate(ArrayRef(vectorLoops).take_front(mostVectorAxes))) {
      // A second choice is kept for tiles that do not suit the first, but not a much shorter one.
      auto best = llvm::min_element(found);
      if (best != found.end() &&
          (isNegligible(*best) ||
           (isNearPeak(*best->estimate, 1.2, context) &&
            (rank >= 2 ||
             extentAt(loop) < std::min(extentAt(vectorLoops.front()), 2 * fewestLanes())))))
        break;
      if (mostLanes >= fewestLanes())
        explore(loop, std::nullopt,
                std::min<int64_t>(extentAt(loop), llvm::bit_floor<uint64_t>(mostLanes)));
    }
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

    bool operator<(const Candidate &other) const { return score < other.score; }
  };

  struct Variant {
    InnerLoops inner;
    bool hoists = false;

    bool operator==(const Variant &) const = default;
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
        ops *= std::min(extent, mostUnrolledOps) * isUnrolling;
        if (isUnrolling && unrollsShortLoops && isFixed && extent <= longestWholeUnroll &&
            ops <= mostUnrolledOps)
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
            isNearPeak(*estimate, nearPeak, context)};
  }

  /// The scalar nest with its loops in order for these roles, and their places in it.
  struct Shape {
    std::unique_ptr<NestEstimate> estimate;
    std::unique_ptr<NestPricer> pricer; ///< Made when first needed.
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

    shape.jamExtent = jamLoop ? extentAt(*jamLoop) : 1;
    shape.estimate = std::make_unique<NestEstimate>(std::move(estimate));
    return shape;
  }

  Candidate rate(Shape &shape, int64_t lanes, int64_t jam, const Variant &variant) {
    if (!shape.pricer)
      shape.pricer = std::make_unique<NestPricer>(*shape.estimate, options, context.costs);
    Nest nest = shape.estimate->nest;
    nest.hoists = variant.hoists;
    if (shape.jamLoop)
      nest.loops[*shape.jamLoop].jam = jam;
    if (shape.vectorLoop) {
      nest.loops[*shape.vectorLoop].lanes = lanes;
      nest.innerLoops = variant.inner;
    } else {
      // The innermost loop has the highest number.
      nest.innerLoops.rbegin()->second.lanes = lanes;
    }
    return rate(*shape.pricer, nest);
  }

  /// Jams more and more iterations, while they fit and help.
  Candidate bestJam(Shape &shape, int64_t lanes, const Variant &variant) {
    Candidate best;
    int64_t bestCount = 0;
    auto attempt = [&](int64_t jam, double gain) {
      if (jam < 2 || jam > shape.jamExtent || jam == bestCount || best.isNearPeak)
        return false;
      Candidate candidate = rate(shape, lanes, jam, variant);
      if (!(candidate.score * (1 + gain) < best.score))
        return false;
      best = std::move(candidate);
      bestCount = jam;
      return true;
    };
    if (!attempt(std::min<int64_t>(4, shape.jamExtent), 0)) {
      attempt(2, 0) && attempt(3, 0);
      return best;
    }
    if (attempt(8, 0.005))
      attempt(12, 0.01);
    else if (attempt(6, 0))
      attempt(7, 0);
    else
      attempt(5, 0);
    // A short loop taken whole has no remainder, and can turn strided accesses into segments.
    if (shape.jamExtent <= 16)
      attempt(shape.jamExtent, shape.jamExtent > bestCount ? 0.02 : 0);
    return best;
  }

  std::vector<Variant> variants(bool unrolls) const {
    std::vector<Variant> all = {{unrolling(true, 1), false}, {unrolling(true, 1), true}};
    for (const InnerLoops &inner : {unrolling(true, 4), unrolling(false, 1), unrolling(true, 8)})
      if (unrolls && !llvm::is_contained(all, Variant{inner, false}))
        all.push_back({inner, false});
    return all;
  }

  std::vector<size_t> jamLoopsFor(std::optional<size_t> vectorLoop) const {
    std::vector<size_t> loops = parallel;
    llvm::erase(loops, vectorLoop);
    auto appeal = [&](size_t loop) {
      return std::tuple(reuseAlong(loop, vectorLoop), std::min<int64_t>(extentAt(loop), 8), loop);
    };
    llvm::stable_sort(loops,
                      [&](size_t left, size_t right) { return appeal(left) > appeal(right); });
    loops.resize(std::min(loops.size(), mostJamAxes));
    return loops;
  }

  /// The best tile of this many lanes: each jammed loop with the plainest variant that fits, then
  /// the other variants on the winner.
  Candidate bestAt(int64_t lanes, std::vector<Shape> &shapes, ArrayRef<Variant> variants) {
    Candidate best;
    for (const Variant &variant : variants)
      if (!best.isNearPeak)
        best = std::min(best, rate(shapes.front(), lanes, 1, variant));
    if (!best.estimate)
      return best;

    Candidate jammed;
    Shape *winner = nullptr;
    for (Shape &shape : llvm::drop_begin(shapes))
      for (const Variant &variant : variants) {
        if (best.isNearPeak || jammed.isNearPeak || variant.hoists)
          continue;
        Candidate candidate = bestJam(shape, lanes, variant);
        if (candidate < jammed) {
          jammed = candidate;
          winner = &shape;
        }
        if (candidate.estimate)
          break;
      }
    for (const Variant &variant : llvm::drop_begin(variants))
      if (winner && !jammed.isNearPeak)
        jammed = std::min(jammed, rate(*winner, lanes,
                                       jammed.estimate->nest.loops[*winner->jamLoop].jam, variant));
    return std::min(best, jammed);
  }

  void explore(std::optional<size_t> vectorLoop, std::optional<Var> reduction, int64_t extent) {
    if (!options.vectorizes)
      return;
    std::vector<Shape> shapes;
    shapes.push_back(shapeFor(vectorLoop, reduction, std::nullopt));
    int64_t most = std::max<int64_t>(llvm::PowerOf2Ceil(extent), fewestLanes());
    Candidate narrowest = rate(shapes.front(), fewestLanes(), 1, {});
    if (!narrowest.estimate)
      return;
    most = std::min(most, narrowest.estimate->laneLimit);
    for (size_t loop : jamLoopsFor(vectorLoop))
      shapes.push_back(shapeFor(vectorLoop, reduction, loop));

    // Fewer lanes leave more registers. They are tried until that stops paying.
    std::vector<Variant> all = variants(vectorLoop.has_value());
    double previous = INFINITY;
    for (int64_t lanes = most; lanes >= fewestLanes(); lanes /= 2) {
      Candidate best = bestAt(lanes, shapes, all);
      if (!best.estimate)
        continue;
      found.push_back(best);
      if (best.score > 1.1 * previous || isNegligible(best) || (best.isNearPeak && lanes < most))
        break;
      previous = best.score;
    }
  }

  bool isNegligible(const Candidate &candidate) const {
    return candidate.score * candidate.estimate->outerTrips() < 8 * context.negligibleCycles;
  }

  Estimates prune() {
    constexpr double hopeless = 4;
    llvm::stable_sort(found);
    Estimates kept;
    for (const Candidate &candidate : found)
      if (candidate.score < hopeless * found.front().score)
        kept.push_back(candidate.estimate);
    return kept;
  }

  const Model &model;
  const NestEstimate &scalar;
  const CompileOptions &options;
  RegisterSearch &context;
  Jitter jitter;
  std::vector<size_t> parallel;
  std::vector<Candidate> found;
};

} // namespace

bool isNearPeak(const NestEstimate &estimate, double ratio, const RegisterSearch &context) {
  double cycles = estimate.cycles({}), least = estimate.pipeCycles({});
  return estimate.isVector() &&
         (cycles <= ratio * least ||
          (cycles - least) * estimate.outerTrips() <= context.negligibleCycles);
}

Estimates findRegisterTiles(const NestEstimate &scalar, RegisterSearch &context,
                            int64_t mostLanes) {
  return TileFinder(scalar, context).acrossParallelLoops(mostLanes);
}

Estimates findReductionTiles(const NestEstimate &scalar, Var reduction, RegisterSearch &context) {
  return TileFinder(scalar, context).alongReduction(reduction);
}

} // namespace sluice
