#pragma once

#include "lowering/registers/NodeFactory.h"

namespace sluice {

enum class GraphPurpose {
  Code,
  /// Each marked loop becomes one Loop node with no remainder, whatever its bounds.
  Estimate,
};

/// Widens, jams and unrolls the `scf.for` `root` as its marks and those under it ask, and keeps
/// accumulators in registers. Nothing if some op under it has no vector form.
std::optional<Graph> buildGraph(mlir::Operation *root, GraphPurpose purpose, const Target &target,
                                LaneCostCache &costs);

/// Whether the loop is marked as a vector loop, a jammed loop or a reduction.
bool isRegisterTile(mlir::Operation *loop);

/// The outermost such loops under `op`.
std::vector<mlir::Operation *> findGraphRoots(mlir::Operation *op);

} // namespace sluice
