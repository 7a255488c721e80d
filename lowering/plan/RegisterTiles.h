// Chooses the vector loop, the jammed loop and the unrolling of one nest.
#pragma once

#include "lowering/plan/NestEstimate.h"

namespace sluice {

using Estimates = std::vector<std::shared_ptr<const NestEstimate>>;

/// What every search for register tiles in one region shares.
struct RegisterSearch {
  const Model &model;
  const CompileOptions &options;
  double negligibleCycles = 0; ///< Too few, in this region, to search any further for.
  LaneCostCache costs = LaneCostCache();
};

/// Whether a nest comes within `ratio` of its arithmetic pipe's own time, or negligibly close.
bool isNearPeak(const NestEstimate &estimate, double ratio, const RegisterSearch &context);

/// The register tiles worth keeping for a nest whose own loops, after the outer ones, are parallel.
/// They differ in what tile sizes suit them.
Estimates findRegisterTiles(const NestEstimate &scalar, RegisterSearch &context,
                            int64_t mostLanes = Range::infinity);

/// The same with the source loop `reduction`, which is none of the nest's, as the vector loop.
Estimates findReductionTiles(const NestEstimate &scalar, Var reduction, RegisterSearch &context);

} // namespace sluice
