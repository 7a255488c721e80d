#include "lowering/plan/NestSearch.h"

#include "lowering/model/Reduction.h"
#include "lowering/schedule/Separation.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

using Kind = NestChoice::Kind;
using Choice = std::shared_ptr<const NestChoice>;

constexpr size_t longestRun = 16;

Choice combine(Kind kind, std::vector<Choice> parts, Axis axis = {}) {
  if (kind != Kind::Loop && parts.size() == 1)
    return parts.front();
  return std::make_shared<NestChoice>(NestChoice{kind, nullptr, std::move(parts), std::move(axis)});
}

void addLeaves(std::vector<Choice> &choices, const Estimates &estimates) {
  for (const auto &estimate : estimates)
    choices.push_back(std::make_shared<NestChoice>(NestChoice{Kind::Leaf, estimate}));
}

double positionsAlong(const Model &model, const Axis &axis, const Tiling &tiling) {
  const auto &[statement, position] = *axis.begin();
  double positions = 1;
  for (const auto &[loop, weight] : position.form.terms) {
    int64_t extent = extentOf(model, statement, loop);
    int64_t tiles = llvm::divideCeil(extent, tiling.sizeAlong(statement, loop, extent));
    positions += weight * (static_cast<double>(extent) / tiles - 1);
  }
  return positions;
}

/// The outermost of the source loops around a nest's reduction loop that add to the same places.
std::optional<Var> outermostOfSum(const Model &model, const Nest &nest) {
  const Statement &statement = model.statements[nest.statements.front()];
  auto moves = [&](int access, Var loop) {
    return llvm::any_of(model.accesses[access].subscripts,
                        [&](const std::optional<Quotient> &subscript) {
                          return !subscript || subscript->numerator.coefficient(loop);
                        });
  };
  std::optional<Var> outermost;
  for (Var loop : llvm::reverse(llvm::drop_end(statement.loops))) {
    if (llvm::any_of(nest.loops,
                     [&](const PointLoop &own) { return own.axis.begin()->second.isLoop(loop); }))
      continue;
    if (llvm::any_of(model.writesAmong(statement.accesses), [&](int write) {
          return moves(write, loop) && !moves(write, statement.loops.back());
        }))
      break;
    outermost = loop;
  }
  return outermost;
}

} // namespace

ChosenNests chooseNests(const Model &model, const NestChoice &choice, const Tiling &tiling) {
  if (choice.kind == Kind::Leaf)
    return {choice.estimate->cycles(tiling), {choice.estimate.get()}};
  ChosenNests chosen{choice.kind == Kind::Any ? INFINITY : 0};
  for (const Choice &part : choice.parts) {
    ChosenNests own = chooseNests(model, *part, tiling);
    if (choice.kind != Kind::Any) {
      chosen.cycles += own.cycles;
      chosen.leaves.append(own.leaves);
    } else if (own.cycles < chosen.cycles || chosen.leaves.empty()) {
      chosen = std::move(own);
    }
  }
  if (choice.kind == Kind::Loop)
    chosen.cycles *= positionsAlong(model, choice.axis, tiling);
  return chosen;
}

std::vector<Nest> extractNests(const Model &model, const NestChoice &choice, const Tiling &tiling) {
  if (choice.kind == Kind::Leaf) {
    Nest nest = choice.estimate->nest;
    nest.loops.erase(nest.loops.begin(), nest.loops.begin() + choice.estimate->outerLoops);
    return {nest};
  }
  if (choice.kind == Kind::Any)
    return extractNests(model,
                        **llvm::min_element(choice.parts,
                                            [&](auto &left, auto &right) {
                                              return chooseNests(model, *left, tiling).cycles <
                                                     chooseNests(model, *right, tiling).cycles;
                                            }),
                        tiling);
  std::vector<Nest> nests;
  for (const Choice &part : choice.parts)
    llvm::append_range(nests, extractNests(model, *part, tiling));
  if (choice.kind == Kind::All)
    return nests;
  auto statements = llvm::make_first_range(choice.axis);
  return {Nest{{statements.begin(), statements.end()}, {{choice.axis}}, std::move(nests)}};
}

