// Greedy: each kind of proposal is tried once, on the best form so far, while that is still slow.
#include "lowering/plan/RewriteSearch.h"

#include "lowering/model/Delinearize.h"
#include "lowering/model/Unflatten.h"
#include "lowering/plan/Proposals.h"
#include "lowering/registers/Timing.h"

namespace sluice {
namespace {

/// Larger regions keep their loops.
constexpr size_t largestRegion = 24;
/// A plan this close to its roofline is kept, and a rewrite must gain this much.
constexpr double goodRatio = 1.25, leastGain = 1.04;
/// After a proposal this much slower, the others of its kind are not planned.
constexpr double hopeless = 8;

/// The cycles of the arithmetic on full lanes, or of moving each array once.
double rooflineOf(const Model &model, const Target &target) {
  double bits = 0, bytes = 0;
  for (int statement : model.allStatements())
    bits += pointsOf(model, statement) * arithmeticBitsOf(model.statements[statement]);
  for (const Array &array : model.arrays) {
    if (array.home != Array::Home::Dram || array.accesses.empty())
      continue;
    double touches = 0;
    for (int access : array.accesses)
      touches = std::max(touches, pointsOf(model, model.accesses[access].statement));
    bytes += array.elementBytes *
             std::min<double>(touches, volumeOf(footprint(model, array.accesses, {})));
  }
  return std::max(bits / target.vector.datapathBits, bytes / target.dram.bytesPerCycle);
}

/// Arguments in the scratchpad whose rows start in the same banks get a padded copy.
Proposals staging(RewrittenModel own, const CompileOptions &options) {
  size_t before = own.rewrites.size();
  for (size_t number = 0; number < own.model.arrays.size(); ++number) {
    const Array &array = own.model.arrays[number];
    if (array.home == Array::Home::InPlace && !array.accesses.empty() && array.rank() > 1 &&
        (!options.mayCopy || options.mayCopy(array.memref)) &&
        (!array.sizes.back()->isConstant() ||
         bankConflicts(array.sizes.back()->constant * array.elementBytes, options.target) > 1))
      own.apply({.kind = Rewrite::Kind::Stage, .access = array.accesses.front()});
  }
  return own.rewrites.size() > before ? Proposals{std::move(own)} : Proposals();
}

/// So do the frames of a signal.
Proposals unfolding(RewrittenModel own, const Target &target) {
  size_t before = own.rewrites.size();
  for (const Array &array : own.model.arrays)
    for (int64_t pitch : array.rank() ? pitchesOf(own.model, array, array.rank() - 1) : Pitches())
      if (bankConflicts(pitch * array.elementBytes, target) > 1 &&
          own.apply(
              {.kind = Rewrite::Kind::Unfold, .size = pitch, .access = array.accesses.front()}))
        break;
  return own.rewrites.size() > before ? Proposals{std::move(own)} : Proposals();
}

size_t countOpenRanges(const Model &model) {
  size_t open = 0;
  for (const Statement &statement : model.statements)
    open += llvm::count_if(statement.ranges, [](Range range) { return !range.isBounded(); });
  return open;
}

/// Estimates with assumed sizes say nothing about bounded ones, so a bound is always taken.
RewrittenModel clipped(const Model &model) {
  RewrittenModel own{model};
  size_t open = countOpenRanges(model);
  if (open && own.apply({Rewrite::Kind::Clip}) && countOpenRanges(own.model) < open)
    return own;
  return {model};
}

struct Outcome {
  RewrittenModel form;
  PlannedStep planned;
  double roofline = 0;
  bool isGood = true;

