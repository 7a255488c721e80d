// How the scalar core and the two vector pipes get through a Graph's nodes.
#pragma once

#include "lowering/registers/Graph.h"

namespace sluice {

/// The vector registers that a node's value takes.
int64_t registersFor(const Graph &graph, const Node &node, const Target &target);

/// The lanes with which the widest value of the graph fills the largest register group.
int64_t mostLanes(const Graph &graph, const Target &target);

/// How many times slower than its best a vector access runs, with lanes this far apart.
int64_t bankConflicts(int64_t strideBytes, const Target &target);
/// The chance that a beat of such an access takes a bank from a beat of the DMA engine.
double dmaCollisions(int64_t strideBytes, const Target &target);

int64_t accessBeats(const Node &access, int64_t length, const Target &target);

/// Roughly what the core takes for one scalar op, in software where the device has no instruction.
int64_t scalarCycles(mlir::OperationName name, mlir::Type result, mlir::TypeRange operands);

/// Issues nodes one by one, for vectors of one length.
class PipeModel {
public:
  PipeModel(const Graph &graph, int64_t length, const Target &target);

  /// When the node would begin if it were issued next.
  int64_t startOf(NodeId id) const;
  /// `needsCopy`: the node would overwrite a register that is still in use.
  void issue(NodeId id, bool needsCopy = false);
  /// Takes the back edge of the loop whose body is `block`.
  void repeat(BlockId block);
  int64_t busyUntil() const { return std::max({issueTime, pipeFree[0], pipeFree[1]}); }
  /// Includes the latency of the last results.
  int64_t finishTime() const { return std::max(busyUntil(), lastResult); }

private:
  struct Times {
    int64_t first = 0, last = 0; ///< When its first and last beats can be used.
  };
  /// The length and the element width that `vsetvli` has set.
  using VectorType = std::pair<NodeId, int64_t>;

  VectorType vectorTypeFor(const Node &node) const;
  int64_t issueTimeOf(const Node &node) const;
  const Times &timesOf(NodeId id) const;

  const Graph &graph;
  int64_t length;
  const Target &target;
  std::vector<Times> times;
  std::vector<int64_t> starts; ///< Of the vector instructions so far.
  int64_t issueTime = 0, pipeFree[2] = {0, 0}, lastResult = 0;
  VectorType vectorType = {noNode, 0};
};

} // namespace sluice
