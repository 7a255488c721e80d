#include "lowering/registers/NodeFactory.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace sluice {
namespace {

using Kind = Node::Kind;

/// Past this size a register tile would not fit the code memory, let alone the registers.
constexpr size_t mostNodes = 20'000;

auto identityOf(const Node &node) {
  return std::tie(node.kind, node.type, node.block, node.operands, node.length, node.keep,
                  node.offsets, node.forms, node.value, node.name, node.settings, node.stride);
}

size_t hashOf(const Node &node) {
  return llvm::hash_combine(node.kind, node.block, node.value, node.settings,
                            llvm::hash_combine_range(node.operands), node.offset.constant,
                            node.forms.empty() ? 0 : node.forms.back().constant);
}

/// Whether `operand` is the constant that leaves the other operand of the integer op `name` as it
/// is.
bool isNeutral(OperationName name, const Node &operand) {
  auto number = operand.kind == Kind::Compute && operand.operands.empty() && operand.settings
                    ? operand.settings.getAs<IntegerAttr>("value")
                    : nullptr;
  if (!number && operand.kind == Kind::Outside)
    matchPattern(operand.value, m_Constant(&number));
  if (!number)
    return false;
  APInt value = number.getValue();
  return llvm::StringSwitch<bool>(name.getStringRef())
      .Cases({"arith.addi", "arith.ori", "arith.xori", "arith.maxui"}, value.isZero())
      .Cases({"arith.andi", "arith.minui"}, value.isAllOnes())
      .Case("arith.maxsi", value.isMinSignedValue())
      .Case("arith.minsi", value.isMaxSignedValue())
      .Default(false);
}

} // namespace

NodeFactory::NodeFactory(const Target &target, LaneCostCache &costs, Operation *root)
    : indexType(IndexType::get(root->getContext())), origin(root), target(target), costs(costs) {
  graph.nodes.reserve(128);
  enterBlock(noNode, /*isPorous=*/false);
}

bool NodeFactory::variesByLane(const Linear &form) const {
  return form.uses([&](Var var) { return var == laneVariable || graph.nodes[var].isVector; });
}

BlockId NodeFactory::enterBlock(NodeId owner, bool isPorous) {
  BlockId id = graph.blocks.size();
  graph.blocks.push_back({owner});
  path.push_back({id, isPorous ? path.back().floor : path.size()});
  return id;
}

NodeId NodeFactory::addUnlisted(Node node) {
  node.block = node.kind == Kind::Outside ? 0 : path.back().id;
  node.origin = origin;
  node.copy = copy;
  if (node.type)
    node.bits = node.type.isIndex()        ? 32
                : node.type.isIntOrFloat() ? node.type.getIntOrFloatBitWidth()
                                           : 0;
  // An access names its own width, and an op that widens or narrows runs at the smaller one.
  if (node.length != noNode && !node.isAccess()) {
    node.elementWidth = node.bits > 1 ? node.bits : UINT_MAX;
    if (node.operands.size() > 1 || node.bits == 1)
      for (NodeId operand : node.operands)
        if (unsigned bits = graph.nodes[operand].bits; bits > 1)
          node.elementWidth = std::min(node.elementWidth, bits);
  }
  graph.nodes.push_back(std::move(node));
  hasFailed |= graph.nodes.size() > mostNodes;
  return graph.nodes.size() - 1;
}

NodeId NodeFactory::append(Node node) {
  NodeId id = addUnlisted(std::move(node));
  list(id);
  return id;
}

size_t NodeFactory::placeFor(const Node &node) const {
  bool isCostly = node.kind == Kind::Load || (node.isVector && node.kind != Kind::Splat);
  size_t place = isCostly ? path.back().floor : 0;
  if (node.kind == Kind::Compute && !node.isVector &&
      node.name->hasInterface<ConditionallySpeculatable>() &&
      !node.name->hasTrait<OpTrait::AlwaysSpeculatableImplTrait>())
    place = path.size() - 1;
  node.forEachInput([&](NodeId input) {
    while (path[place].id < graph.nodes[input].block)
      ++place;
  });
  return place;
}

NodeId NodeFactory::share(Node node) {
  // A splat of something that changes inside the strips gains nothing from the longer length.
  if (node.kind == Kind::Splat &&
      graph.nodes[node.operands.front()].block >= graph.nodes[length].block)
    node.length = length;
  BlockId block = node.block = path[placeFor(node)].id;
  size_t hash = hashOf(node);
  for (auto [found, end] = shared.equal_range(hash); found != end; ++found)
    if (identityOf(graph.nodes[found->second]) == identityOf(node))
      return found->second;
  NodeId id = addUnlisted(std::move(node));
  graph.nodes[id].block = block;
  graph.blocks[block].nodes.push_back(id);
  shared.emplace(hash, id);
  return id;
}

