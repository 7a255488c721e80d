// The size of a buffer, and the padding of its rows.
#pragma once

#include "lowering/schedule/Footprint.h"
#include "target/Target.h"

namespace sluice {

/// In elements. Sizes are cut off here, so that their sums cannot overflow.
constexpr int64_t largestBuffer = int64_t{1} << 40;

/// An access whose lanes cross rows, so that the pitch of its buffer decides its bank conflicts.
struct CrossingAccess {
  int access = 0;
  llvm::SmallVector<int64_t, 4> steps; ///< Of each subscript, from one lane to the next.
};

/// In elements.
int64_t laneStrideOf(const CrossingAccess &crossing, const Buffer &buffer, const Box &box);

/// The scratchpad that a buffer takes, all its slots included.
int64_t bytesOf(const Model &model, const Buffer &buffer, const Box &box);

/// Pads the rows of `buffer` so that these accesses meet as few bank conflicts as they can.
void padRows(const Model &model, Buffer &buffer, const Box &box,
             llvm::ArrayRef<CrossingAccess> crossings, const Target &target);

} // namespace sluice
