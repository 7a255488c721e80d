// Which elements a buffer must fetch and which it must write back.
#pragma once

#include "lowering/model/Dependences.h"
#include "lowering/schedule/NestBuilder.h"

namespace sluice {

/// The bounds of each dimension, in the array's own subscripts.
using TransferBox = std::vector<Bounds>;

struct TransferBoxes {
  std::optional<TransferBox> in, out;
};

/// Keeps the subscript of `dimension` within `extent`.
System insideOf(const Extent &extent, unsigned dimension);

/// Both boxes lie within `footprint`, `reach` and the array. Each element of `out` is either
/// written in `scope` or lies in `in`.
TransferBoxes findTransferBoxes(const Dependences &dependences, const Buffer &buffer,
                                const Box &footprint, const System &reach, const Scope &scope);

} // namespace sluice
