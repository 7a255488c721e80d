// Reads subscripts in the light of one statement's domain, which may settle a division or tell
// which side of a minimum counts.
#pragma once

#include "lowering/model/Model.h"

namespace sluice {

/// What keeps a statement's subscripts from being linear.
struct Obstacles {
  std::vector<Quotient> divisions;
  System choices; ///< The sign of each of these decides a minimum or a maximum.
};

/// Makes linear each subscript that the domain settles, and bounds the others where it can.
Obstacles settleSubscripts(Model &model, int statement);

} // namespace sluice
