// Splits a region into steps: which statements share tile loops, which loops stay sequential
// around several steps, and where the temporaries between steps live.
#include "lowering/plan/Planner.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

/// Once its tile searches have covered this many statements, the planner takes the first plan that
/// fits.
constexpr size_t patience = 600;
/// Statements that one step may gain by fusion.
constexpr size_t mostFused = 24;
/// A step this much slower than its ideal is worth a second look.
constexpr double poorRatio = 1.25;

using Statements = std::vector<int>;

class Planner {
public:
  Planner(Dependences &dependences, const CompileOptions &options, Effort &effort)
      : dependences(dependences), model(dependences.model), target(options.target),
        options(options), nests(dependences, options, effort), effort(effort) {}

  /// A step with no tile loops of its own, around the steps that run `statements`.
  PlannedStep planSequence(const Statements &statements, const Edges &edges,
                           const Surroundings &around) {
    std::vector<PlannedStep> pieces;
    for (const std::vector<Statements> &cluster :
         clustersOf(distribute(statements, edges), around.depth)) {
      Statements all;
      for (const Statements &unit : cluster)
        all = merged(all, unit);
      std::vector<PlannedStep> own = {planUnit(all, edges, around)};
      if (cluster.size() > 1 && deservesSecondLook(own.front())) {
        std::vector<PlannedStep> split;
        for (const Statements &unit : cluster)
          fuseOrAppend(split, planUnit(unit, edges, around), edges, around);
        if (assemble(split, edges, around).cycles < own.front().cycles)
          own = std::move(split);
      }
      for (PlannedStep &piece : own)
        fuseOrAppend(pieces, std::move(piece), edges, around);
    }
    return assemble(std::move(pieces), edges, around);
  }

private:
  bool isTemporary(int array) const { return model.arrays[array].home == Array::Home::Temporary; }

  bool deservesSecondLook(const PlannedStep &planned) const {
    return !effort.abandons() &&
           (std::isinf(planned.cycles) || planned.isDirect ||
            (!nests.isHurried && planned.cycles > poorRatio * planned.idealCycles));
  }

  /// Runs of units between which per-iteration temporaries pass.
  std::vector<std::vector<Statements>> clustersOf(const std::vector<Statements> &units,
                                                  unsigned depth) const {
    std::vector<std::vector<Statements>> clusters;
    for (size_t index = 0, reach = 0; index < units.size(); ++index) {
      if (index == reach)
        clusters.emplace_back();
      clusters.back().push_back(units[index]);
      reach = std::max(reach, index + 1);
      for (int array : model.arraysOf(units[index])) {
        if (model.arrays[array].privateDepth <= depth)
          continue;
        for (size_t later = reach; later < units.size(); ++later)
          if (!model.accessesTo(array, units[later]).empty())
            reach = later + 1;
      }
    }
    return clusters;
  }

  /// `around`, with only what concerns `statements`, so that equal questions are asked once.
  Surroundings narrowed(const Surroundings &around, const Statements &statements) const {
    Surroundings own{around.depth, around.capacity};
    for (int array : model.arraysOf(statements))
      if (around.resident.contains(array))
        own.resident.insert(array);
      else if (around.homed.contains(array))
        own.homed.insert(array);
    return own;
  }

  const PlannedStep &planLeaf(const Statements &statements, const Edges &all,
                              const Surroundings &around) {
    auto [entry, isNew] = knownLeaves.try_emplace({statements, narrowed(around, statements)});
    if (isNew && effort.abandons()) {
      entry->second.step.statements = statements;
    } else if (isNew) {
      searched += statements.size();
      for (int statement : statements)
        effort.addAccesses(model.statements[statement].accesses.size());
      nests.isHurried = searched > patience || effort.isLong();
      Edges edges = within(all, statements);
      entry->second =
          searchTiles(dependences, statements, edges,
                      *nests.search(statements, edges, around.depth), entry->first.second, options);
    }
    return entry->second;
  }

  PlannedStep planUnit(const Statements &statements, const Edges &all, const Surroundings &around) {
    PlannedStep leaf = planLeaf(statements, all, around);
    if (!deservesSecondLook(leaf) || model.commonDepth(statements) <= around.depth)
      return leaf;
    Axis axis = axisOfLoop(statements, model.statements[statements.front()].loops[around.depth]);
    if (static_cast<double>(extentOf(model, axis)) * target.dram.latency >= leaf.cycles)
      return leaf;
    auto key = std::pair(statements, narrowed(around, statements));
    if (!knownLoops.contains(key))
      knownLoops[key] = planLoop(statements, within(all, statements), key.second, axis);
    return knownLoops[key].cycles < leaf.cycles ? knownLoops[key] : leaf;
  }

  /// The outer loop runs one iteration at a time, around a sequence of steps.
  PlannedStep planLoop(const Statements &statements, const Edges &edges, Surroundings around,
                       const Axis &axis) {
    std::vector<Buffer> homes;
    for (int array : model.arraysOf(statements)) {
      if (!needsHome(array, statements, around) || model.arrays[array].privateDepth > around.depth)
        continue;
      Buffer &home = homes.emplace_back(Buffer{array, model.arrays[array].accesses});
      int64_t bytes = layOut(home, statements, around);
      home.isInDram = bytes > around.capacity / 2;
      (home.isInDram ? around.homed : around.resident).insert(array);
      around.capacity -= home.isInDram ? 0 : bytes;
    }
    ++around.depth;
    PlannedStep planned = planSequence(statements, atOnePosition(dependences, edges, axis), around);
    planned.step.tiles = {{axis, 1}};
    for (Buffer &inner : planned.step.buffers)
      inner.depth = 1;
    llvm::append_range(planned.step.buffers, homes);
    planned.cycles *= extentOf(model, axis);
    planned.idealCycles *= extentOf(model, axis);
    return planned;
  }

