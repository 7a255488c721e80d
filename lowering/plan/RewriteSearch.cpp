// Greedy: each kind of proposal is tried once, on the best form so far, while that is still slow.
#include "lowering/plan/RewriteSearch.h"

#include "lowering/plan/Proposals.h"
#include "lowering/registers/Timing.h"

namespace sluice {
namespace {

/// Larger regions keep their loops, and so does any once this many statements have been planned.
constexpr size_t largestRegion = 24, patience = 120;
/// A plan this close to its roofline is kept, and a rewrite must gain this much.
constexpr double goodRatio = 1.25, leastGain = 1.04;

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

} // namespace

PlannedRegion searchRewrites(const Model &model, const CompileOptions &options, int64_t capacity) {
  size_t searched = 0;
  auto plan = [&](const Model &form) {
    Dependences dependences(form);
    searched += form.statements.size();
    return planRegion(dependences, options, capacity);
  };
  if (!options.vectorizes || model.statements.size() > largestRegion)
    return {{}, plan(model)};

  RewrittenModel best = clipped(model);
  PlannedStep planned = plan(best.model);
  // Small kernels spend a few round trips to DRAM on starting and ending, whatever their loops.
  double goal =
      goodRatio * rooflineOf(best.model, options.target) + 20.0 * options.target.dram.latency;
  const std::function<Proposals(const RewrittenModel &)> proposers[] = {
      [&](const RewrittenModel &given) { return staging(given, options); },
      settlingDivisions,
      gathering,
      peelingEdges,
      pivoting,
      skewing,
      splittingAtCrossings,
      blockingTriangles};
  for (const auto &propose : proposers) {
    if (planned.cycles <= goal || searched > patience)
      break;
    double limit = planned.cycles / leastGain;
    for (RewrittenModel &proposal : propose(best)) {
      if (searched > patience)
        break;
      if (PlannedStep own = plan(proposal.model); own.cycles < limit) {
        limit = own.cycles;
        planned = std::move(own);
        best = std::move(proposal);
      }
    }
  }
  return {std::move(best.rewrites), std::move(planned)};
}

} // namespace sluice
