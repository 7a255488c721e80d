// Arrays that are indexed as `row * n + column` with a run-time `n`, seen as having several
// dimensions.
#pragma once

#include "lowering/model/Model.h"

namespace sluice {

/// Gives such arrays their dimensions, each as long as the loops need it, and returns whether there
/// was one. The result is true to the program only while each of those arrays has room for its
/// dimensions and no row runs into the next, which the generated code must test.
bool unflatten(Model &model);

} // namespace sluice
