// Generates the loops and statements of a Nest.
#pragma once

#include "lowering/schedule/IndexBuilder.h"

namespace sluice {

/// Where an access finds its elements: `memref[subscripts - origin]`.
struct Storage {
  mlir::Value memref;
  std::vector<Quotient> origin; ///< One for each dimension of the memref.
};

/// What holds at a place in the generated code.
struct Scope {
  System facts;                   ///< About parameters and generated variables.
  std::map<int, System> limits;   ///< By statement: the part of its domain that runs here.
  std::map<int, Storage> storage; ///< By access; one that is missing goes to the array itself.
  std::vector<Level> levels;

  System instancesOf(const Model &model, int statement) const;
};

/// The source of each generated loop: a statement under it, and its form over that one's loops.
using LoopSources = llvm::DenseMap<mlir::Operation *, std::pair<int, Linear>>;

/// Marks a generated loop with the role that `nest` gives one of its own loops, or a source loop.
void markLoop(mlir::Operation *loop, const PointLoop &role, const Nest &nest);
void markLoop(mlir::Operation *loop, Var source, const Nest &nest);

/// Writes scf loops around copies of the statements' bodies. Fails, leaving partial IR, if the
/// statements' bounds along one of the nest's axes have nothing in common.
mlir::LogicalResult buildNest(IndexBuilder &indices, const Nest &nest, const Scope &scope,
                              LoopSources *sources = nullptr);

} // namespace sluice