  void fuseOrAppend(std::vector<PlannedStep> &pieces, PlannedStep next, const Edges &edges,
                    const Surroundings &around) {
    if (!pieces.empty() && !nests.isHurried) {
      const Statements &open = pieces.back().step.statements;
      Statements both = merged(open, next.step.statements);

      // Small pieces are fused for the DRAM latency alone.
      bool isSmall = std::min(pieces.back().cycles, next.cycles) < 20.0 * target.dram.latency;
      if ((isSmall || shareAnArray(model, open, next.step.statements)) &&
          both.size() <= mostFused && pieces.back().step.children.empty() &&
          next.step.children.empty())
        if (const PlannedStep &fused = planLeaf(both, edges, around);
            fused.cycles < pieces.back().cycles + next.cycles) {
          pieces.back() = fused;
          return;
        }
    }
    pieces.push_back(std::move(next));
  }

  /// Whether only `statements` use the temporary, and no enclosing step has given it storage.
  bool needsHome(int array, const Statements &statements, const Surroundings &around) const {
    return isTemporary(array) && !around.homed.contains(array) &&
           !around.resident.contains(array) &&
           model.accessesTo(array, statements).size() == model.arrays[array].accesses.size();
  }

  /// Pads the home for `crossings`, and returns its bytes.
  int64_t layOut(Buffer &home, const Statements &statements, const Surroundings &around,
                 ArrayRef<CrossingAccess> crossings = {}) const {
    FixedLevels fixed(model, statements, around.depth);
    Box box = footprint(model, home.accesses, fixed.levels);
    padRows(model, home, box, crossings, target);
    return bytesOf(model, home, box);
  }

  /// Gives homes to the temporaries that pass between pieces: the scratchpad where that is faster.
  PlannedStep assemble(std::vector<PlannedStep> pieces, const Edges &edges,
                       const Surroundings &around) {
    PlannedStep all{.cycles = 0};
    for (const PlannedStep &piece : pieces)
      all.step.statements = merged(all.step.statements, piece.step.statements);
    std::vector<std::pair<int64_t, Buffer>> homes;
    for (int array : model.arraysOf(all.step.statements))
      if (needsHome(array, all.step.statements, around) && llvm::none_of(pieces, [&](auto &piece) {
            return needsHome(array, piece.step.statements, around);
          })) {
        Buffer home{array, model.arrays[array].accesses};
        homes.emplace_back(layOut(home, all.step.statements, around), home);
      }
    llvm::stable_sort(homes, llvm::less_first());

    std::vector<Surroundings> surroundings(pieces.size(), around);
    for (auto &[bytes, home] : homes) {
      home.isInDram = !keepResident(home, bytes, all.step.statements, pieces, surroundings, edges);
      if (home.isInDram && bytes > target.dram.bytes / 2)
        all.cycles = INFINITY;
      all.step.buffers.push_back(home);
    }
    for (PlannedStep &piece : pieces) {
      all.cycles += piece.cycles;
      all.idealCycles += piece.idealCycles;
      all.isDirect |= piece.isDirect;
      llvm::append_range(all.crossings, piece.crossings);
      all.step.children.push_back(std::move(piece.step));
    }
    return all;
  }

  /// Plans the pieces again with `bytes` set aside for `home`, and keeps that if it is faster.
  bool keepResident(Buffer &home, int64_t bytes, const Statements &statements,
                    std::vector<PlannedStep> &pieces, std::vector<Surroundings> &surroundings,
                    const Edges &edges) {
    int array = home.array;
    auto usesArray = [&](const PlannedStep &piece) {
      return !model.accessesTo(array, piece.step.statements).empty();
    };
    size_t first = llvm::find_if(pieces, usesArray) - pieces.begin();
    size_t end = pieces.rend() - std::find_if(pieces.rbegin(), pieces.rend(), usesArray);
    std::vector<Surroundings> tighter = surroundings;
    std::vector<PlannedStep> replanned;
    std::vector<CrossingAccess> crossings;
    double gain = 0;
    for (size_t index = first; index < end; ++index) {
      tighter[index].capacity -= bytes;
      tighter[index].resident.insert(array);
      if (tighter[index].capacity < 0)
        return false;
      replanned.push_back(planUnit(pieces[index].step.statements, edges, tighter[index]));
      gain += pieces[index].cycles - replanned.back().cycles;
      llvm::append_range(crossings, replanned.back().crossings);
    }
    if (!(gain > 0))
      return false;
    Buffer padded = home;
    if (int64_t needed = layOut(padded, statements, surroundings.front(), crossings);
        needed > bytes)
      return keepResident(home, needed, statements, pieces, surroundings, edges);
    home = std::move(padded);
    llvm::move(replanned, pieces.begin() + first);
    surroundings = std::move(tighter);
    return true;
  }

  Dependences &dependences;
  const Model &model;
  const Target &target;
  const CompileOptions &options;
  NestSearch nests;
  Effort &effort;
  size_t searched = 0;
  std::map<std::pair<Statements, Surroundings>, PlannedStep> knownLeaves, knownLoops;
};

} // namespace

PlannedStep planRegion(Dependences &dependences, const CompileOptions &options, int64_t capacity,
                       Effort &effort) {
  Statements statements = dependences.model.allStatements();
  PlannedStep planned = Planner(dependences, options, effort)
                            .planSequence(statements, dependences.among(statements), {0, capacity});
  if (planned.step.buffers.empty() && planned.step.children.size() == 1)
    planned.step = Step(std::move(planned.step.children.front()));
  return planned;
}

} // namespace sluice
