#include "lowering/copy/TransferBoxes.h"

#include "lowering/model/Polyhedra.h"
#include "lowering/schedule/Separation.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

class BoxFinder {
public:
  BoxFinder(const Model &model, const Array &array, const Box &footprint, const System &reach,
            const Scope &scope)
      : model(model), array(array), footprint(footprint), reach(reach), scope(scope) {}

  /// Bounds on each subscript that hold for all the accesses, as one system.
  System hull(ArrayRef<int> accesses) const {
    System box = reach;
    for (unsigned dimension = 0; dimension < array.rank(); ++dimension) {
      Var var = subscriptVariable(dimension);
      std::vector<System> parts;
      for (int access : accesses)
        parts.push_back(touched(model.accesses[access], dimension, dimension + 1));
      for (const Linear &form :
           commonConstraints(parts, scope.facts, [&](Var other) { return !model.isLoop(other); }))
        if (form.coefficient(var))
          box.push_back(form);

      Linear subscript = Linear::of(var);
      append(box, insideOf(footprint[dimension], dimension));
      if (array.sizes[dimension])
        append(box, {subscript, *array.sizes[dimension] - 1 - subscript});
    }
    return box;
  }

  bool isFullyWritten(System box, ArrayRef<int> writes) const {
    std::vector<System> parts;
    for (int number : writes) {
      const Access &write = model.accesses[number];
      if (write.isCertain && !llvm::is_contained(write.subscripts, std::nullopt))
        parts.push_back(touched(write, 0, array.rank()));
    }
    append(box, scope.facts);
    return covers(box, parts, [&](Var var) { return model.isLoop(var); });
  }

  TransferBox boundsOf(const System &box) const {
    TransferBox bounds;
    for (unsigned dimension = 0; dimension < array.rank(); ++dimension) {
      Var var = subscriptVariable(dimension);
      // Each side is pruned alone, so that an empty dimension keeps a bound on both.
      System lowers, uppers;
      for (const Linear &form : box)
        if (int64_t coefficient = form.coefficient(var))
          (coefficient > 0 ? lowers : uppers).push_back(form);
      System kept = dropImplied(lowers, scope.facts);
      append(kept, dropImplied(uppers, scope.facts));
      bounds.push_back(Bounds::of(kept, var));
    }
    return bounds;
  }

private:
  System touched(const Access &access, unsigned first, unsigned end) const {
    System elements = scope.instancesOf(model, access.statement);
    for (unsigned dimension = first; dimension < end; ++dimension) {
      Linear element = Linear::of(subscriptVariable(dimension));
      if (const std::optional<Quotient> &subscript = access.subscripts[dimension])
        subscript->constrain(elements, element);
      else if (const Neighbourhood *near = access.neighbourhoodOf(dimension))
        append(elements, {element - near->centre - near->slack.low,
                          near->centre + near->slack.high - element});
    }
    return elements;
  }

  const Model &model;
  const Array &array;
  const Box &footprint;
  const System &reach;
  const Scope &scope;
};

} // namespace

System insideOf(const Extent &extent, unsigned dimension) {
  const auto &[origin, size] = extent;
  Linear subscript = Linear::of(subscriptVariable(dimension));
  return {subscript * origin.divisor + (origin.divisor - 1) - origin.numerator,
          origin.numerator - (subscript - (size - 1)) * origin.divisor};
}

TransferBoxes findTransferBoxes(const Dependences &dependences, const Buffer &buffer,
                                const Box &footprint, const System &reach, const Scope &scope) {
  const Model &model = dependences.model;
  BoxFinder finder(model, model.arrays[buffer.array], footprint, reach, scope);
  std::vector<int> fetched, writes;
  for (int access : buffer.accesses)
    (model.accesses[access].isWrite ? writes : fetched).push_back(access);

  auto scopeOf = [&](int statement) {
    System instances = scope.instancesOf(model, statement);
    append(instances, scope.facts);
    return instances;
  };
  if (!writes.empty() && dependences.readsOwnWrites(buffer.accesses, 0, scopeOf))
    fetched.clear();

  System out = writes.empty() ? System() : finder.hull(writes);
  bool hasHoles = !writes.empty() && !finder.isFullyWritten(out, writes);
  if (hasHoles)
    llvm::append_range(fetched, writes);

  TransferBoxes boxes;
  if (!fetched.empty()) {
    System in = finder.hull(fetched);
    boxes.in = finder.boundsOf(in);
    if (hasHoles)
      append(out, in);
  }
  if (!writes.empty())
    boxes.out = finder.boundsOf(out);
  return boxes;
}

} // namespace sluice
