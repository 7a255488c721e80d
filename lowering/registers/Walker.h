// Runs a nest's IR symbolically, once for each jammed iteration, and records the Graph.
#pragma once

#include "lowering/registers/GraphBuilder.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sluice {

/// An element, or one for each lane, whose value a node has.
struct Place {
  mlir::Value memref; ///< Or a loop's carried argument.
  Linear offset;
  NodeId node = noNode;
};

/// One of the iterations that run interleaved.
struct Copy {
  int number = 0;
  llvm::DenseMap<mlir::Value, Linear> values;
  NodeId length = noNode, mask = noNode; ///< Both are set only inside the vector loop.
  std::vector<Place> held;               ///< In registers instead of memory.
  std::vector<Place> known;              ///< In memory, and in registers too.
  llvm::SmallVector<NodeId> partialSums; ///< Their lanes past the length must survive.
};
using Copies = llvm::MutableArrayRef<Copy>;

class Walker {
public:
  Walker(mlir::Operation *root, GraphPurpose purpose, const Target &target, LaneCostCache &costs)
      : root(root), purpose(purpose), nodes(target, costs, root) {}

  std::optional<Graph> run();

private:
  /// An element that stays in a register while a loop runs.
  struct Promotion {
    mlir::Operation *load = nullptr, *store = nullptr;
    llvm::SmallVector<Linear, 2> indices;
  };

  // Walker.cpp: values and straight-line code.
  void visitBlock(mlir::Block &block, Copies copies);
  void visit(mlir::Operation *op, Copies copies);
  void visitCompute(mlir::Operation *op, Copy &copy);
  void select(const Copy &copy);
  Linear valueOf(mlir::Value value, const Copy &copy);
  NodeId nodeOf(mlir::Value value, const Copy &copy) { return nodes.nodeOf(valueOf(value, copy)); }
  std::optional<Linear> linearForm(mlir::Operation *op,
                                   llvm::function_ref<std::optional<Linear>(mlir::Value)> operand);
  bool agreeOn(mlir::ValueRange values, Copies copies);

  // WalkMemory.cpp: loads, stores and what registers know of memory.
  llvm::ArrayRef<mlir::Operation *> accessesUnder(mlir::Operation *op);
  bool isVariable(mlir::Value memref) const;
  bool writes(mlir::Operation *op, mlir::Value memref);
  Node describeAccess(Node::Kind kind, mlir::Value memref, llvm::ArrayRef<Linear> indices,
                      const Copy &copy);
  Place placeOf(mlir::Value memref, llvm::ArrayRef<Linear> indices);
  llvm::SmallVector<Linear, 2> indicesOf(mlir::Operation *access, const Copy &copy);
  Place *findHeld(const Place &place, Copy &copy);
  NodeId load(mlir::Value memref, llvm::ArrayRef<Linear> indices, Copy &copy);
  void store(NodeId value, mlir::Value memref, llvm::ArrayRef<Linear> indices, Copy &copy);
  std::optional<Linear> invariantForm(mlir::Value index, mlir::Operation *loop, const Copy &copy);
  std::vector<Promotion> findPromotions(mlir::Operation *loop, Copy &copy);

  // WalkLoops.cpp
  void visitLoop(mlir::scf::ForOp loop, Copies copies);
  void visitPlainLoop(mlir::scf::ForOp loop, Copies copies);
  void visitJammedLoop(mlir::scf::ForOp loop, Copies copies);
  void visitVectorLoop(mlir::scf::ForOp loop, Copies copies);
  void visitReduction(mlir::scf::ForOp loop, Copies copies);
  void stepThrough(mlir::scf::ForOp loop, int64_t factor, Copies copies,
                   llvm::function_ref<void(const Linear &first, int64_t count)> body);
  void repeat(mlir::Operation *loop, const Linear &first, const Linear &end, int64_t step,
              Copies copies, llvm::function_ref<void(const Linear &counter)> body);
  std::vector<std::pair<Copy *, size_t>> changedPlaces(mlir::Operation *op, Copies copies);
  NodeId widen(NodeId id, const Copy &copy);

  // WalkBranches.cpp
  void visitBranch(mlir::scf::IfOp branch, Copies copies);
  void visitMasked(mlir::scf::IfOp branch, Copies copies);

  mlir::Operation *root;
  GraphPurpose purpose;
  NodeFactory nodes;
  bool isReducing = false;
  NodeId widestLength = noNode; ///< Of all the copies.
  llvm::DenseMap<mlir::Value, Linear> outside;
  std::unordered_map<mlir::Operation *, std::vector<mlir::Operation *>> accessLists;
};

} // namespace sluice