int64_t safeLanes(const Dependences &dependences, ArrayRef<int> statements, unsigned depth) {
  const Model &model = dependences.model;
  bool isInnermost =
      model.commonDepth(statements) > depth && llvm::all_of(statements, [&](int each) {
        return model.statements[each].loops.size() == depth + 1;
      });
  return isInnermost ? dependences.safeRun(statements) : 0;
}

bool isReductionLoop(Dependences &dependences, int statement, Edges edges, FloatMode floatMode) {
  const Model &model = dependences.model;
  Var loop = model.statements[statement].loops.back();
  for (Var outer : llvm::drop_end(model.statements[statement].loops))
    edges = atOnePosition(dependences, edges, axisOfLoop({statement}, outer));
  auto accumulates = [&](int array) {
    std::vector<int> pair = model.accessesTo(array, statement), writes = model.writesAmong(pair);
    llvm::erase_if(pair, [&](int access) {
      return !model.accesses[access].isWrite &&
             areApart(model, access, writes, model.statements[statement].loops.size() - 1);
    });
    if (pair.size() != 2)
      return false;
    const Access &load = model.accesses[pair[0]], &store = model.accesses[pair[1]];
    auto isStill = [&](const std::optional<Quotient> &subscript) {
      return subscript && subscript->divisor == 1 && !subscript->numerator.coefficient(loop);
    };
    if (load.isWrite || !store.isWrite || !load.isCertain || load.subscripts != store.subscripts ||
        !llvm::all_of(load.subscripts, isStill))
      return false;
    std::optional<llvm::StringRef> opcode = reductionOpcode(load.op, store.op);
    return opcode && (floatMode != FloatMode::Strict || opcode != "arith.addf");
  };
  Axis axis = axisOfLoop({statement}, loop);
  bool carries = false;
  for (const Edge *edge : edges) {
    if (orderingOf(dependences, *edge, axis) == Ordering::Parallel)
      continue;
    carries = true;
    if (!accumulates(edge->array))
      return false;
  }
  return carries;
}

NestSearch::NestSearch(Dependences &dependences, const CompileOptions &options,
                       const Effort &effort)
    : dependences(dependences), model(dependences.model), options(options), effort(effort),
      registers{model, options} {
  constexpr double negligibleShare = 0.002;
  for (int statement : model.allStatements())
    registers.negligibleCycles +=
        negligibleShare * instancesOf(model, statement) * 32 / options.target.vector.datapathBits;
}

std::vector<Axis> NestSearch::parallelAxes(const std::vector<int> &statements, const Edges &edges,
                                           unsigned depth) const {
  if (effort.abandons())
    return {};
  std::vector<Axis> axes = findAxes(dependences, statements, edges, depth);
  llvm::erase_if(axes, [&](const Axis &axis) {
    return !isAlongAll(axis) || orderingOf(dependences, edges, axis) != Ordering::Parallel;
  });
  return axes;
}

NestEstimate NestSearch::scalarNest(const std::vector<int> &statements, unsigned depth,
                                    ArrayRef<Axis> axes, unsigned outerAxes) const {
  Nest nest{statements};
  for (Var loop : ArrayRef(model.statements[statements.front()].loops).take_front(depth))
    nest.loops.push_back({axisOfLoop(statements, loop)});
  for (const Axis &axis : axes)
    nest.loops.push_back({axis});
  std::vector<int> variables;
  for (int array : model.arraysOf(statements))
    if (isScalarOf(model, array, statements) && llvm::all_of(nest.loops, [&](auto &loop) {
          return isScalarPrivateTo(model, array, loop.axis);
        }))
      variables.push_back(array);
  return {model, options.target, std::move(nest), depth + outerAxes, std::move(variables)};
}

