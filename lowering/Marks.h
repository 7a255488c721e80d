// The attributes through which stages hand their decisions to later ones.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace sluice::mark {

// On the load of a fetch: the sizes of its box.
constexpr llvm::StringLiteral fetch = "sluice.fetch";

// On each `sluice.buffer` that the copy stage transfers to or from.
constexpr llvm::StringLiteral slots = "sluice.slots";
/// Where the boxes of its tiles overlap: how far each dimension moves from one tile to the next.
constexpr llvm::StringLiteral slide = "sluice.slide";

// On a `memref.alloca` of one element that no iteration of a vector or jammed loop passes on.
constexpr llvm::StringLiteral variable = "sluice.variable";

// On a `memref.cast` that changes nothing: in the nest under it, no other value reaches the
// elements that this one does.
constexpr llvm::StringLiteral apart = "sluice.apart";

// On an `scf.for`. The iterations of a vector or jammed loop are independent, except that a
// `reduces` loop accumulates into places that do not move with it. One without `lanes` is around
// one with them.
constexpr llvm::StringLiteral lanes = "sluice.lanes";
constexpr llvm::StringLiteral reduces = "sluice.reduces";
/// Lanes depend on one another, so accesses to one array keep their order.
constexpr llvm::StringLiteral ordered = "sluice.ordered";
constexpr llvm::StringLiteral jam = "sluice.jam";
constexpr llvm::StringLiteral hoists = "sluice.hoists";
constexpr llvm::StringLiteral unroll = "sluice.unroll";
/// The loop runs at least once, and at most this often (0 for no limit).
constexpr llvm::StringLiteral mostTrips = "sluice.most_trips";
/// Every trip count that the loop can have.
constexpr llvm::StringLiteral trips = "sluice.trips";

constexpr llvm::StringLiteral onLoopsAndVariables[] = {variable, lanes,  reduces,   ordered, jam,
                                                       hoists,   unroll, mostTrips, trips};

} // namespace sluice::mark
