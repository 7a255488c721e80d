#include "lowering/plan/Legality.h"

#include "lowering/plan/NestSearch.h"
#include "lowering/schedule/Separation.h"

#include <set>

using namespace mlir;

namespace sluice {
namespace {

class PlanChecker {
public:
  PlanChecker(Dependences &dependences, const CompileOptions &options)
      : dependences(dependences), model(dependences.model), options(options),
        allEdges(dependences.among(model.allStatements())) {}

  LogicalResult check(const Step &plan) {
    if (plan.statements != model.allStatements())
      return refuse() << "it must list all " << model.statements.size() << " statements";
    return checkStep(plan, allEdges, {}, {});
  }

private:
  using Levels = SmallVector<Level>;
  /// For each temporary that has storage: whether that is in DRAM.
  using Homes = std::map<int, bool>;

  InFlightDiagnostic refuse() const { return emitError(model.region->getLoc(), "illegal plan: "); }

  LogicalResult refuse(const Edge &edge, StringRef what) const {
    InFlightDiagnostic error = refuse();
    error << what << " breaks the dependence of statement " << edge.target << " on statement "
          << edge.source << " through " << model.arrays[edge.array].label;
    error.attachNote(model.statements[edge.target].op->getLoc())
        << "statement " << edge.target << " is here";
    return error;
  }

  LogicalResult checkAxis(const Axis &axis, const Edges &edges, Ordering worst, StringRef what) {
    for (const auto &[statement, position] : axis) {
      if (position.isAlong() &&
          (position.form.isConstant() || position.form.terms.back().coefficient != 1))
        return refuse() << "the innermost weight of a position must be 1";
      for (const auto &[other, theirs] : axis)
        if (theirs != position && position.form.uses([&](Var loop) {
              return model.statements[other].depthOf(loop) >= 0;
            }))
          return refuse() << "statements " << statement << " and " << other
                          << " share a loop, so they need one position on its axis";
    }
    for (const Edge *edge : edges)
      if (orderingOf(dependences, *edge, axis) > worst)
        return refuse(*edge, what);
    return success();
  }

  template <typename Part>
  LogicalResult checkSequence(const std::vector<int> &statements, const std::vector<Part> &parts,
                              const Edges &edges) {
    std::map<int, size_t> places;
    std::vector<int> listed;
    for (auto [place, part] : llvm::enumerate(parts))
      for (int statement : part.statements) {
        places[statement] = place;
        listed.push_back(statement);
      }
    llvm::sort(listed);
    if (listed != statements)
      return refuse() << "each statement of a step or nest must be in exactly one of its parts";
    for (const Edge *edge : edges)
      if (places[edge->source] > places[edge->target])
        return refuse(*edge, "the order of the parts");
    return success();
  }

  LogicalResult checkStep(const Step &step, Edges edges, Levels levels, Homes homes) {
    size_t outer = levels.size();
    for (const TileLoop &tile : step.tiles) {
      if (failed(checkAxis(tile.axis, edges, Ordering::Forward, "a tile loop")))
        return failure();
      if (llvm::any_of(tile.axis, [](auto &entry) { return entry.second.form.terms.size() > 1; }) ||
          llvm::none_of(tile.axis, [](auto &entry) { return entry.second.isAlong(); }))
        return refuse() << "a tile loop runs along single loops, of at least one statement";
      if (tile.size == 1 && isAlongAll(tile.axis))
        edges = atOnePosition(dependences, edges, tile.axis);
      levels.push_back({&tile.axis, tile.size, Linear::of(firstGenerated + levels.size())});
    }

    std::set<int> buffered;
    Homes around = homes;
    for (const Buffer &buffer : step.buffers) {
      for (int access : buffer.accesses)
        if (!buffered.insert(access).second || model.accesses[access].array != buffer.array ||
            !llvm::binary_search(step.statements, model.accesses[access].statement))
          return refuse() << "access " << access << " is in a buffer that it does not belong to";
      if (failed(checkBuffer(buffer, step, ArrayRef(levels).take_front(outer + buffer.depth), outer,
                             around)))
        return failure();
      homes.try_emplace(buffer.array, buffer.isInDram);
    }

    if (!step.children.empty() && !step.nests.empty())
      return refuse() << "a step has steps or nests, not both";
    if (failed(step.nests.empty() ? checkSequence(step.statements, step.children, edges)
                                  : checkSequence(step.statements, step.nests, edges)))
      return failure();
    for (const Step &child : step.children)
      if (failed(checkStep(child, within(edges, child.statements), levels, homes)))
        return failure();
    for (const Nest &nest : step.nests)
      if (failed(checkNest(nest, within(edges, nest.statements), levels, homes)))
        return failure();
    return success();
  }

