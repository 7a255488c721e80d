#pragma once

#include "lowering/model/Model.h"

#include <set>

namespace sluice {

using Pitches = std::set<int64_t, std::greater<>>;

/// The long steps with which loops move along a dimension.
Pitches pitchesOf(const Model &model, const Array &array, unsigned dimension);

/// Splits each dimension that is only ever indexed as `row * pitch + column`, with the column
/// below the pitch, so that its rows and columns can be tiled apart.
void delinearize(Model &model);

/// Sees the last dimension of an array that is only read as frames that start `pitch` apart and may
/// overlap, so that a buffer can pad them. False if that is not possible.
bool unfold(Model &model, Array &array, int64_t pitch);

} // namespace sluice
