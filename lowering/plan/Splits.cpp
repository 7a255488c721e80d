#include "lowering/plan/Proposals.h"

#include "lowering/model/LocalReader.h"
#include "lowering/model/Polyhedra.h"
#include "lowering/plan/Workload.h"

#include <numeric>

namespace sluice {
namespace {

using Found = std::optional<Rewrite>;

constexpr size_t mostSteps = 12, mostStatements = 32;

/// Applies what `find` suggests, for the heaviest statement that has a suggestion, until there is
/// none. Statements with less than `share` of the work are left alone.
Proposals exhaust(RewrittenModel own, double share,
                  llvm::function_ref<Found(const Model &, int statement)> find) {
  size_t steps = 0;
  for (; steps < mostSteps && own.model.statements.size() < mostStatements; ++steps)
    if (llvm::none_of(heavyStatements(own.model, share), [&](int statement) {
          Found rewrite = find(own.model, statement);
          return rewrite && own.apply(*rewrite);
        }))
      break;
  return steps ? Proposals{std::move(own)} : Proposals();
}

/// The split of `loop` at which `form` changes its sign, if the statement lies on both sides.
Found splitAtSign(const Model &model, int number, Var loop, const Linear &form) {
  const Statement &statement = model.statements[number];
  int64_t pace = form.coefficient(loop);
  Linear rest = form.substitute(loop, 0), at;
  for (const auto &[var, coefficient] : rest.terms) {
    if (coefficient % pace)
      return std::nullopt;
    at += Linear::of(var, -coefficient / pace);
  }
  at += pace > 0 ? llvm::divideCeilSigned(-rest.constant, pace)
                 : llvm::divideFloorSigned(rest.constant, -pace) + 1;
  Range beyond = rangeOf(statement.domain, Linear::of(loop) - at);
  if (beyond.low >= 0 || beyond.high < 0)
    return std::nullopt;
  return Rewrite{Rewrite::Kind::Split, number, static_cast<unsigned>(statement.depthOf(loop)), at};
}

/// The loops of `form`, outermost first.
std::vector<Var> loopsIn(const Statement &statement, const Linear &form) {
  std::vector<Var> loops = statement.loops;
  llvm::erase_if(loops, [&](Var loop) { return !form.coefficient(loop); });
  return loops;
}

double spanOf(const Model &model, int statement, const Linear &form, Var loop) {
  return static_cast<double>(std::abs(form.coefficient(loop))) * extentOf(model, statement, loop);
}

Var longestIn(const Model &model, int statement, const Linear &form) {
  std::vector<Var> loops = loopsIn(model.statements[statement], form);
  return *llvm::max_element(loops, [&](Var left, Var right) {
    return spanOf(model, statement, form, left) < spanOf(model, statement, form, right);
  });
}

/// Parts the iterations of the longest loop for which `form >= 0` holds whatever the other loops
/// do from the rest, if those others blur the boundary only a little.
Found splitWhereCertain(const Model &model, int number, const Linear &form) {
  constexpr double leastRatio = 4;
  const Statement &statement = model.statements[number];
  Var longest = longestIn(model, number, form);
  Linear worst = form;
  double blur = 0;
  for (Var loop : loopsIn(statement, form)) {
    Range range = statement.ranges[statement.depthOf(loop)];
    if (loop == longest)
      continue;
    if (!range.isBounded())
      return std::nullopt;
    worst = worst.substitute(loop, form.coefficient(loop) > 0 ? range.low : range.high);
    blur += spanOf(model, number, form, loop);
  }
  if (leastRatio * blur > spanOf(model, number, form, longest))
    return std::nullopt;
  return splitAtSign(model, number, longest, worst);
}

/// Found on a copy, since reading may add variables.
Obstacles obstaclesOf(const Model &model, int number) {
  auto isLinear = [](const std::optional<Quotient> &each) { return each && each->divisor == 1; };
  if (llvm::all_of(model.statements[number].accesses, [&](int access) {
        return llvm::all_of(model.accesses[access].subscripts, isLinear);
      }))
    return {};
  Model probe = model;
  Obstacles obstacles = settleSubscripts(probe, number);
  return probe.indices.variables.size() == model.indices.variables.size() ? obstacles : Obstacles();
}

Found findEdge(const Model &model, int number) {
  const Statement &statement = model.statements[number];
  System forms = statement.domain;
  llvm::erase_if(forms, [&](const Linear &form) { return loopsIn(statement, form).size() < 2; });
  for (const Linear &choice : obstaclesOf(model, number).choices) {
    Range range = rangeOf(statement.domain, choice);
    if (!loopsIn(statement, choice).empty())
      forms.push_back(range.high >= -range.low ? choice : -choice);
  }
  for (const Linear &form : forms)
    if (Found split = splitWhereCertain(model, number, form))
      return split;
  return std::nullopt;
}

Found settle(const Model &model, int number, const Quotient &division) {
  constexpr int64_t mostPeriods = 3;
  const Statement &statement = model.statements[number];
  const auto &[numerator, divisor] = division;
  std::vector<Var> loops = loopsIn(statement, numerator);
  if (loops.empty())
    return std::nullopt;
  Range range = rangeOf(statement.domain, numerator);
  int64_t first = llvm::divideFloorSigned(range.low, divisor);
  if (range.isBounded() && llvm::divideFloorSigned(range.high, divisor) - first < mostPeriods) {
    Linear hasWrapped = numerator - (first + 1) * divisor;
    for (const Linear &form : {hasWrapped, -hasWrapped - 1})
      if (Found split = splitWhereCertain(model, number, form))
        return split;
    return splitAtSign(model, number, loops.back(), hasWrapped);
  }
  Var longest = longestIn(model, number, numerator);
  int64_t pace = numerator.coefficient(longest);
  if (numerator.terms.size() > loops.size())
    return std::nullopt;
  bool isAlone = pace == 1 && loops.size() == 1;
  return Rewrite{Rewrite::Kind::Strip, number, static_cast<unsigned>(statement.depthOf(longest)),
                 isAlone ? -(numerator.constant % divisor) : 0, divisor / std::gcd(divisor, pace)};
}

Found findDivision(const Model &model, int number) {
  for (const Quotient &division : obstaclesOf(model, number).divisions)
    if (Found rewrite = settle(model, number, division))
      return rewrite;
  return std::nullopt;
}

Found findCrossing(const Model &model, int number) {
  const Statement &statement = model.statements[number];
  for (int write : model.writesAmong(statement.accesses))
    for (int read : model.accessesTo(model.accesses[write].array, number))
      for (auto [moving, still] :
           llvm::zip(model.accesses[write].subscripts, model.accesses[read].subscripts)) {
        if (!moving || !still || moving->divisor != 1 || still->divisor != 1)
          continue;
        Linear gap = moving->numerator - still->numerator;
        std::vector<Var> loops = loopsIn(statement, gap);
        if (loops.empty() || still->numerator.coefficient(loops.back()))
          continue;
        for (const Linear &form : {gap, gap - 1})
          if (Found split = splitAtSign(model, number, loops.back(), form))
            return split;
      }
  return std::nullopt;
}

/// An inner loop that starts or ends within the outermost loop's block, and reaches far from it.
Found findStraddler(const Model &model, int number, int64_t size) {
  const Statement &statement = model.statements[number];
  if (statement.loops.size() < 2 || statement.ranges[1].size() != size)
    return std::nullopt;
  Linear start = Linear::of(statement.loops.front(), size);
  for (auto [loop, own] : llvm::drop_begin(llvm::zip(statement.loops, statement.ranges), 2)) {
    Linear ahead = Linear::of(loop) - start;
    Range range = rangeOf(statement.domain, ahead);
    bool startsHere = range.low >= -1 && range.low < size - 1;
    bool endsHere = range.high > 0 && range.high <= size;
    if (own.low < -1 || (own.isBounded() && own.size() <= size + 1) || startsHere == endsHere)
      continue;
    if (Found split = splitAtSign(model, number, loop, startsHere ? ahead - size : ahead))
      return split;
  }
  return std::nullopt;
}

} // namespace

Proposals settlingDivisions(const RewrittenModel &given) { return exhaust(given, 0, findDivision); }

Proposals peelingEdges(const RewrittenModel &given) { return exhaust(given, 0.15, findEdge); }

Proposals splittingAtCrossings(const RewrittenModel &given) {
  return exhaust(given, 0, findCrossing);
}

Proposals blockingTriangles(const RewrittenModel &given) {
  const Model &model = given.model;
  int heaviest = heavyStatements(model, 0).front();
  const Statement &statement = model.statements[heaviest];
  Proposals proposals;
  if (statement.loops.size() < 2 || llvm::none_of(statement.domain, [&](const Linear &form) {
        return form.coefficient(statement.loops.front()) && loopsIn(statement, form).size() > 1;
      }))
    return proposals;
  for (int64_t size : {16, 32, 64})
    if (RewrittenModel own = given; 3 * size <= extentOf(model, heaviest, statement.loops[0]) &&
                                    own.apply({Rewrite::Kind::Strip, heaviest, 0, 0, size}))
      llvm::append_range(proposals, exhaust(std::move(own), 0, [&](const Model &now, int each) {
                           return findStraddler(now, each, size);
                         }));
  return proposals;
}

} // namespace sluice
