// Finds the dimensions along which a set of statements can be tiled or run in parallel.
#pragma once

#include "lowering/schedule/Ordering.h"

namespace sluice {

bool shareAnArray(const Model &model, llvm::ArrayRef<int> left, llvm::ArrayRef<int> right);

bool isAlongAll(const Axis &axis);

/// Axes that are not broken. Each source loop, from depth `fixedDepth` inwards, is on at most one.
/// Loops of different statements share an axis when they run along the same array dimension.
std::vector<Axis> findAxes(const Dependences &dependences, const std::vector<int> &statements,
                           const Edges &edges, unsigned fixedDepth);

} // namespace sluice
