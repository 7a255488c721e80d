#include "lowering/plan/Proposals.h"

#include "lowering/plan/Workload.h"
#include "lowering/schedule/Ordering.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

using Kind = Position::Kind;

/// The statements that share an outermost loop with `statement`.
std::vector<int> nestOf(const Model &model, int statement) {
  std::vector<int> nest = model.allStatements();
  llvm::erase_if(nest, [&](int other) { return model.commonDepth({statement, other}) == 0; });
  return nest;
}

/// The statements that cannot be parted from a heavy one, and an axis that has the others of their
/// nest before or after them.
struct Cycle {
  std::vector<int> statements;
  Edges edges;
  Axis around;
};

Cycle cycleOf(Dependences &dependences, int statement) {
  std::vector<int> nest = nestOf(dependences.model, statement);
  Edges edges = dependences.among(nest);
  Cycle cycle;
  for (const std::vector<int> &unit : distribute(nest, edges))
    if (llvm::is_contained(unit, statement))
      cycle.statements = unit;
    else
      for (int other : unit)
        cycle.around[other].kind = cycle.statements.empty() ? Kind::First : Kind::Last;
  cycle.edges = within(edges, cycle.statements);
  return cycle;
}

void addHoist(Proposals &proposals, RewrittenModel own, Axis axis, unsigned depth = 0) {
  if (own.apply({.kind = Rewrite::Kind::Hoist, .depth = depth, .axis = std::move(axis)}))
    proposals.push_back(std::move(own));
}

/// Finds a loop for each statement of `rest` so that no dependence goes backwards along `axis`.
void completeAxis(const Dependences &dependences, const Edges &edges, ArrayRef<int> rest,
                  Axis &axis, std::vector<Axis> &found, int &budget) {
  constexpr size_t mostFound = 2;
  if (--budget < 0 || found.size() == mostFound ||
      orderingOf(dependences, within(edges, llvm::to_vector(llvm::make_first_range(axis))), axis) ==
          Ordering::Broken)
    return;
  if (rest.empty())
    return found.push_back(axis);
  for (Var loop : dependences.model.statements[rest.front()].loops) {
    axis[rest.front()].form = Linear::of(loop);
    completeAxis(dependences, edges, rest.drop_front(), axis, found, budget);
  }
  axis.erase(rest.front());
}

/// The least shift of each loop that sends no dependence backwards along `axis`. Statements that
/// share a loop share its shift. False if a shift would have to be long.
bool shiftForwards(const Dependences &dependences, const Edges &edges, Axis &axis) {
  constexpr int64_t longestShift = 32;
  const Axis plain = axis;
  for (bool moved = true; std::exchange(moved, false);)
    for (const Edge *edge : edges) {
      const Linear &source = plain.at(edge->source).form, &target = plain.at(edge->target).form;
      int64_t needed =
          axis[edge->source].form.constant - dependences.distance(*edge, source, target).low;
      if (needed > longestShift)
        return false;
      for (auto &[statement, position] : axis)
        if (plain.at(statement).form == target && position.form.constant < needed) {
          position.form.constant = needed;
          moved = true;
        }
    }
  return true;
}

/// Each statement along its loop at `depth`, if it has as many loops as the others; one with fewer
/// works on an edge, and stands at the start.
Axis outerLoopsOf(const Model &model, const std::vector<int> &statements, unsigned depth) {
  std::map<Var, size_t> deepest;
  size_t usual = model.statements[heavyStatements(model, 0).front()].loops.size();
  for (int statement : statements)
    if (const std::vector<Var> &loops = model.statements[statement].loops; loops.size() > depth)
      deepest[loops[depth]] = std::max(deepest[loops[depth]], loops.size());
  Axis axis;
  for (int statement : statements) {
    const std::vector<Var> &loops = model.statements[statement].loops;
    bool isAlong =
        loops.size() > depth && deepest[loops[depth]] >= std::min<size_t>(usual, depth + 2);
    axis[statement].form = isAlong ? Linear::of(loops[depth]) : Linear();
  }
  return axis;
}

} // namespace

