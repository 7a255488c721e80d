#include "lowering/model/Dependences.h"

#include "lowering/model/Polyhedra.h"
#include "lowering/model/ReservedVariables.h"

#include "llvm/ADT/BitVector.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

Linear twinOf(const Model &model, const Linear &form) {
  return form.map([&](Var var) { return Linear::of(model.isLoop(var) ? var + firstTwin : var); });
}

/// The accesses without repeats of one element, for which the last write or else the last read
/// stands.
std::vector<int> distinct(const Model &model, ArrayRef<int> accesses) {
  std::vector<int> kept;
  for (int number : accesses) {
    const Access &access = model.accesses[number];
    auto same = llvm::find_if(kept, [&](int other) {
      return model.accesses[other].array == access.array &&
             model.accesses[other].subscripts == access.subscripts;
    });
    if (same == kept.end())
      kept.push_back(number);
    else if (access.isWrite || !model.accesses[*same].isWrite)
      *same = number;
  }
  return kept;
}

} // namespace

Linear Dependences::twin(const Linear &form) const { return twinOf(model, form); }

System Dependences::twin(System system) const {
  for (Linear &form : system)
    form = twin(form);
  return system;
}

void Dependences::requireSameElement(System &system, const Access &plain,
                                     const Access &twinned) const {
  for (auto [dimension, left, right] : llvm::enumerate(plain.subscripts, twinned.subscripts)) {
    if (!left || !right)
      continue;
    Linear element = left->numerator;
    if (left->divisor != 1) {
      element = Linear::of(firstElement + dimension);
      left->constrain(system, element);
    }
    Quotient{twin(right->numerator), right->divisor}.constrain(system, element);
  }
}

void Dependences::requireOrder(System &system, int statement, unsigned level, unsigned common,
                               bool twinIsLater) const {
  auto ahead = [&](unsigned depth) {
    Linear loop = Linear::of(model.statements[statement].loops[depth]);
    return (twin(loop) - loop) * (twinIsLater ? 1 : -1);
  };
  for (unsigned depth = 0; depth < level; ++depth)
    requireZero(system, ahead(depth));
  if (level < common)
    system.push_back(ahead(level) - 1);
}

void Dependences::addEdges(int source, int target, Edges &edges) {
  unsigned common = model.commonDepth({source, target});
  unsigned levels = common + (source < target);
  if (!levels)
    return;
  std::vector<int> seconds = distinct(model, model.statements[target].accesses);
  for (int first : distinct(model, model.statements[source].accesses))
    for (int second : seconds) {
      const Access &early = model.accesses[first], &late = model.accesses[second];
      if (early.array != late.array || !(early.isWrite || late.isWrite))
        continue;
      System conflict = model.statements[source].domain;
      append(conflict, twin(model.statements[target].domain));
      requireSameElement(conflict, early, late);
      for (unsigned level = 0; level < levels; ++level) {
        System pairs = conflict;
        requireOrder(pairs, source, level, common, /*twinIsLater=*/true);
        if (!isEmpty(pairs))
          edges.push_back(&storage.emplace_back(Edge{source, target, early.array, pairs}));
      }
    }
}

Edges Dependences::among(ArrayRef<int> statements) {
  Edges edges;
  for (int source : statements)
    for (int target : statements) {
      auto [entry, isNew] = byPair.try_emplace({source, target});
      if (isNew)
        addEdges(source, target, entry->second);
      llvm::append_range(edges, entry->second);
    }
  return edges;
}

Range Dependences::distance(const Edge &edge, const Linear &atSource,
                            const Linear &atTarget) const {
  auto [entry, isNew] = edge.distances.try_emplace(twin(atTarget) - atSource);
  if (isNew)
    entry->second = rangeOf(edge.pairs, entry->first);
  return entry->second;
}

const Edge *Dependences::atZeroDistance(const Edge &edge, const Linear &atSource,
                                        const Linear &atTarget) {
  Range range = distance(edge, atSource, atTarget);
  if (range == Range{0, 0})
    return &edge;
  if (range.low > 0 || range.high < 0)
    return nullptr;
  System pairs = edge.pairs;
  requireZero(pairs, twin(atTarget) - atSource);
  return isEmpty(pairs) ? nullptr
                        : &storage.emplace_back(Edge{edge.source, edge.target, edge.array, pairs});
}

