// Finds the dimensions along which a set of statements can be tiled or run in parallel.
#pragma once

#include "lowering/model/Dependences.h"
#include "lowering/schedule/Plan.h"

namespace sluice {

enum class Ordering {
  Parallel, ///< Every dependence stays at one position.
  Forward,  ///< None goes backwards, so the axis can be tiled in any order with its like.
  Broken,
};

Ordering orderingOf(const Dependences &dependences, const Edge &edge, const Axis &axis);
Ordering orderingOf(const Dependences &dependences, const Edges &edges, const Axis &axis);

/// The parts of `edges` that stay within one position of `axis`.
Edges atOnePosition(Dependences &dependences, const Edges &edges, const Axis &axis);

std::vector<int> merged(std::vector<int> statements, llvm::ArrayRef<int> more);
bool shareAnArray(const Model &model, llvm::ArrayRef<int> left, llvm::ArrayRef<int> right);

bool isAlongAll(const Axis &axis);

/// Axes that are not broken. Each source loop, from depth `fixedDepth` inwards, is on at most one.
/// Loops of different statements share an axis when they run along the same array dimension.
std::vector<Axis> findAxes(const Dependences &dependences, const std::vector<int> &statements,
                           const Edges &edges, unsigned fixedDepth);

} // namespace sluice
