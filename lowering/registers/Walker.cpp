#include "lowering/registers/Walker.h"

#include "lowering/FoldAffine.h"
#include "lowering/Marks.h"
#include "lowering/model/Model.h"
#include "lowering/registers/Simplify.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace sluice {
namespace {

std::optional<Linear> product(std::optional<Linear> left, std::optional<Linear> right) {
  if (!left || !right || (!left->isConstant() && !right->isConstant()))
    return std::nullopt;
  return left->isConstant() ? *right * left->constant : *left * right->constant;
}

std::optional<Linear> sum(std::optional<Linear> left, std::optional<Linear> right, int64_t sign) {
  return left && right ? std::optional(left->add(*right, sign)) : std::nullopt;
}

std::optional<Linear> combine(AffineExprKind kind, std::optional<Linear> left,
                              std::optional<Linear> right) {
  if (kind == AffineExprKind::Add)
    return sum(std::move(left), std::move(right), 1);
  return kind == AffineExprKind::Mul ? product(std::move(left), std::move(right)) : std::nullopt;
}

} // namespace

std::optional<Linear> Walker::linearForm(Operation *op,
                                         function_ref<std::optional<Linear>(Value)> operand) {
  if (!op || op->getNumResults() != 1 || !op->getResult(0).getType().isIndex())
    return std::nullopt;
  if (auto constant = dyn_cast<arith::ConstantIndexOp>(op))
    return constant.value();
  auto at = [&](unsigned position) { return operand(op->getOperand(position)); };
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return foldAffine<std::optional<Linear>>(
        apply.getMap().getResult(0), apply.getMap().getNumDims(),
        [](int64_t number) { return Linear(number); }, at, combine);
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return std::nullopt;
  std::optional<Linear> left = at(0), right = at(1);
  return isa<arith::MulIOp>(op) ? product(left, right)
                                : sum(left, right, isa<arith::AddIOp>(op) ? 1 : -1);
}

Linear Walker::valueOf(Value value, const Copy &copy) {
  if (auto found = copy.values.find(value); found != copy.values.end())
    return found->second;
  if (auto found = outside.find(value); found != outside.end())
    return found->second;
  std::optional<Linear> form =
      linearForm(value.getDefiningOp(), [&](Value operand) { return valueOf(operand, copy); });
  if (!form)
    form = Linear::of(
        nodes.addUnlisted({.kind = Node::Kind::Outside, .type = value.getType(), .value = value}));
  return outside[value] = *form;
}

bool Walker::agreeOn(ValueRange values, Copies copies) {
  return llvm::all_of(copies.drop_front(), [&](const Copy &copy) {
    return llvm::all_of(values, [&](Value value) {
      return valueOf(value, copy) == valueOf(value, copies.front());
    });
  });
}

void Walker::select(const Copy &copy) {
  nodes.copy = copy.number;
  nodes.length = copy.length;
}

void Walker::visitCompute(Operation *op, Copy &copy) {
  Value result = op->getResult(0);
  if (std::optional<Linear> form =
          linearForm(op, [&](Value operand) { return valueOf(operand, copy); })) {
    copy.values[result] = *form;
    return;
  }
  SmallVector<NodeId, 3> operands;
  NodeId partialSum = noNode;
  for (Value operand : op->getOperands())
    if (llvm::is_contained(copy.partialSums, operands.emplace_back(nodeOf(operand, copy))))
      partialSum = operands.back();
  // Scalar work runs whatever the mask, so what could fail on an idle lane's data goes to lanes.
  if (copy.mask != noNode && !isSpeculatable(op))
    operands.front() = nodes.asVector(operands.front());
  NodeId node =
      nodes.compute(op->getName(), op->getAttrDictionary(), result.getType(), operands, partialSum);
  if (partialSum != noNode)
    copy.partialSums.push_back(node);
  copy.values[result] = Linear::of(node);
}

void Walker::visit(Operation *op, Copies copies) {
  nodes.origin = op;
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return visitLoop(loop, copies);
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return visitBranch(branch, copies);
  Value memref = accessedMemref(op);
  // Accesses keep the memref that they name, so it must outlive the root.
  if (memref ? op->hasAttr(mark::fetch)
             : op->getNumRegions() || op->getNumResults() != 1 || !isMemoryEffectFree(op) ||
                   isa<MemRefType>(op->getResult(0).getType())) {
    nodes.hasFailed = true;
    return;
  }

  // Copies of unequal length still share a value, computed for the longest.
  bool isShared = copies.front().length != copies.back().length && copies.front().mask == noNode &&
                  !(memref && writes(root, memref)) && agreeOn(op->getOperands(), copies);
  for (Copy &copy : copies) {
    select(copy);
    if (isShared)
      nodes.length = widestLength;
    if (!memref) {
      visitCompute(op, copy);
    } else if (isa<memref::LoadOp>(op)) {
      NodeId loaded = load(memref, indicesOf(op, copy), copy);
      copy.values[op->getResult(0)] = Linear::of(loaded);
    } else {
      store(nodeOf(op->getOperand(0), copy), memref, indicesOf(op, copy), copy);
    }
  }
}

void Walker::visitBlock(Block &block, Copies copies) {
  for (Operation &op : block.without_terminator())
    if (!nodes.hasFailed)
      visit(&op, copies);
}

std::optional<Graph> Walker::run() {
  Copy whole;
  visit(root, whole);
  if (nodes.hasFailed)
    return std::nullopt;
  return std::move(nodes.graph);
}

std::optional<Graph> buildGraph(Operation *root, GraphPurpose purpose, const Target &target,
                                LaneCostCache &costs) {
  std::optional<Graph> graph = Walker(root, purpose, target, costs).run();
  if (graph)
    simplify(*graph, target);
  return graph;
}

bool isRegisterTile(Operation *loop) {
  return loop->hasAttr(mark::lanes) || loop->hasAttr(mark::jam) || loop->hasAttr(mark::reduces);
}

std::vector<Operation *> findGraphRoots(Operation *op) {
  std::vector<Operation *> roots;
  op->walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
    if (!isRegisterTile(loop))
      return WalkResult::advance();
    roots.push_back(loop);
    return WalkResult::skip();
  });
  return roots;
}

} // namespace sluice