  LogicalResult checkBuffer(const Buffer &buffer, const Step &step, ArrayRef<Level> levels,
                            size_t outer, const Homes &homes) {
    const Array &array = model.arrays[buffer.array];
    auto refuseBuffer = [&] { return refuse() << "the buffer of " << array.label << " "; };
    Box box = footprint(model, buffer.accesses, levels);
    if (stridesOf(box, buffer.padding).front() > options.target.dram.bytes)
      return refuseBuffer() << "has no size that memory can hold; tile its loops";

    auto slide = buffer.slides && buffer.depth ? slideOf(box, levels.back()) : std::nullopt;
    if (buffer.slides && (!slide || buffer.isInDram || model.writesAmong(buffer.accesses).empty()))
      return refuseBuffer() << "slides only if it is written, in the scratchpad, and moves evenly "
                               "with a tile loop";
    if (slide && buffer.slots != 2 && !slidesByHalf(box, *slide))
      return refuseBuffer()
             << "slides by less than half its size, which takes two slots and a home in DRAM";

    if (array.home == Array::Home::Temporary && !homes.contains(buffer.array)) {
      if (buffer.accesses != array.accesses || buffer.slots > 1)
        return refuseBuffer() << "is its only storage, so it has one slot and all its accesses";
      for (const Level &level : levels.drop_back(buffer.slides))
        for (const Edge *edge : allEdges)
          if (edge->array == buffer.array &&
              orderingOf(dependences, *edge, *level.axis) != Ordering::Parallel)
            return refuse(*edge, "keeping a temporary for one tile only");
      return success();
    }

    if (array.home == Array::Home::InPlace || buffer.isInDram || step.nests.empty() ||
        (homes.contains(buffer.array) && !homes.at(buffer.array)))
      return refuseBuffer() << "must bring data from DRAM to a step with nests";
    if (!isApartFromOthers(buffer, step, levels.take_front(outer)))
      return refuseBuffer() << "must serve all the step's accesses that may meet a write";
    if (buffer.slots > 1 && buffer.depth == 0)
      return refuseBuffer() << "is inside no tile loop, so it has one slot";
    if (buffer.slots > 1 && !buffer.slides && !model.writesAmong(buffer.accesses).empty() &&
        !tilesAreDisjoint(box, levels, outer))
      return refuseBuffer() << "is written and its tiles overlap, so it has one slot or slides";
    return success();
  }

  bool isApartFromOthers(const Buffer &buffer, const Step &step, ArrayRef<Level> outer) const {
    unsigned depth = fixedDepthOf(model, step.statements, outer);
    std::vector<int> unbuffered = model.accessesTo(buffer.array, step.statements);
    for (const Buffer &other : step.buffers) {
      llvm::erase_if(unbuffered,
                     [&](int access) { return llvm::is_contained(other.accesses, access); });
      if (&other != &buffer && other.array == buffer.array &&
          !areApart(model, buffer.accesses, other.accesses, depth))
        return false;
    }
    return llvm::all_of(
        unbuffered, [&](int access) { return areApart(model, buffer.accesses, access, depth); });
  }

  LogicalResult checkLanes(int64_t lanes, int &vectorLoops) {
    int64_t bits = options.target.vector.registerBits;
    if (lanes && (!llvm::isPowerOf2_64(lanes) || lanes < bits / 32 || lanes > bits))
      return refuse() << "lanes must be a power of two from " << bits / 32 << " to " << bits;
    if (lanes && ++vectorLoops > 1)
      return refuse() << "a nest has one vector loop";
    return success();
  }

