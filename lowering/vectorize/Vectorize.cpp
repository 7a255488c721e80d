#include "lowering/vectorize/Vectorize.h"

#include "dialects/VectorOps.h"
#include "lowering/Marks.h"
#include "lowering/gather/Fetch.h"
#include "lowering/registers/GraphBuilder.h"
#include "lowering/registers/Scheduler.h"
#include "lowering/registers/Timing.h"
#include "lowering/vectorize/LateWaits.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace sluice {
namespace {

using Kind = Node::Kind;

class GraphWriter {
public:
  GraphWriter(const Graph &graph, Operation *root)
      : graph(graph), builder(root), at(root->getLoc()), values(graph.nodes.size()),
        uses(graph.nodes.size()) {
    for (const GraphBlock &block : graph.blocks)
      for (NodeId id : block.nodes)
        for (NodeId operand : graph.nodes[id].operands)
          ++uses[operand];
  }

  void writeBlock(BlockId block) {
    for (NodeId id : graph.blocks[block].nodes) {
      at = graph.nodes[id].origin->getLoc();
      values[id] = write(graph.nodes[id]);
    }
  }

private:
  Value valueOf(NodeId id) const {
    if (id == noNode)
      return nullptr;
    const Node &node = graph.nodes[id];
    if (node.kind == Kind::Field)
      return values[node.operands.front()].getDefiningOp()->getResult(node.number);
    return node.kind == Kind::Outside ? node.value : values[id];
  }

  SmallVector<Value> valuesOf(ArrayRef<NodeId> ids) const {
    return llvm::map_to_vector(ids, [&](NodeId id) { return valueOf(id); });
  }

  Value indexOf(const Linear &form) {
    if (form.isConstant())
      return arith::ConstantIndexOp::create(builder, at, form.constant);
    SmallVector<Value> operands;
    AffineExpr sum = builder.getAffineConstantExpr(0);
    for (const auto &[var, coefficient] : form.terms) {
      sum = sum + builder.getAffineDimExpr(operands.size()) * coefficient;
      operands.push_back(valueOf(var));
    }
    AffineMap map = AffineMap::get(operands.size(), 0, sum + form.constant);
    return map.isIdentity() ? operands.front()
                            : affine::AffineApplyOp::create(builder, at, map, operands);
  }

  /// Lanes hold an index as an i32.
  Value asLaneInput(Value value) {
    return value.getType().isIndex()
               ? arith::IndexCastOp::create(builder, at, builder.getI32Type(), value)
               : value;
  }

  Type typeOf(const Node &node) {
    if (!node.isVector)
      return node.type;
    return VectorType::get({graph.lanes}, node.type.isIndex() ? builder.getI32Type() : node.type);
  }

  Value write(const Node &node) {
    Value length = valueOf(node.length);
    SmallVector<Value> operands = valuesOf(node.operands);
    switch (node.kind) {
    case Kind::Index:
      return indexOf(node.forms.front());
    case Kind::Compute:
      return writeCompute(node, operands);
    case Kind::Splat:
      return SplatOp::create(builder, at, typeOf(node), asLaneInput(operands[0]), length);
    case Kind::Iota:
      return IotaOp::create(builder, at, typeOf(node), length);
    case Kind::Reduce:
      return ReduceOp::create(builder, at, node.type, node.name->getIdentifier(), operands[0],
                              operands[1], length);
    case Kind::Load:
    case Kind::Store: {
      Operation *access = writeAccess(node, operands);
      return access->getNumResults() ? access->getResult(0) : Value();
    }
    default:
      writeControl(node, operands);
      return nullptr;
    }
  }

  /// Where a factor dies too, LLVM would put the sum in the factor's register, and with several
  /// accumulators it then has to move them back on every trip. Keeping the tail forbids that, at
  /// the price of a `vsetvli` on each side.
  bool mustKeepRegister(const Node &node) const {
    auto dies = [&](NodeId id) {
      return graph.nodes[id].isVector && uses[id] == 1 && graph.nodes[id].block == node.block;
    };
    if (!node.cost.overwritesOperand || !dies(node.operands.back()) ||
        llvm::none_of(llvm::drop_end(node.operands), dies))
      return false;
    NodeId first = node.operands.back();
    while (graph.nodes[first].cost.overwritesOperand)
      first = graph.nodes[first].operands.back();
    NodeId loop = graph.blocks[node.block].owner;
    // A chain of one op is coalesced without help.
    return loop != noNode && graph.nodes[loop].slots.size() > 1 &&
           llvm::any_of(graph.nodes[loop].slots, [&](const Slot &slot) {
             return slot.argument == first &&
                    !llvm::is_contained(graph.nodes[slot.yields[0]].operands, first);
           });
  }

  Value writeCompute(const Node &node, SmallVector<Value> operands) {
    DictionaryAttr settings = node.settings && !node.settings.empty() ? node.settings : nullptr;
    if (!node.isVector)
      return builder
          .create(at, node.name->getIdentifier(), operands, node.type,
                  settings ? settings.getValue() : ArrayRef<NamedAttribute>())
          ->getResult(0);
    for (Value &operand : operands)
      operand = asLaneInput(operand);
    NodeId keep = node.keep == noNode && mustKeepRegister(node) ? node.operands.back() : node.keep;
    for (NodeId operand : node.operands)
      --uses[operand];
    return LanewiseOp::create(builder, at, typeOf(node), node.name->getIdentifier(), operands,
                              valueOf(node.length), valueOf(keep), settings);
  }

