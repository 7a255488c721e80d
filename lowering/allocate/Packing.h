// Placing blocks with known lifetimes in one memory.
#pragma once

#include "lowering/allocate/Liveness.h"

namespace sluice {

struct Reservation {
  Lifetime lifetime;
  int64_t size = 0, alignment = 1;
};

struct Packing {
  std::vector<int64_t> offsets; ///< One for each reservation.
  int64_t size = 0;
};

/// Offsets at which no two reservations that live together overlap.
Packing pack(llvm::ArrayRef<Reservation> reservations);

} // namespace sluice