NodeId NodeFactory::compute(OperationName name, DictionaryAttr settings, Type type,
                            ArrayRef<NodeId> operands, NodeId keep) {
  // An unrolled reduction starts from such a constant.
  if (operands.size() == 2 && keep == noNode)
    for (size_t side : {0, 1})
      if (isNeutral(name, graph.nodes[operands[side]]))
        return operands[1 - side];
  Node node{.kind = Kind::Compute,
            .type = type,
            .isVector = llvm::any_of(operands, [&](NodeId id) { return graph.nodes[id].isVector; }),
            .operands = SmallVector<NodeId, 3>(operands),
            .keep = keep,
            .name = name,
            .settings = settings};
  auto price = [&] {
    SmallVector<Type, 3> types;
    SmallVector<bool, 3> areVectors;
    unsigned pattern = 0;
    for (NodeId operand : node.operands) {
      types.push_back(graph.nodes[operand].type);
      areVectors.push_back(graph.nodes[operand].isVector);
      pattern = pattern * 2 + areVectors.back();
    }
    auto [entry, isNew] =
        costs.try_emplace({name.getAsOpaquePointer(), settings, type, types.front(), pattern});
    if (isNew)
      entry->second = laneCost(name.getStringRef(), settings, types, areVectors, type, target);
    hasFailed |= !entry->second;
    node.cost = entry->second.value_or(LaneCost());
  };
  if (node.isVector) {
    node.length = length;
    // A scalar addend is spread once, outside the loops, and then serves every multiply-add.
    if (operands.size() == 3 && !graph.nodes[operands[0]].type.isInteger(1))
      node.operands[2] = asVector(operands[2]);
    price();
  }
  return share(std::move(node));
}

NodeId NodeFactory::compute(StringRef name, Type type, ArrayRef<NodeId> operands, NodeId keep) {
  return compute(OperationName(name, type.getContext()), nullptr, type, operands, keep);
}

NodeId NodeFactory::constant(TypedAttr number) {
  Builder builder(number.getContext());
  return compute(OperationName("arith.constant", number.getContext()),
                 builder.getDictionaryAttr(builder.getNamedAttr("value", number)), number.getType(),
                 {});
}

NodeId NodeFactory::nodeOf(const Linear &form) {
  if (form.terms.size() == 1 && form.terms[0].var != laneVariable &&
      form == Linear::of(form.terms[0].var))
    return form.terms[0].var;
  if (!variesByLane(form))
    return share({.kind = Kind::Index, .type = indexType, .forms = {form}});

  NodeId sum = noNode;
  Linear uniform = form;
  auto add = [&](NodeId part) {
    sum = sum == noNode ? part : compute("arith.addi", indexType, {sum, part});
  };
  for (const auto &[var, coefficient] : form.terms) {
    if (!variesByLane(Linear::of(var)))
      continue;
    uniform = uniform.substitute(var, 0);
    NodeId part = var == laneVariable ? share({.kind = Kind::Iota,
                                               .type = indexType,
                                               .isVector = true,
                                               .length = lengthForInvariants()})
                                      : var;
    add(coefficient == 1 ? part : compute("arith.muli", indexType, {part, nodeOf(coefficient)}));
  }
  if (uniform != 0)
    add(nodeOf(uniform));
  return sum;
}

Linear NodeFactory::smaller(const Linear &left, const Linear &right) {
  if (left.terms == right.terms)
    return std::min(left, right);
  return Linear::of(compute("arith.minsi", indexType, {nodeOf(left), nodeOf(right)}));
}

Linear NodeFactory::larger(const Linear &left, const Linear &right) {
  if (left.terms == right.terms)
    return std::max(left, right);
  return Linear::of(compute("arith.maxsi", indexType, {nodeOf(left), nodeOf(right)}));
}

void NodeFactory::requireLaneType(Type type) {
  hasFailed |= !type.isIndex() && !isLaneType(type, target);
}

NodeId NodeFactory::asVector(NodeId id, bool isOwn) {
  if (graph.nodes[id].isVector)
    return id;
  Type type = graph.nodes[id].type;
  requireLaneType(type);
  Node node{.kind = Kind::Splat,
            .type = type,
            .isVector = true,
            .operands = {id},
            .length = isOwn ? length : lengthForInvariants()};
  return isOwn ? append(std::move(node)) : share(std::move(node));
}

} // namespace sluice