bool Dependences::readsOwnWrites(ArrayRef<int> accesses, unsigned depth,
                                 llvm::function_ref<System(int)> scopeOf) const {
  auto instancesOf = [&](const Access &access) {
    System instances = scopeOf(access.statement);
    append(instances, model.statements[access.statement].domain);
    return instances;
  };
  auto isExact = [](const Access &access) {
    return !llvm::is_contained(access.subscripts, std::nullopt);
  };
  for (int readNumber : accesses) {
    const Access &read = model.accesses[readNumber];
    if (read.isWrite)
      continue;
    std::vector<System> earlierWrites;
    for (int writeNumber : accesses) {
      const Access &write = model.accesses[writeNumber];
      if (!write.isWrite || !write.isCertain || !isExact(write) || !isExact(read))
        continue;
      System same = twin(instancesOf(write));
      requireSameElement(same, read, write);
      unsigned common = model.commonDepth({read.statement, write.statement});
      for (unsigned level = depth; level < common + (writeNumber < readNumber); ++level)
        requireOrder(earlierWrites.emplace_back(same), read.statement, level, common,
                     /*twinIsLater=*/false);
    }
    if (!covers(instancesOf(read), earlierWrites, [](Var var) { return var >= firstTwin; }))
      return false;
  }
  return true;
}

int64_t Dependences::safeRun(ArrayRef<int> statements) const {
  const std::vector<Var> &loops = model.statements[statements.front()].loops;
  Linear innermost = Linear::of(loops.back());
  int64_t run = Range::infinity;
  for (int array : model.arraysOf(statements)) {
    std::vector<int> accesses = model.accessesTo(array, statements);
    // Only a later iteration's access that stands no later in the body would run too early.
    for (int first : accesses)
      for (int second : accesses) {
        const Access &early = model.accesses[first], &late = model.accesses[second];
        bool keepsOrder = second > first && early.isCertain && late.isCertain;
        if (run == 1 || keepsOrder || !(early.isWrite || late.isWrite))
          continue;
        System pairs = model.statements[early.statement].domain;
        append(pairs, twin(model.statements[late.statement].domain));
        requireSameElement(pairs, early, late);
        requireOrder(pairs, early.statement, loops.size() - 1, loops.size(), /*twinIsLater=*/true);
        run = std::min(run, rangeOf(pairs, twin(innermost) - innermost).low);
      }
  }
  return run;
}

Range differenceOf(const Model &model, const System &leftPoints, const Linear &left,
                   const System &rightPoints, const Linear &right) {
  System both = leftPoints;
  for (const Linear &form : rightPoints)
    both.push_back(twinOf(model, form));
  return rangeOf(both, left - twinOf(model, right));
}

Edges within(const Edges &edges, ArrayRef<int> statements) {
  Edges kept;
  for (const Edge *edge : edges)
    if (llvm::binary_search(statements, edge->source) &&
        llvm::binary_search(statements, edge->target))
      kept.push_back(edge);
  return kept;
}

std::vector<std::vector<int>> distribute(ArrayRef<int> statements, const Edges &edges) {
  size_t count = statements.size();
  auto indexOf = [&](int statement) {
    return llvm::lower_bound(statements, statement) - statements.begin();
  };
  std::vector<llvm::BitVector> needs(count, llvm::BitVector(count));
  for (size_t index = 0; index < count; ++index)
    needs[index].set(index);
  for (const Edge *edge : edges)
    needs[indexOf(edge->target)].set(indexOf(edge->source));
  for (size_t via = 0; via < count; ++via)
    for (llvm::BitVector &row : needs)
      if (row.test(via))
        row |= needs[via];

  std::vector<std::vector<int>> sets;
  llvm::BitVector left(count, true);
  auto isReady = [&](unsigned index) {
    return llvm::all_of(needs[index].set_bits(), [&](unsigned needed) {
      return !left.test(needed) || needs[needed].test(index);
    });
  };
  while (left.any()) {
    llvm::BitVector cycle = needs[*llvm::find_if(left.set_bits(), isReady)];
    cycle &= left;
    left.reset(cycle);
    std::vector<int> &set = sets.emplace_back();
    for (unsigned index : cycle.set_bits())
      set.push_back(statements[index]);
  }
  return sets;
}

} // namespace sluice