/// The statements under all their parallel loops, and in source order below those.
Choice NestSearch::asOneNest(const std::vector<int> &statements, const Edges &edges,
                             unsigned depth) {
  Choice &known = knownNests[{statements, depth}];
  if (known)
    return known;
  std::vector<Choice> choices;
  NestEstimate parallel = scalarNest(statements, depth, parallelAxes(statements, edges, depth), 0);
  addLeaves(choices, findRegisterTiles(parallel, registers));

  const std::vector<Var> &loops = model.statements[statements.front()].loops;
  if (statements.size() == 1 && loops.size() > depth &&
      isReductionLoop(dependences, statements.front(), edges, options.floatMode)) {
    parallel.variables.clear();
    addLeaves(choices, findReductionTiles(parallel, loops.back(), registers));
    if (std::optional<Var> outer = outermostOfSum(model, parallel.nest)) {
      parallel.nest.innerLoops[*outer].holdsLanes = true;
      addLeaves(choices, findReductionTiles(parallel, loops.back(), registers));
    }
  }
  if (int64_t lanes = choices.empty() ? safeLanes(dependences, statements, depth) : 0; lanes > 1) {
    NestEstimate ordered = scalarNest(statements, depth, axisOfLoop(statements, loops.back()), 0);
    ordered.nest.isOrdered = true;
    addLeaves(choices, findRegisterTiles(ordered, registers, lanes));
  }
  addLeaves(choices, {std::make_shared<NestEstimate>(scalarNest(statements, depth, {}, 0))});
  return known = combine(Kind::Any, std::move(choices));
}

/// Two loops that both carry dependences, run as diagonals whose points are independent.
Choice NestSearch::asWavefront(const std::vector<int> &statements, const Edges &edges,
                               unsigned depth) {
  constexpr int64_t steepest = 3;
  const std::vector<Var> &loops = model.statements[statements.front()].loops;
  Axis across = axisOfLoop(statements, loops[depth]);
  for (int64_t slope = 1; slope <= steepest; ++slope) {
    Axis front = axisOfLoop(statements, loops[depth + 1]);
    for (auto &[statement, position] : front)
      position.form += Linear::of(loops[depth], slope);
    if (orderingOf(dependences, edges, front) == Ordering::Broken ||
        orderingOf(dependences, atOnePosition(dependences, edges, front), across) !=
            Ordering::Parallel)
      continue;
    std::vector<Choice> choices;
    addLeaves(choices,
              findRegisterTiles(scalarNest(statements, depth, {front, across}, 1), registers));
    if (!choices.empty())
      return combine(Kind::Loop, {combine(Kind::Any, std::move(choices))}, front);
  }
  return nullptr;
}

/// Statements that cannot be split: as one nest, or with their outer loop left sequential.
Choice NestSearch::asCycle(const std::vector<int> &statements, const Edges &edges, unsigned depth) {
  Choice &known = knownCycles[{statements, depth}];
  if (known)
    return known;
  std::vector<Choice> choices = {asOneNest(statements, edges, depth)};
  unsigned common = model.commonDepth(statements);
  ChosenNests best = chooseNests(model, *choices.front(), {});
  const NestEstimate &leaf = *best.leaves.front();
  // A few channels fill no vector, and the loop inside them may.
  bool fillsLanes =
      leaf.isVector() && llvm::none_of(leaf.nest.loops, [&](const PointLoop &loop) {
        return loop.lanes && extentOf(model, loop.axis) < options.target.vector.registerBits / 32;
      });
  bool isGood = fillsLanes && best.cycles < 1.5 * leaf.pipeCycles({});
  bool hasInnerLoops = llvm::any_of(
      statements, [&](int each) { return model.statements[each].loops.size() > depth + 1; });
  if (common > depth && hasInnerLoops && !isGood && !effort.abandons()) {
    Axis axis = axisOfLoop(statements, model.statements[statements.front()].loops[depth]);
    if (statements.size() > 1 || orderingOf(dependences, edges, axis) != Ordering::Parallel ||
        !fillsLanes)
      choices.push_back(
          combine(Kind::Loop,
                  {search(statements, atOnePosition(dependences, edges, axis), depth + 1)}, axis));
    if (common > depth + 1 && !leaf.isVector())
      if (Choice wavefront = asWavefront(statements, edges, depth))
        choices.push_back(wavefront);
  }
  return known = combine(Kind::Any, std::move(choices));
}

