// Adds nodes to a Graph. Pure nodes are shared, and placed as far out as they may go.
#pragma once

#include "lowering/registers/Graph.h"

#include <unordered_map>

namespace sluice {

/// In a form over nodes, the number of the lane.
constexpr Var laneVariable = -2;

/// Remembers lane costs across the many graphs of a search.
using LaneCostCache =
    llvm::DenseMap<std::tuple<const void *, mlir::Attribute, mlir::Type, mlir::Type, unsigned>,
                   std::optional<LaneCost>>;

class NodeFactory {
public:
  NodeFactory(const Target &target, LaneCostCache &costs, mlir::Operation *root);

  Node &operator[](NodeId id) { return graph.nodes[id]; }
  bool variesByLane(const Linear &form) const;

  /// Adds a node that no block lists.
  NodeId addUnlisted(Node node);
  /// Adds a node at the end of the current block.
  NodeId append(Node node);
  void list(NodeId id) { graph.blocks[path.back().id].nodes.push_back(id); }
  NodeId share(Node node);

  NodeId compute(mlir::OperationName name, mlir::DictionaryAttr settings, mlir::Type type,
                 llvm::ArrayRef<NodeId> operands, NodeId keep = noNode);
  NodeId compute(llvm::StringRef name, mlir::Type type, llvm::ArrayRef<NodeId> operands,
                 NodeId keep = noNode);
  NodeId constant(mlir::TypedAttr number);
  NodeId nodeOf(const Linear &form);
  Linear smaller(const Linear &left, const Linear &right);
  Linear larger(const Linear &left, const Linear &right);
  /// `isOwn` asks for a register that nothing else refers to.
  NodeId asVector(NodeId id, bool isOwn = false);
  void requireLaneType(mlir::Type type);

  /// Loads and vector work may leave a block that `isPorous`.
  BlockId enterBlock(NodeId owner, bool isPorous);
  void leaveBlock() { path.pop_back(); }

  Graph graph;
  bool hasFailed = false;
  mlir::Type indexType;

  // What new nodes are given.
  mlir::Operation *origin;
  int copy = 0;
  NodeId length = noNode;
  /// If set: a length that covers every strip, so that what needs no data can leave the strips.
  NodeId fullLength = noNode;

private:
  struct OpenBlock {
    BlockId id;
    size_t floor; ///< The outermost place on the path that loads and vector work may go to.
  };
  NodeId lengthForInvariants() const { return fullLength == noNode ? length : fullLength; }
  size_t placeFor(const Node &node) const;

  const Target &target;
  LaneCostCache &costs;
  std::vector<OpenBlock> path;
  std::unordered_multimap<size_t, NodeId> shared;
};

} // namespace sluice
