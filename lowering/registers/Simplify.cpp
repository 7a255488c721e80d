#include "lowering/registers/Simplify.h"

#include "lowering/registers/Timing.h"
#include "target/Rv32.h"

#include "llvm/ADT/BitVector.h"

#include <map>

namespace sluice {
namespace {

using Kind = Node::Kind;

bool isOverwritten(const Graph &graph, NodeId id) {
  const Node &store = graph.nodes[id];
  // Nodes are numbered in program order, those of inner blocks included.
  for (const Node &later : llvm::drop_begin(graph.nodes, id + 1)) {
    if (!later.isAccess() || later.value != store.value)
      continue;
    if (later.kind == Kind::Load && later.copy == store.copy && mayOverlap(graph, store, later))
      return false;
    if (later.kind == Kind::Store && later.block == store.block && later.mask == noNode &&
        later.offsets == noNode && store.offsets == noNode && later.length == store.length &&
        later.stride == store.stride && later.offset == store.offset)
      return true;
  }
  return false;
}

void dropUnused(Graph &graph) {
  llvm::BitVector isUsed(graph.nodes.size());
  std::vector<NodeId> pending;
  auto use = [&](NodeId id) {
    if (id != noNode && !isUsed.test(id)) {
      isUsed.set(id);
      pending.push_back(id);
    }
  };
  for (auto [id, node] : llvm::enumerate(graph.nodes))
    if (node.kind == Kind::Store && !isOverwritten(graph, id))
      use(id);
  while (!pending.empty()) {
    NodeId id = pending.back();
    pending.pop_back();
    const Node &node = graph.nodes[id];
    node.forEachInput(use);
    NodeId owner = graph.blocks[node.block].owner;
    use(owner);
    if (node.kind != Kind::Result && node.kind != Kind::Argument)
      continue;
    for (const Slot &slot : graph.nodes[node.kind == Kind::Result ? node.operands[0] : owner].slots)
      if (slot.argument == id || slot.result == id)
        for (NodeId part : {slot.initial, slot.yields[0], slot.yields[1], slot.result})
          use(part);
  }
  for (GraphBlock &block : graph.blocks)
    llvm::erase_if(block.nodes, [&](NodeId id) { return !isUsed.test(id); });
  for (Node &node : graph.nodes)
    llvm::erase_if(node.slots, [&](const Slot &slot) { return !isUsed.test(slot.result); });
}

/// Makes one access of `fields`, which are consecutive in memory and as many as their stride.
void joinFields(Graph &graph, GraphBlock &block, llvm::ArrayRef<NodeId> fields) {
  Node joined = graph.nodes[fields.front()];
  NodeId id = graph.nodes.size();
  bool isLoad = joined.kind == Kind::Load;
  joined.number = fields.size();
  joined.operands.clear();
  for (auto [position, field] : llvm::enumerate(fields)) {
    Node &node = graph.nodes[field];
    if (!isLoad)
      joined.operands.push_back(node.operands.front());
    else
      node = {.kind = Kind::Field,
              .type = node.type,
              .bits = node.bits,
              .isVector = true,
              .block = node.block,
              .copy = node.copy,
              .operands = {id},
              .number = static_cast<int64_t>(position)};
  }
  graph.nodes.push_back(std::move(joined));
  *llvm::find(block.nodes, isLoad ? *llvm::min_element(fields) : *llvm::max_element(fields)) = id;
  llvm::erase_if(block.nodes, [&](NodeId each) { return llvm::is_contained(fields, each); });
}

void formSegments(Graph &graph, GraphBlock &block, const Target &target) {
  auto isOrdered = [&](const Node &access) {
    return llvm::any_of(graph.nodes, [&](const Node &other) {
      return other.isAccess() && &other != &access && other.value == access.value &&
             (other.kind != access.kind ||
              (other.kind == Kind::Store && other.copy == access.copy &&
               mayOverlap(graph, access, other)));
    });
  };
  using Key = std::tuple<const void *, Kind, int64_t, NodeId, Linear>;
  std::map<Key, NodeId> strided;
  for (NodeId id : block.nodes) {
    const Node &node = graph.nodes[id];
    if (!node.isAccess() || node.stride < 2 || node.stride > rv32::mostFields ||
        node.mask != noNode || node.offsets != noNode ||
        node.stride * registersFor(graph, node, target) > rv32::largestGroup)
      continue;
    Node joined = node;
    joined.number = node.stride;
    if (accessBeats(joined, graph.lanes, target) <
            node.stride * accessBeats(node, graph.lanes, target) &&
        !isOrdered(node))
      strided[{node.value.getAsOpaquePointer(), node.kind, node.stride, node.length, node.offset}] =
          id;
  }
  while (!strided.empty()) {
    Key key = strided.begin()->first;
    llvm::SmallVector<NodeId, rv32::mostFields> fields;
    for (; std::ssize(fields) < std::get<int64_t>(key) && strided.contains(key);
         std::get<Linear>(key) += 1)
      fields.push_back(strided.extract(key).mapped());
    if (std::ssize(fields) == std::get<int64_t>(key))
      joinFields(graph, block, fields);
  }
}

void orderAccesses(Graph &graph, const GraphBlock &block) {
  std::vector<NodeId> loads, stores;
  for (NodeId id : block.nodes) {
    Node &node = graph.nodes[id];
    if (!node.isAccess())
      continue;
    auto follow = [&](llvm::ArrayRef<NodeId> earlier) {
      for (NodeId other : earlier)
        if (graph.nodes[other].copy == node.copy && mayOverlap(graph, graph.nodes[other], node))
          node.after.push_back(other);
    };
    follow(stores);
    if (node.kind == Kind::Store)
      follow(loads);
    (node.kind == Kind::Store ? stores : loads).push_back(id);
  }
}

} // namespace

void simplify(Graph &graph, const Target &target) {
  dropUnused(graph);
  for (GraphBlock &block : graph.blocks) {
    formSegments(graph, block, target);
    orderAccesses(graph, block);
  }
}

} // namespace sluice
