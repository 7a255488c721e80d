// Chooses the vector loop, the jammed loop and the unrolling of one nest.
#pragma once

#include "lowering/plan/NestEstimate.h"

namespace sluice {

using Estimates = std::vector<std::shared_ptr<const NestEstimate>>;

/// The register tiles worth keeping for a nest whose own loops, after the outer ones, are parallel.
/// They differ in what tile sizes suit them.
Estimates findRegisterTiles(const Model &model, const NestEstimate &scalar,
                            const CompileOptions &options, LaneCostCache &costs);

/// The same with the source loop `reduction`, which is none of the nest's, as the vector loop.
Estimates findReductionTiles(const Model &model, const NestEstimate &scalar, Var reduction,
                             const CompileOptions &options, LaneCostCache &costs);

} // namespace sluice