Proposals pivoting(const RewrittenModel &given) {
  const Model &model = given.model;
  int heaviest = heavyStatements(model, 0).front();
  Proposals proposals;
  if (model.statements[heaviest].loops.size() < 2)
    return proposals;
  Dependences dependences(model);
  Cycle cycle = cycleOf(dependences, heaviest);
  std::vector<int> others = cycle.statements;
  llvm::erase(others, heaviest);
  ArrayRef<Var> shared =
      ArrayRef(model.statements[heaviest].loops).take_front(model.commonDepth(cycle.statements));
  auto carries = [&](Var loop) {
    return orderingOf(dependences, cycle.edges, axisOfLoop(cycle.statements, loop)) !=
           Ordering::Parallel;
  };
  for (Var loop : llvm::drop_begin(model.statements[heaviest].loops)) {
    std::vector<Axis> found;
    Axis seed = axisOfLoop({heaviest}, loop);
    int budget = 200;
    completeAxis(dependences, cycle.edges, others, seed, found, budget);
    for (Axis &axis : found) {
      // The planner reorders shared loops by itself as long as at most one carries dependences.
      if (axis == axisOfLoop(cycle.statements, loop) &&
          (!carries(loop) || llvm::count_if(shared, carries) < 2))
        continue;
      axis.insert(cycle.around.begin(), cycle.around.end());
      addHoist(proposals, given, std::move(axis));
    }
  }
  return proposals;
}

Proposals gathering(const RewrittenModel &given) {
  const Model &model = given.model;
  int heaviest = heavyStatements(model, 0).front();
  Proposals proposals;
  for (int write : model.writesAmong(model.statements[heaviest].accesses))
    for (const std::optional<Quotient> &subscript : model.accesses[write].subscripts) {
      if (!subscript || subscript->divisor != 1 || !proposals.empty())
        continue;
      Linear form = subscript->numerator.withoutConstant().map(
          [&](Var var) { return model.isLoop(var) ? Linear::of(var) : Linear(); });
      if (form.terms.size() != 2 ||
          std::abs(form.terms[0].coefficient * form.terms[1].coefficient) != 1)
        continue;
      Dependences dependences(model);
      Cycle cycle = cycleOf(dependences, heaviest);
      if (llvm::any_of(cycle.statements, [&](int each) {
            return model.statements[each].depthOf(form.terms[1].var) < 0;
          }))
        continue;
      for (int statement : cycle.statements)
        cycle.around[statement].form = form * form.terms[1].coefficient;
      addHoist(proposals, given, cycle.around);
    }
  // The sum has fewer terms at both ends.
  if (!proposals.empty())
    if (Proposals peeled = peelingEdges(proposals.front()); !peeled.empty())
      return peeled;
  return proposals;
}

Proposals skewing(const RewrittenModel &given) {
  constexpr int64_t steepest = 8;
  const Model &model = given.model;
  Dependences dependences(model);
  Proposals proposals;

  std::vector<int> all = model.allStatements();
  if (Axis axis = outerLoopsOf(model, all, 0);
      model.commonDepth(all) == 0 && shiftForwards(dependences, dependences.among(all), axis) &&
      llvm::any_of(axis, [](auto &entry) { return entry.second.form.constant != 0; }))
    addHoist(proposals, given, axis);

  int heaviest = heavyStatements(model, 0).front();
  if (model.statements[heaviest].loops.size() < 2)
    return proposals;
  std::vector<int> nest = nestOf(model, heaviest);
  Edges edges = dependences.among(nest);
  for (int64_t slope = 0; slope <= steepest; ++slope) {
    Axis axis = outerLoopsOf(model, nest, 1);
    for (auto &[statement, position] : axis)
      position.form += Linear::of(model.statements[heaviest].loops.front(), slope);
    if (!shiftForwards(dependences, edges, axis))
      continue;
    if (slope > 0)
      addHoist(proposals, given, axis, 1);
    break;
  }
  return proposals;
}

} // namespace sluice
