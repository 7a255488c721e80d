#include "lowering/schedule/Separation.h"

#include "lowering/model/Polyhedra.h"
#include "lowering/schedule/Ordering.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

using Groups = std::vector<std::vector<int>>;

System instancesOf(const Model &model, const Access &access, unsigned depth) {
  const Statement &statement = model.statements[access.statement];
  System instances = statement.domain;
  for (unsigned level = 0; level < depth; ++level)
    requireZero(instances, Linear::of(statement.loops[level]) - Linear::of(firstGenerated + level));
  return instances;
}

/// A dimension in which all `reads` lie beyond all `writes`, and whether they lie above them.
std::optional<std::pair<unsigned, bool>> sideOf(const Model &model, ArrayRef<int> reads,
                                                ArrayRef<int> writes, unsigned depth) {
  for (unsigned dimension = 0; dimension < model.accesses[reads.front()].subscripts.size();
       ++dimension) {
    Range gap = Range::none();
    for (int first : reads)
      for (int second : writes) {
        const Access &read = model.accesses[first], &write = model.accesses[second];
        const std::optional<Quotient> &own = read.subscripts[dimension],
                                      &theirs = write.subscripts[dimension];
        bool mayPart = (gap.low > 0 || gap.high < 0) && own && theirs && own != theirs &&
                       own->divisor == 1 && theirs->divisor == 1;
        gap =
            gap.hull(mayPart ? differenceOf(model, instancesOf(model, read, depth), own->numerator,
                                            instancesOf(model, write, depth), theirs->numerator)
                             : Range());
      }
    if (gap.low > 0 || gap.high < 0)
      return std::pair(dimension, gap.low > 0);
  }
  return std::nullopt;
}

/// Whether two accesses move alike, a few elements apart, so that one box wastes little.
bool areNeighbours(const Access &left, const Access &right) {
  constexpr int64_t near = 16;
  return llvm::all_of(llvm::zip(left.subscripts, right.subscripts), [](auto pair) {
    const auto &[mine, theirs] = pair;
    return !mine || !theirs ||
           (mine->numerator.terms == theirs->numerator.terms &&
            std::abs(mine->numerator.constant - theirs->numerator.constant) <= near);
  });
}

Groups groupWrites(const Model &model, const std::vector<int> &writes, unsigned depth) {
  constexpr size_t mostWrites = 12;
  if (writes.size() > mostWrites)
    return {writes};
  Groups groups;
  for (int write : writes) {
    std::vector<int> joined = {write};
    llvm::erase_if(groups, [&](const std::vector<int> &group) {
      bool isNear = llvm::any_of(group, [&](int other) {
        return areNeighbours(model.accesses[write], model.accesses[other]);
      });
      if (!isNear && areApart(model, group, write, depth))
        return false;
      joined = merged(joined, group);
      return true;
    });
    groups.push_back(std::move(joined));
  }
  return groups;
}

/// Adds each read to the writes that it may meet, or to the reads that lie on the same sides of
/// them all. Nothing if the sets that write are then not apart.
std::optional<Groups> addReads(const Model &model, const Groups &writes, ArrayRef<int> accesses,
                               unsigned depth) {
  Groups groups = writes;
  std::map<std::vector<std::optional<std::pair<unsigned, bool>>>, std::vector<int>> bySides;
  for (int read : accesses) {
    if (model.accesses[read].isWrite)
      continue;
    std::vector<std::optional<std::pair<unsigned, bool>>> sides;
    for (const std::vector<int> &group : writes) {
      auto &side = sides.emplace_back(sideOf(model, read, group, depth));
      // Fields of one short row travel together.
      if (side && side->first > 0 && side->first + 1 == model.accesses[read].subscripts.size() &&
          areNeighbours(model.accesses[read], model.accesses[group.front()]))
        side.reset();
    }
    if (llvm::count(sides, std::nullopt) > 1)
      return std::nullopt;
    size_t met = llvm::find(sides, std::nullopt) - sides.begin();
    std::vector<int> &group = met < sides.size() ? groups[met] : bySides[sides];
    group = merged(group, read);
  }
  for (size_t later = 1; later < groups.size(); ++later)
    for (size_t earlier = 0; earlier < later; ++earlier)
      if (!areApart(model, groups[earlier], groups[later], depth))
        return std::nullopt;
  llvm::append_range(groups, llvm::make_second_range(bySides));
  return groups;
}

} // namespace

System reachOf(const Model &model, ArrayRef<int> accesses, unsigned depth) {
  System reach;
  for (unsigned dimension = 0; dimension < model.accesses[accesses.front()].subscripts.size();
       ++dimension) {
    std::vector<System> parts;
    for (int number : accesses) {
      const Access &access = model.accesses[number];
      System &part = parts.emplace_back(instancesOf(model, access, depth));
      if (const std::optional<Quotient> &subscript = access.subscripts[dimension])
        subscript->constrain(part, Linear::of(subscriptVariable(dimension)));
    }
    for (const Linear &form :
         commonConstraints(parts, {}, [&](Var var) { return !model.isLoop(var); }))
      if (form.coefficient(subscriptVariable(dimension)))
        reach.push_back(form);
  }
  return reach;
}

bool areApart(const Model &model, ArrayRef<int> left, ArrayRef<int> right, unsigned depth) {
  std::vector<int> leftWrites = model.writesAmong(left), rightWrites = model.writesAmong(right);
  if (leftWrites.empty())
    return rightWrites.empty() || sideOf(model, left, rightWrites, depth);
  if (rightWrites.empty())
    return sideOf(model, right, leftWrites, depth).has_value();
  System both = reachOf(model, left, depth);
  append(both, reachOf(model, right, depth));
  return isEmpty(both);
}

Groups separate(const Model &model, const std::vector<int> &accesses, unsigned depth) {
  std::vector<int> writes = model.writesAmong(accesses);
  if (writes.empty())
    return {accesses};
  std::optional<Groups> groups =
      addReads(model, groupWrites(model, writes, depth), accesses, depth);
  if (!groups)
    groups = addReads(model, {writes}, accesses, depth);
  return groups.value_or(Groups{accesses});
}

unsigned fixedDepthOf(const Model &model, ArrayRef<int> statements, ArrayRef<Level> levels) {
  const std::vector<Var> &loops = model.statements[statements.front()].loops;
  unsigned depth = 0;
  while (depth < std::min<size_t>(levels.size(), model.commonDepth(statements)) &&
         levels[depth].size == 1 && levels[depth].axis->at(statements.front()).isLoop(loops[depth]))
    ++depth;
  return depth;
}

} // namespace sluice
