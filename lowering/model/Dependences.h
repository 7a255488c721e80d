// Which statement instances must keep their order.
#pragma once

#include "lowering/model/Model.h"

#include <deque>
#include <map>

namespace sluice {

/// Pairs of instances that may touch one element of `array`, at least one of them writing it.
/// `source` comes first in the program. The loops of `target` appear through `Dependences::twin`.
struct Edge {
  int source = 0, target = 0;
  int array = 0;
  System pairs;
  mutable std::map<Linear, Range> distances;
};
using Edges = std::vector<const Edge *>;

class Dependences {
public:
  explicit Dependences(const Model &model) : model(model) {}

  /// The edges whose ends are both among `statements`.
  Edges among(llvm::ArrayRef<int> statements);

  /// The values of `atTarget - atSource`, each a form over its own statement's loops.
  Range distance(const Edge &edge, const Linear &atSource, const Linear &atTarget) const;

  /// The part of `edge` where that distance is zero, or null if there is none.
  const Edge *atZeroDistance(const Edge &edge, const Linear &atSource, const Linear &atTarget);

  /// Whether each read among `accesses`, all to one array, finds a value that one of them wrote
  /// in the same iteration of the outer `depth` loops. `scopeOf` narrows a statement's domain.
  bool readsOwnWrites(llvm::ArrayRef<int> accesses, unsigned depth,
                      llvm::function_ref<System(int statement)> scopeOf) const;

  /// How many iterations of the innermost loop, which all of `statements` share, can run access by
  /// access: each access for all of them before the next access for any.
  int64_t safeRun(llvm::ArrayRef<int> statements) const;

  const Model &model;

private:
  Linear twin(const Linear &form) const;
  System twin(System system) const;
  void addEdges(int source, int target, Edges &edges);
  void requireSameElement(System &system, const Access &plain, const Access &twinned) const;
  void requireOrder(System &system, int statement, unsigned level, unsigned common,
                    bool twinIsLater) const;

  std::deque<Edge> storage;
  std::map<std::pair<int, int>, Edges> byPair;
};

/// The values of `left - right`, where each lies in its own system and only the model's loops are
/// told apart.
Range differenceOf(const Model &model, const System &leftPoints, const Linear &left,
                   const System &rightPoints, const Linear &right);

/// Keeps the edges whose ends are both among `statements`, which are in rising order.
Edges within(const Edges &edges, llvm::ArrayRef<int> statements);

/// Splits `statements` into the smallest sets that can run one after the other, as near to source
/// order as the edges allow.
std::vector<std::vector<int>> distribute(llvm::ArrayRef<int> statements, const Edges &edges);

} // namespace sluice
