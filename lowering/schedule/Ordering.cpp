#include "lowering/schedule/Ordering.h"

namespace sluice {

using Kind = Position::Kind;

Ordering orderingOf(const Dependences &dependences, const Edge &edge, const Axis &axis) {
  const Position &source = axis.at(edge.source), &target = axis.at(edge.target);
  if (source.kind != target.kind)
    return source.kind == Kind::First || target.kind == Kind::Last ? Ordering::Forward
                                                                   : Ordering::Broken;
  Range distance =
      source.isAlong() ? dependences.distance(edge, source.form, target.form) : Range{0, 0};
  return distance.low < 0    ? Ordering::Broken
         : distance.high > 0 ? Ordering::Forward
                             : Ordering::Parallel;
}

Ordering orderingOf(const Dependences &dependences, const Edges &edges, const Axis &axis) {
  Ordering worst = Ordering::Parallel;
  for (const Edge *edge : edges)
    if (worst != Ordering::Broken)
      worst = std::max(worst, orderingOf(dependences, *edge, axis));
  return worst;
}

Edges atOnePosition(Dependences &dependences, const Edges &edges, const Axis &axis) {
  Edges left;
  for (const Edge *edge : edges)
    if (const Edge *part = dependences.atZeroDistance(*edge, axis.at(edge->source).form,
                                                      axis.at(edge->target).form))
      left.push_back(part);
  return left;
}

Edges edgesInside(Dependences &dependences, const std::vector<int> &statements, unsigned depth) {
  Edges edges = dependences.among(statements);
  for (Var loop :
       llvm::ArrayRef(dependences.model.statements[statements.front()].loops).take_front(depth))
    edges = atOnePosition(dependences, edges, axisOfLoop(statements, loop));
  return edges;
}

std::vector<int> merged(std::vector<int> statements, llvm::ArrayRef<int> more) {
  llvm::append_range(statements, more);
  llvm::sort(statements);
  return statements;
}

} // namespace sluice