  Operation *writeAccess(const Node &node, ArrayRef<Value> fields) {
    bool isLoad = node.kind == Kind::Load;
    Value length = valueOf(node.length), mask = valueOf(node.mask);
    if (Value offsets = valueOf(node.offsets)) {
      if (isLoad)
        return GatherOp::create(builder, at, typeOf(node), node.value, offsets, length, mask);
      return ScatterOp::create(builder, at, fields.front(), node.value, offsets, length, mask);
    }
    SmallVector<Value> indices =
        llvm::map_to_vector(node.forms, [&](const Linear &form) { return indexOf(form); });
    if (!node.isVector) {
      if (isLoad)
        return memref::LoadOp::create(builder, at, node.value, indices);
      return memref::StoreOp::create(builder, at, fields.front(), node.value, indices);
    }
    Value stride = indexOf(node.stride);
    if (isLoad)
      return LoadOp::create(builder, at, SmallVector<Type>(node.number, typeOf(node)), node.value,
                            indices, stride, length, mask);
    return StoreOp::create(builder, at, fields, node.value, indices, stride, length, mask);
  }

  void writeControl(const Node &node, ArrayRef<Value> operands) {
    SmallVector<Type> types;
    SmallVector<Value> initials;
    for (const Slot &slot : node.slots) {
      types.push_back(typeOf(graph.nodes[slot.result]));
      initials.push_back(valueOf(slot.initial));
    }
    Operation *op = nullptr;
    if (node.kind == Kind::Loop) {
      auto loop = scf::ForOp::create(builder, at, operands[0], operands[1], indexOf(node.number),
                                     initials, [](auto &&...) {});
      values[graph.blocks[node.bodies.front()].counter] = loop.getInductionVar();
      for (auto [slot, argument] : llvm::zip(node.slots, loop.getRegionIterArgs()))
        values[slot.argument] = argument;
      op = loop;
    } else {
      op = scf::IfOp::create(builder, at, types, operands[0], /*addThenBlock=*/true,
                             /*addElseBlock=*/true);
    }
    OpBuilder::InsertionGuard guard(builder);
    for (auto [side, body] : llvm::enumerate(node.bodies)) {
      builder.setInsertionPointToStart(&op->getRegion(side).front());
      writeBlock(body);
      SmallVector<Value> yields;
      for (const Slot &slot : node.slots)
        yields.push_back(valueOf(slot.yields[side]));
      scf::YieldOp::create(builder, at, yields);
    }
    for (auto [slot, result] : llvm::zip(node.slots, op->getResults()))
      values[slot.result] = result;
  }

  const Graph &graph;
  OpBuilder builder;
  Location at;
  std::vector<Value> values;
  std::vector<int> uses;
};

void replaceByGraph(Operation *root, Graph &graph, const CompileOptions &options) {
  schedule(graph, options.vectorRegisters, options.target);
  GraphWriter(graph, root).writeBlock(0);
  root->erase();
}

/// A planned loop that is left to the scalar core gains from the same treatment: sums stay in
/// registers, and the next iterations fill the stalls of this one.
void scheduleScalarLoop(scf::ForOp loop, const CompileOptions &options, LaneCostCache &costs) {
  constexpr int64_t fewestTrips = 16, mostCopies = 8, mostCycles = 96;
  auto trips = loop->getAttrOfType<IntegerAttr>(mark::mostTrips);
  if (!trips || (trips.getInt() && trips.getInt() < fewestTrips) || isRegisterTile(loop) ||
      llvm::any_of(*loop.getBody(), [](Operation &op) { return op.getNumRegions(); }))
    return;
  int64_t cycles = 0;
  for (Operation &op : *loop.getBody())
    cycles += op.getNumResults()
                  ? scalarCycles(op.getName(), op.getResult(0).getType(), op.getOperandTypes())
                  : 1;
  // Registers are taken away when the code is too long, and then it must not grow here.
  if (!loop->hasAttr(mark::unroll) && options.vectorRegisters == CompileOptions().vectorRegisters)
    loop->setAttr(mark::unroll, Builder(loop).getI64IntegerAttr(llvm::bit_floor<uint64_t>(
                                    std::clamp<int64_t>(mostCycles / cycles, 1, mostCopies))));
  if (std::optional<Graph> graph = buildGraph(loop, GraphPurpose::Code, options.target, costs))
    replaceByGraph(loop, *graph, options);
}

} // namespace

LogicalResult vectorize(ModuleOp module, const CompileOptions &options) {
  startFetches(module);
  LaneCostCache costs;
  for (Operation *root : findGraphRoots(module)) {
    std::optional<Graph> graph = buildGraph(root, GraphPurpose::Code, options.target, costs);
    // The guards of a tile can bring in wider lanes than the planner saw. Fewer are always legal.
    if (int64_t most = graph ? mostLanes(*graph, options.target) : 0;
        graph && graph->lanes > most) {
      root->walk([&](scf::ForOp loop) {
        if (loop->hasAttr(mark::lanes))
          loop->setAttr(mark::lanes, Builder(loop).getI64IntegerAttr(most));
      });
      graph = buildGraph(root, GraphPurpose::Code, options.target, costs);
    }
    if (!graph) {
      emitRemark(root->getLoc(), "these loops stay scalar: an op or an access in them has no "
                                 "vector form");
      continue;
    }
    replaceByGraph(root, *graph, options);
  }
  module.walk([&](scf::ForOp loop) { scheduleScalarLoop(loop, options, costs); });
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->hasAttr(mark::apart))
      op->replaceAllUsesWith(op->getOperands());
    if (op->getNumResults() && isOpTriviallyDead(op))
      return op->erase();
    for (StringRef name : mark::onLoopsAndVariables)
      op->removeDiscardableAttr(name);
  });
  waitLate(module);
  return success();
}

} // namespace sluice
