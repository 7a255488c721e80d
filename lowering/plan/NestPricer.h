#pragma once

#include "lowering/plan/NestEstimate.h"
#include "lowering/schedule/NestBuilder.h"

namespace sluice {

/// Generates a nest once, on buffers of unknown size, and prices it under many choices of lanes,
/// jamming and unrolling.
class NestPricer {
public:
  /// `shape` is a scalar estimate whose nest has its loops in order and a vector loop.
  NestPricer(const NestEstimate &shape, const CompileOptions &options, LaneCostCache &costs);

  /// `nest` differs from the shape only in numbers. Null if it has no vector form that the
  /// registers can hold.
  std::shared_ptr<NestEstimate> price(const Nest &nest);

private:
  Storage standIn(int array, bool isVariable, mlir::OpBuilder &builder);
  void applyMarks(const Nest &nest);
  void describe(NestEstimate &estimate, NestEstimate::Loop &loop) const;
  void findCrossings(NestEstimate &estimate) const;

  NestEstimate shape;
  const CompileOptions &options;
  LaneCostCache &costs;
  mlir::OwningOpRef<mlir::Operation *> scratch;
  LoopSources sources;
  bool isBuilt = false;
};

} // namespace sluice
