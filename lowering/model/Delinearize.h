#pragma once

#include "lowering/model/Model.h"

namespace sluice {

/// Splits each dimension that is only ever indexed as `row * pitch + column`, with the column
/// below the pitch, so that its rows and columns can be tiled apart.
void delinearize(Model &model);

} // namespace sluice