Choice NestSearch::fuseGreedily(ArrayRef<std::vector<int>> units, const Edges &edges,
                                unsigned depth) {
  std::vector<Choice> parts;
  std::vector<int> open;
  for (const std::vector<int> &unit : units) {
    Choice alone = asCycle(unit, within(edges, unit), depth);
    if (!open.empty() && !isHurried && !effort.isLong() && shareAnArray(model, open, unit)) {
      std::vector<int> both = merged(open, unit);
      Choice fused = asOneNest(both, within(edges, both), depth);
      if (untiledCycles(fused) <= 1.02 * (untiledCycles(parts.back()) + untiledCycles(alone))) {
        parts.back() = combine(Kind::Any, {fused, combine(Kind::All, {parts.back(), alone})});
        open = std::move(both);
        continue;
      }
    }
    parts.push_back(alone);
    open = unit;
  }
  return combine(Kind::All, std::move(parts));
}

/// Units that lose no parallel loop in one nest. Splitting them is looked at only if that is poor.
Choice NestSearch::asRun(ArrayRef<std::vector<int>> units, const Edges &edges, unsigned depth) {
  std::vector<int> all;
  for (const std::vector<int> &unit : units)
    all = merged(all, unit);
  if (units.size() == 1)
    return asCycle(all, within(edges, all), depth);
  Choice whole = asOneNest(all, within(edges, all), depth);
  const NestEstimate &best = *chooseNests(model, *whole, {}).leaves.front();
  // Lanes that cross rows need tall tiles, for which there may be no room.
  bool mayReduce = llvm::any_of(units, [&](const std::vector<int> &unit) {
    return unit.size() == 1 && model.statements[unit.front()].loops.size() > depth &&
           isReductionLoop(dependences, unit.front(), within(edges, unit), options.floatMode);
  });
  if (isNearPeak(best, 1.2, registers) && (best.crossings.empty() || !mayReduce))
    return whole;
  return combine(Kind::Any, {whole, fuseGreedily(units, edges, depth)});
}

Choice NestSearch::search(const std::vector<int> &statements, const Edges &edges, unsigned depth) {
  if (auto known = knownSearches.find({statements, depth}); known != knownSearches.end())
    return known->second;
  std::vector<std::vector<int>> units = distribute(statements, edges);
  auto freedomOf = [&](const std::vector<int> &some) {
    return parallelAxes(some, within(edges, some), depth).size();
  };
  std::vector<Choice> parts;
  for (ArrayRef<std::vector<int>> rest = units; !rest.empty();) {
    std::vector<int> run = rest.front();
    size_t freedom = freedomOf(run), length = 1;
    for (size_t count = 2; count <= std::min(rest.size(), longestRun); ++count) {
      const std::vector<int> &next = rest[count - 1];
      bool isRelated =
          shareAnArray(model, run, next) || model.commonDepth({run.back(), next.front()}) > depth;
      run = merged(run, next);
      if (!isRelated || freedomOf(next) != freedom || freedomOf(run) != freedom)
        break;
      length = count;
    }
    parts.push_back(asRun(rest.take_front(length), edges, depth));
    rest = rest.drop_front(length);
  }
  Choice choice = combine(Kind::All, parts);
  // Scalars that pass between statements need no memory only if all of them are in one nest.
  if (parts.size() > 1 && model.commonDepth(statements) > depth &&
      !scalarNest(statements, depth, {}, 0).variables.empty())
    choice = combine(Kind::Any, {asOneNest(statements, edges, depth), choice});
  return knownSearches[{statements, depth}] = choice;
}

} // namespace sluice