  LogicalResult checkOrdered(const Nest &nest, ArrayRef<Level> levels) {
    const std::vector<Var> &loops = model.statements[nest.statements.front()].loops;
    auto isAround = [&](Var loop) {
      return llvm::any_of(levels, [&](const Level &level) {
        return level.size == 1 && level.axis->at(nest.statements.front()).isLoop(loop);
      });
    };
    if (nest.loops.size() != 1 || loops.empty() || nest.loops.front().jam > 1 ||
        nest.loops.front().axis != axisOfLoop(nest.statements, loops.back()) ||
        !llvm::all_of(llvm::drop_end(loops), isAround))
      return refuse() << "an ordered nest has one loop, the innermost, inside all the others";
    int64_t most = safeLanes(dependences, nest.statements, loops.size() - 1);
    if (nest.loops.front().lanes > most)
      return refuse() << "dependences allow this ordered nest " << most << " lanes at most";
    return success();
  }

  LogicalResult checkNest(const Nest &nest, Edges edges, Levels levels, const Homes &homes) {
    int vectorLoops = 0;
    if (nest.isOrdered && failed(checkOrdered(nest, levels)))
      return failure();
    // Every loop from the first vector or jammed one inwards is part of the register tile.
    bool hasRole = false;
    for (const PointLoop &loop : nest.loops) {
      hasRole |= loop.lanes || loop.jam > 1;
      if (!isAlongAll(loop.axis) || (hasRole && !nest.children.empty()) ||
          (loop.lanes && loop.jam > 1))
        return refuse() << "a nest's loop runs along all its statements, and is a vector or a "
                           "jammed loop only in an innermost nest";
      if (failed(checkLanes(loop.lanes, vectorLoops)) ||
          failed(checkAxis(loop.axis, edges,
                           hasRole && !nest.isOrdered ? Ordering::Parallel : Ordering::Forward,
                           hasRole ? "a loop of the register tile" : "a loop's place in its nest")))
        return failure();
      edges = atOnePosition(dependences, edges, loop.axis);
      levels.push_back({&loop.axis});
    }
    if (nest.children.empty())
      return checkInnermost(nest, edges, levels, homes, vectorLoops);
    if (failed(checkSequence(nest.statements, nest.children, edges)))
      return failure();
    for (const Nest &child : nest.children)
      if (failed(checkNest(child, within(edges, child.statements), levels, homes)))
        return failure();
    return success();
  }

  LogicalResult checkInnermost(const Nest &nest, const Edges &edges, ArrayRef<Level> levels,
                               const Homes &homes, int vectorLoops) {
    bool reduces = false;
    for (const auto &[loop, role] : nest.innerLoops) {
      int statement = nest.statements.front();
      if (llvm::all_of(nest.statements, [&, loop = loop](int each) {
            return model.statements[each].depthOf(loop) < 0;
          }))
        return refuse() << "an inner loop must be around a statement of its nest";
      if (failed(checkLanes(role.lanes, vectorLoops)))
        return failure();
      reduces |= role.lanes != 0;
      if (role.lanes &&
          (nest.statements.size() > 1 || model.statements[statement].loops.back() != loop ||
           !isReductionLoop(dependences, statement, edges, options.floatMode)))
        return refuse() << "an inner vector loop must be the innermost of a single statement, and "
                           "carry only sums, extremes or bit operations that may be reordered";
    }
    for (int array : model.arraysOf(nest.statements))
      if (model.arrays[array].home == Array::Home::Temporary && !homes.contains(array) &&
          (reduces || !isScalarOf(model, array, nest.statements) ||
           llvm::any_of(levels, [&](const Level &level) {
             return !isScalarPrivateTo(model, array, *level.axis);
           })))
        return refuse() << "the temporary of access " << model.arrays[array].accesses.front()
                        << " cannot stay in a register, so it needs a buffer";
    return success();
  }

  Dependences &dependences;
  const Model &model;
  const CompileOptions &options;
  Edges allEdges;
};

} // namespace

LogicalResult checkPlan(Dependences &dependences, const Step &plan, const CompileOptions &options) {
  return PlanChecker(dependences, options).check(plan);
}

} // namespace sluice
