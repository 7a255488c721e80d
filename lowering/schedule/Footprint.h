// The box of an array that one tile touches, at its largest.
#pragma once

#include "lowering/model/Model.h"
#include "lowering/model/ReservedVariables.h"
#include "lowering/schedule/Plan.h"

namespace sluice {

/// A tile loop around the code in question. The tile runs from `origin` for `size` points.
struct Level {
  const Axis *axis = nullptr;
  int64_t size = 1;
  Linear origin;
};

struct Extent {
  Quotient origin;
  int64_t size = 0; ///< Range::infinity where it has no limit.
};
using Box = llvm::SmallVector<Extent, 4>;

Box footprint(const Model &model, llvm::ArrayRef<int> accesses, llvm::ArrayRef<Level> levels);

/// In elements; Range::infinity if that is more.
int64_t volumeOf(const Box &box);

/// The strides of a buffer for `box`, in elements, after a first entry for the whole buffer.
llvm::SmallVector<int64_t> stridesOf(const Box &box, llvm::ArrayRef<int64_t> padding);

/// Whether the boxes of two different tiles of `levels`, from `first` on, never meet.
/// Each of their origins must be a single variable.
bool tilesAreDisjoint(const Box &box, llvm::ArrayRef<Level> levels, size_t first);

/// How far the box moves along each dimension from one tile of `level` to the next, if that is
/// always the same.
std::optional<llvm::SmallVector<int64_t>> slideOf(const Box &box, const Level &level);

/// Whether the box of a tile meets only those of the tiles next to it.
bool slidesByHalf(const Box &box, llvm::ArrayRef<int64_t> slide);

/// Whether the array is a temporary of one element an iteration, used by `statements` alone.
bool isScalarOf(const Model &model, int array, llvm::ArrayRef<int> statements);

/// Whether no iteration of `axis` passes such a scalar to another.
bool isScalarPrivateTo(const Model &model, int array, const Axis &axis);

} // namespace sluice
