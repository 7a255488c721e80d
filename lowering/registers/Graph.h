// A loop nest as a dataflow graph of register-tiled vector code. The planner times it and the
// vectorizer writes it out, so both see the same instructions.
#pragma once

#include "lowering/lanes/LaneCost.h"
#include "lowering/model/Linear.h"

namespace sluice {

using NodeId = int;
using BlockId = int;
constexpr NodeId noNode = -1;

/// A value that a loop carries, or that a branch yields.
struct Slot {
  NodeId initial = noNode, argument = noNode; ///< Of a loop.
  NodeId yields[2] = {noNode, noNode};        ///< From each body.
  NodeId result = noNode;
};

struct Node {
  enum class Kind {
    Outside,  ///< `value`, defined before the nest.
    Argument, ///< A loop's counter or carried value.
    Result,   ///< Of the loop or branch that is its operand.
    Index,    ///< `forms[0]`.
    Compute,  ///< The op `name` with `settings`.
    Splat,
    Iota,
    Reduce, ///< Combines the lanes of operand 0 and the scalar operand 1 with `name`.
    Load,   ///< From `value[forms]`. With several fields, each is a Field node.
    Field,
    Store, ///< Each operand is a field.
    Loop,  ///< From operand 0 to operand 1, by `number`.
    Branch,
  };
  Kind kind = Kind::Outside;
  mlir::Type type;           ///< Of one lane.
  unsigned bits = 0;         ///< Of that type in a lane.
  unsigned elementWidth = 0; ///< That `vsetvli` must have set; 0 for any.
  bool isVector = false;
  BlockId block = 0;
  int copy = 0; ///< The jammed iteration that it was first made for.
  mlir::Operation *origin = nullptr;

  llvm::SmallVector<NodeId, 3> operands;
  NodeId length = noNode, mask = noNode, keep = noNode;
  NodeId offsets = noNode;            ///< Makes an access a gather or a scatter.
  llvm::SmallVector<Linear, 1> forms; ///< Over nodes.
  mlir::Value value;
  int64_t number = 0; ///< A loop's step, a Field's position or a Load's count of fields.

  std::optional<mlir::OperationName> name;
  mlir::DictionaryAttr settings;
  LaneCost cost;

  Linear offset;                      ///< Of an access's first lane, in elements.
  int64_t stride = 0;                 ///< Between its lanes.
  llvm::SmallVector<NodeId, 2> after; ///< Accesses that must come first.

  llvm::SmallVector<BlockId, 2> bodies;
  std::vector<Slot> slots;

  bool isAccess() const { return kind == Kind::Load || kind == Kind::Store; }
  bool hasBody() const { return !bodies.empty(); }

  /// Visits what the node itself reads, but not what its bodies or slots do.
  void forEachInput(llvm::function_ref<void(NodeId)> visit) const {
    for (NodeId input : operands)
      visit(input);
    for (NodeId input : {length, mask, keep, offsets})
      if (input != noNode)
        visit(input);
    for (const Linear &form : forms)
      for (const Linear::Term &term : form.terms)
        visit(term.var);
  }
};

struct GraphBlock {
  NodeId owner = noNode;
  NodeId counter = noNode;
  std::vector<NodeId>
      nodes; ///< In order. Outside, Argument, Result and Field nodes are not listed.
};

struct Graph {
  std::vector<Node> nodes;
  std::vector<GraphBlock> blocks; ///< The first is the outermost.
  int64_t lanes = 0;
  int64_t usualLength = 0;
  bool isOrdered = false; ///< One lane may touch what another does.
};

/// Whether two accesses of one jammed iteration may touch one element.
inline bool mayOverlap(const Graph &graph, const Node &left, const Node &right) {
  return left.value == right.value &&
         (graph.isOrdered || left.offsets != noNode || right.offsets != noNode ||
          left.stride != right.stride || left.offset.terms != right.offset.terms ||
          left.offset == right.offset);
}

} // namespace sluice
