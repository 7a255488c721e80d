#include "lowering/plan/Axes.h"

#include "lowering/model/Polyhedra.h"
#include "lowering/plan/Workload.h"
#include "lowering/schedule/IndexBuilder.h"

#include <set>

namespace sluice {
namespace {

using Kind = Position::Kind;

class AxisFinder {
public:
  AxisFinder(const Dependences &dependences, const std::vector<int> &statements, const Edges &edges,
             unsigned fixedDepth)
      : dependences(dependences), model(dependences.model), statements(statements), edges(edges),
        fixedDepth(fixedDepth) {}

  std::vector<Axis> run() {
    std::vector<int> deepestFirst = statements;
    llvm::stable_sort(deepestFirst, [&](int left, int right) {
      return model.statements[left].loops.size() > model.statements[right].loops.size();
    });
    std::vector<Axis> axes;
    std::set<Var> tried;
    for (int anchor : deepestFirst)
      for (Var loop : freeLoopsOf(anchor)) {
        if (taken.contains(loop) || !tried.insert(loop).second)
          continue;
        for (bool aligns : {true, false})
          if (std::optional<Axis> axis = growFrom(loop, aligns)) {
            for (const auto &[statement, position] : *axis)
              if (position.isAlong())
                taken.insert(position.form.terms.front().var);
            axes.push_back(std::move(*axis));
            break;
          }
      }
    return axes;
  }

private:
  llvm::ArrayRef<Var> freeLoopsOf(int statement) const {
    return llvm::ArrayRef(model.statements[statement].loops).drop_front(fixedDepth);
  }

  /// Puts every statement under `loop` on the axis, unless one is there through another loop.
  bool join(Axis &axis, Var loop) const {
    Axis joined = axis;
    for (int statement : statements)
      if (model.statements[statement].depthOf(loop) >= 0 &&
          !joined.try_emplace(statement, Position{Kind::Along, Linear::of(loop)}).second)
        return false;
    if (orderingOf(dependences, within(edges, llvm::to_vector(llvm::make_first_range(joined))),
                   joined) == Ordering::Broken)
      return false;
    axis = std::move(joined);
    return true;
  }

  /// Loops of `statement` that move an array's subscript as the axis does elsewhere, longest first.
  std::vector<Var> alignedLoops(int statement, const Axis &axis) const {
    std::vector<Var> loops;
    for (int number : model.statements[statement].accesses) {
      const Access &own = model.accesses[number];
      for (int otherNumber : model.arrays[own.array].accesses) {
        const Access &other = model.accesses[otherNumber];
        auto placed = axis.find(other.statement);
        if (placed == axis.end())
          continue;
        for (auto [mine, theirs] : llvm::zip(own.subscripts, other.subscripts)) {
          int64_t pace =
              theirs && mine ? theirs->numerator.coefficient(placed->second.form.terms[0].var) : 0;
          for (Var loop : freeLoopsOf(statement))
            if (pace && mine->numerator.coefficient(loop) == pace && !taken.contains(loop) &&
                !llvm::is_contained(loops, loop))
              loops.push_back(loop);
        }
      }
    }
    llvm::stable_sort(loops, [&](Var left, Var right) {
      return extentOf(model, statement, left) > extentOf(model, statement, right);
    });
    return loops;
  }

  std::optional<Axis> growFrom(Var loop, bool aligns) const {
    Axis axis;
    if (!join(axis, loop))
      return std::nullopt;
    for (bool grew = aligns; std::exchange(grew, false);)
      for (int statement : statements)
        if (!axis.contains(statement))
          grew |= llvm::any_of(alignedLoops(statement, axis),
                               [&](Var aligned) { return join(axis, aligned); });
    if (!hasCommonBounds(axis))
      return std::nullopt;

    for (int statement : statements)
      axis.try_emplace(statement, Position{Kind::First});
    for (bool moved = true; std::exchange(moved, false);)
      for (const Edge *edge : edges)
        if (axis[edge->target].kind == Kind::First && axis[edge->source].kind != Kind::First) {
          axis[edge->target].kind = Kind::Last;
          moved = true;
        }
    if (orderingOf(dependences, edges, axis) == Ordering::Broken)
      return std::nullopt;
    return axis;
  }

  bool hasCommonBounds(const Axis &axis) const {
    std::vector<System> domains;
    for (const auto &[statement, position] : axis)
      requireZero(domains.emplace_back(model.statements[statement].domain),
                  position.form - Linear::of(firstGenerated));
    const Statement &any = model.statements[statements.front()];
    auto isOuter = [&](Var var) {
      return !model.isLoop(var) ||
             llvm::is_contained(llvm::ArrayRef(any.loops).take_front(fixedDepth), var);
    };
    return Bounds::of(commonConstraints(domains, {}, isOuter), firstGenerated).areClosed();
  }

  const Dependences &dependences;
  const Model &model;
  const std::vector<int> &statements;
  const Edges &edges;
  unsigned fixedDepth;
  std::set<Var> taken;
};

} // namespace

bool shareAnArray(const Model &model, llvm::ArrayRef<int> left, llvm::ArrayRef<int> right) {
  return llvm::any_of(model.arraysOf(left),
                      [&](int array) { return !model.accessesTo(array, right).empty(); });
}

bool isAlongAll(const Axis &axis) {
  return llvm::all_of(axis, [](const auto &entry) { return entry.second.isAlong(); });
}

std::vector<Axis> findAxes(const Dependences &dependences, const std::vector<int> &statements,
                           const Edges &edges, unsigned fixedDepth) {
  return AxisFinder(dependences, statements, edges, fixedDepth).run();
}

} // namespace sluice