  Version version(Premise premise = {}) const {
    return {std::move(premise), form.rewrites, form.model, planned.step};
  }
};

PlannedStep planForm(const Model &model, const CompileOptions &options, int64_t capacity,
                     Effort &effort) {
  Dependences dependences(model);
  return planRegion(dependences, options, capacity, effort);
}

Outcome search(const Model &model, const CompileOptions &options, int64_t capacity,
               Effort &effort) {
  RewrittenModel first = clipped(model);
  Outcome best{first, planForm(first.model, options, capacity, effort),
               rooflineOf(first.model, options.target)};
  // Small kernels spend a few round trips to DRAM on starting and ending, whatever their loops.
  double goal = goodRatio * best.roofline + 20.0 * options.target.dram.latency;
  const std::function<Proposals(const RewrittenModel &)> proposers[] = {
      [&](const RewrittenModel &given) { return staging(given, options); },
      settlingDivisions,
      [&](const RewrittenModel &given) { return unfolding(given, options.target); },
      gathering,
      peelingEdges,
      pivoting,
      skewing,
      blockingTriangles,
      splittingAtCrossings};
  effort.hasPlan = true;
  for (const auto &propose : proposers) {
    if (best.planned.cycles <= goal || effort.isUsedUp())
      break;
    double limit = best.planned.cycles / leastGain;
    for (RewrittenModel &proposal : propose(best.form)) {
      if (effort.isUsedUp())
        break;
      PlannedStep own = planForm(proposal.model, options, capacity, effort);
      if (own.cycles > hopeless * best.planned.cycles)
        break;
      if (own.cycles < limit) {
        limit = own.cycles;
        best.planned = std::move(own);
        best.form = std::move(proposal);
      }
    }
  }
  best.isGood = best.planned.cycles <= goal;
  return best;
}

/// The parameters on which it depends how much of some array is touched.
std::set<Var> findSizes(const Model &model) {
  std::set<Var> sizes;
  for (const Access &access : model.accesses) {
    const Statement &statement = model.statements[access.statement];
    auto isOpenSubscript = [&](Var var) {
      int depth = statement.depthOf(var);
      return depth >= 0 && !statement.ranges[depth].isBounded() &&
             llvm::any_of(access.subscripts, [&](const std::optional<Quotient> &subscript) {
               return subscript && subscript->numerator.coefficient(var);
             });
    };
    if (model.arrays[access.array].isScalar)
      continue;
    for (const Linear &form : statement.domain)
      for (const auto &[var, weight] : form.terms)
        if (!model.isLoop(var) && weight > 0 && form.uses(isOpenSubscript))
          sizes.insert(var);
  }
  return sizes;
}

/// The loosest equal limits on the sizes under which all arrays fit the scratchpad at once.
Premise findFittingLimits(const Model &model, int64_t capacity) {
  constexpr int64_t fewest = 16;
  std::set<Var> sizes = findSizes(model);
  auto limitsAt = [&](int64_t most) {
    Premise premise;
    for (Var size : sizes)
      premise.limits[size] = most;
    return premise;
  };
  auto fits = [&](int64_t most) {
    Model small = model;
    if (llvm::errorToBool(applyPremise(small, limitsAt(most))))
      return false;
    double bytes = 0;
    for (const Array &array : small.arrays)
      if (!array.accesses.empty() && !array.isScalar && array.home != Array::Home::InPlace)
        bytes += static_cast<double>(volumeOf(footprint(small, array.accesses, {}))) *
                 array.elementBytes;
    // Padding and expanded scalars take the rest.
    return bytes <= 0.9 * capacity;
  };
  if (sizes.empty() || !fits(fewest))
    return {};
  int64_t most = fewest;
  while (most < capacity && fits(2 * most))
    most *= 2;
  for (int64_t step = most / 2, least = most / 8; step >= least; step /= 2)
    most += fits(most + step) ? step : 0;
  return limitsAt(most);
}

bool repeatsSteps(const Step &step) {
  return (!step.tiles.empty() && !step.children.empty()) ||
         llvm::any_of(step.children, repeatsSteps);
}

} // namespace

PlannedRegion searchRewrites(const Model &source, const CompileOptions &options, int64_t capacity) {
  Model model = source;
  Effort effort;
  bool unflattens = options.vectorizes && unflatten(model);

  bool searches = options.vectorizes && model.statements.size() <= largestRegion;
  Outcome general = searches ? search(model, options, capacity, effort)
                             : Outcome{{model}, planForm(model, options, capacity, effort)};
  PlannedRegion region{{general.version({unflattens})}, general.planned.cycles};
  if (unflattens) {
    Effort own;
    Outcome fallback{{source}, planForm(source, options, capacity, own)};
    if (!(general.planned.cycles < fallback.planned.cycles) || std::isinf(fallback.planned.cycles))
      return {{fallback.version()}, fallback.planned.cycles};
    region.plan.insert(region.plan.begin(), fallback.version());
  }

  // A plan for any size that goes back to DRAM again and again is poor for data that would fit.
  if (!searches || effort.isUsedUp() ||
      !(general.planned.isDirect || repeatsSteps(general.planned.step) ||
        (!general.isGood && general.planned.step.children.size() > 1)))
    return region;
  Premise small = findFittingLimits(clipped(model).model, capacity);
  small.unflattens = unflattens;
  model = source;
  if (small.limits.empty() ||
      small.limits.rbegin()->first >= std::ssize(source.indices.variables) ||
      llvm::errorToBool(applyPremise(model, small)))
    return region;
  if (Outcome own = search(model, options, capacity, effort);
      !own.planned.isDirect && !std::isinf(own.planned.cycles))
    region.plan.push_back(own.version(small));
  return region;
}

} // namespace sluice
