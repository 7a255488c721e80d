// Each block starts from orders that need few registers: op by op across the jammed copies, copy
// by copy, and greedily. A list scheduler then pulls nodes forward into stalls while registers
// last.
#include "lowering/registers/Scheduler.h"

#include "lowering/registers/Timing.h"

#include "llvm/ADT/SetVector.h"

using llvm::ArrayRef;

namespace sluice {
namespace {

using Kind = Node::Kind;
using Order = std::vector<NodeId>;

constexpr size_t lookahead = 12;
/// Scalars that were loaded or computed before a loop and can stay in registers through it.
constexpr size_t mostHoistedScalars = 24;

class Scheduler {
public:
  Scheduler(Graph &graph, int64_t registers, const Target &target)
      : graph(graph), target(target), budget(registers), reads(graph.nodes.size()),
        size(graph.nodes.size()), innerPeak(graph.nodes.size()) {
    result.needsCopy.resize(graph.nodes.size());
    collectReads(0);
    // Groups of unequal size leave gaps, and a mask needs the first register of the first group.
    int64_t largest = 1, smallest = registers;
    bool hasMasks = false;
    for (const GraphBlock &block : graph.blocks)
      for (NodeId id : block.nodes) {
        const Node &node = graph.nodes[id];
        hasMasks |= node.isVector && node.bits == 1;
        largest = std::max(largest, size[id]);
        smallest = size[id] ? std::min(smallest, size[id]) : smallest;
      }
    budget -= hasMasks ? largest : smallest < largest ? largest / 2 : 0;
  }

  Schedule run() {
    result.fits &= scheduleBlock(0, 0) <= budget;
    return result;
  }

private:
  struct Pressure {
    std::vector<int64_t> during; ///< By position.
    std::vector<NodeId> copied;
    int64_t peak = 0;
  };

  /// Fills `reads` and `size`, and returns what the block needs from outside.
  llvm::SetVector<NodeId> collectReads(BlockId block) {
    llvm::SetVector<NodeId> captured;
    for (NodeId id : graph.blocks[block].nodes) {
      const Node &node = graph.nodes[id];
      llvm::SmallSetVector<NodeId, 8> inputs;
      node.forEachInput([&](NodeId input) { inputs.insert(input); });
      for (BlockId body : node.bodies)
        inputs.insert_range(collectReads(body));
      for (const Slot &slot : node.slots)
        if (slot.initial != noNode)
          inputs.insert(slot.initial);
      reads[id].assign(inputs.begin(), inputs.end());
      for (NodeId input : inputs) {
        size[input] = registersFor(graph, graph.nodes[input], target);
        if (graph.nodes[input].block != block)
          captured.insert(input);
      }
    }
    for (NodeId yielded : yieldsOf(block)) {
      size[yielded] = registersFor(graph, graph.nodes[yielded], target);
      if (graph.nodes[yielded].block != block)
        captured.insert(yielded);
    }
    result.fits &= static_cast<size_t>(llvm::count_if(captured, [&](NodeId id) {
                     const Node &node = graph.nodes[id];
                     return !node.isVector && node.kind == Kind::Load;
                   })) <= mostHoistedScalars;
    return captured;
  }

  llvm::SmallVector<NodeId> yieldsOf(BlockId block) const {
    llvm::SmallVector<NodeId> yields;
    if (NodeId owner = graph.blocks[block].owner; owner != noNode)
      for (const Slot &slot : graph.nodes[owner].slots)
        yields.push_back(slot.yields[graph.nodes[owner].bodies.front() != block]);
    return yields;
  }

  /// The listed node that gives a value.
  NodeId producerOf(NodeId id) const {
    const Node &node = graph.nodes[id];
    return node.kind == Kind::Field || node.kind == Kind::Result ? node.operands.front() : id;
  }

  int64_t registersMadeBy(NodeId id) const {
    const Node &node = graph.nodes[id];
    int64_t made =
        node.kind == Kind::Load ? node.number * registersFor(graph, node, target) : size[id];
    for (const Slot &slot : node.slots)
      made += size[slot.result];
    return made;
  }

  std::vector<int> countUses(BlockId block) const {
    std::vector<int> uses(graph.nodes.size());
    for (NodeId id : graph.blocks[block].nodes)
      for (NodeId input : reads[id])
        ++uses[input];
    for (NodeId yielded : yieldsOf(block))
      ++uses[yielded];
    return uses;
  }

  bool diesAtNextUse(NodeId id, BlockId block, ArrayRef<int> uses) const {
    return uses[id] == 1 && graph.nodes[id].block == block;
  }

  int64_t registersFreedBy(NodeId id, BlockId block, ArrayRef<int> uses) const {
    int64_t freed = 0;
    for (NodeId input : reads[id])
      freed += diesAtNextUse(input, block, uses) ? size[input] : 0;
    return freed;
  }

  bool canOverwriteOperand(NodeId id, BlockId block, ArrayRef<int> uses) const {
    return llvm::any_of(graph.nodes[id].operands, [&](NodeId operand) {
      return graph.nodes[operand].isVector && graph.nodes[operand].type == graph.nodes[id].type &&
             diesAtNextUse(operand, block, uses);
    });
  }

  /// Registers that the node needs on top of those live before it.
  int64_t extraDuring(NodeId id, BlockId block, ArrayRef<int> uses) const {
    const Node &node = graph.nodes[id];
    if (node.hasBody()) {
      int64_t handedOver = 0;
      for (const Slot &slot : node.slots)
        if (slot.initial != noNode && diesAtNextUse(slot.initial, block, uses))
          handedOver += size[slot.initial];
      return innerPeak[id] - handedOver;
    }
    int64_t widest =
        llvm::divideCeil(graph.lanes * node.cost.widestBits, target.vector.registerBits);
    return node.cost.temporaries * widest +
           (canOverwriteOperand(id, block, uses) ? 0 : registersMadeBy(id));
  }

  Pressure measure(BlockId block, const Order &order, int64_t around) const {
    std::vector<int> uses = countUses(block);
    int64_t live = around;
    if (NodeId owner = graph.blocks[block].owner; owner != noNode)
      for (const Slot &slot : graph.nodes[owner].slots)
        live += slot.argument != noNode ? size[slot.argument] : 0;
    Pressure pressure{.peak = live};
    for (NodeId id : order) {
      pressure.during.push_back(live + extraDuring(id, block, uses));
      pressure.peak = std::max(pressure.peak, pressure.during.back());
      if (graph.nodes[id].cost.overwritesOperand && !canOverwriteOperand(id, block, uses))
        pressure.copied.push_back(id);
      live += registersMadeBy(id) - registersFreedBy(id, block, uses);
      for (NodeId input : reads[id])
        --uses[input];
    }
    return pressure;
  }

  /// A node that only brings data in is put off until its first use.
  bool isLazy(NodeId id) const {
    const Node &node = graph.nodes[id];
    if (node.kind == Kind::Store || node.kind == Kind::Reduce || node.hasBody())
      return false;
    return node.kind != Kind::Compute || !node.isVector ||
           (node.operands.size() == 1 && isLazy(producerOf(node.operands.front())));
  }

  /// Appends a pending node to `order`, after the pending ones that it needs.
  void place(NodeId id, llvm::BitVector &isPending, Order &order) const {
    if (!isPending.test(id))
      return;
    isPending.reset(id);
    for (NodeId earlier : graph.nodes[id].after)
      place(earlier, isPending, order);
    for (NodeId input : reads[id])
      place(producerOf(input), isPending, order);
    order.push_back(id);
  }

  Order lazyOrder(BlockId block, bool byCopy) const {
    Order wanted = graph.blocks[block].nodes, order;
    auto hasBody = [&](NodeId id) { return graph.nodes[id].hasBody(); };
    llvm::BitVector isPending(graph.nodes.size());
    for (NodeId id : wanted)
      isPending.set(id);
    for (auto first = wanted.begin(); first != wanted.end();) {
      auto last = std::find_if(first, wanted.end(), hasBody);
      if (byCopy)
        std::stable_sort(first, last, [&](NodeId left, NodeId right) {
          return graph.nodes[left].copy < graph.nodes[right].copy;
        });
      last += last != wanted.end();
      for (bool takesLazy : {false, true})
        for (NodeId id : llvm::make_range(first, last))
          if (takesLazy || (!isLazy(id) && !hasBody(id)))
            place(id, isPending, order);
      first = last;
    }
    return order;
  }

  /// Reorders `order`, taking at each turn the op that, with its loads, adds the fewest registers.
  Order thriftyOrder(BlockId block, const Order &order) const {
    std::vector<int> uses = countUses(block);
    llvm::BitVector isPending(graph.nodes.size());
    Order waiting, thrifty;
    for (NodeId id : order) {
      isPending.set(id);
      if (!isLazy(id))
        waiting.push_back(id);
    }
    auto growthOf = [&](NodeId id) {
      int64_t growth = registersMadeBy(id) - registersFreedBy(id, block, uses);
      for (NodeId input : reads[id])
        if (NodeId producer = producerOf(input); isPending.test(producer))
          growth += isLazy(producer) ? size[input] : budget * budget;
      for (NodeId earlier : graph.nodes[id].after)
        growth += isPending.test(earlier) ? budget * budget : 0;
      bool needsCopy =
          graph.nodes[id].cost.overwritesOperand && !canOverwriteOperand(id, block, uses);
      return 2 * growth + (needsCopy ? 2 * size[id] + 1 : 0);
    };
    while (!waiting.empty()) {
      auto best = waiting.begin();
      for (auto [next, least] = std::pair(best, INT64_MAX); next != waiting.end(); ++next)
        if (int64_t growth = growthOf(*next); growth < least)
          std::tie(best, least) = std::pair(next, growth);
      size_t placed = thrifty.size();
      place(*best, isPending, thrifty);
      for (NodeId id : llvm::drop_begin(thrifty, placed))
        for (NodeId input : reads[id])
          --uses[input];
      waiting.erase(best);
    }
    for (NodeId id : order)
      place(id, isPending, thrifty);
    return thrifty;
  }

  void fillStalls(BlockId block, Order &order, std::vector<int64_t> during) const {
    PipeModel pipes(graph, graph.usualLength, target);
    std::vector<int> uses = countUses(block);
    llvm::BitVector isPending(graph.nodes.size());
    for (NodeId id : order)
      isPending.set(id);
    auto isReady = [&](NodeId id) {
      auto waitsFor = [&](NodeId other) { return isPending.test(producerOf(other)); };
      return llvm::none_of(reads[id], waitsFor) && llvm::none_of(graph.nodes[id].after, waitsFor);
    };
    for (size_t next = 0; next < order.size(); ++next) {
      size_t best = next;
      int64_t bestStart = pipes.startOf(order[next]), bestGrowth = 0, fullest = 0;
      for (size_t later = next + 1; later < std::min(order.size(), next + lookahead); ++later) {
        NodeId id = order[later];
        if (graph.nodes[order[later - 1]].hasBody() || graph.nodes[id].hasBody())
          break;
        fullest = std::max(fullest, during[later - 1]);
        if (!isReady(id) || pipes.startOf(id) >= bestStart ||
            (graph.nodes[id].cost.overwritesOperand && !canOverwriteOperand(id, block, uses)))
          continue;
        int64_t growth = registersMadeBy(id) - registersFreedBy(id, block, uses);
        if (fullest + std::max(growth, extraDuring(id, block, uses)) <= budget)
          std::tie(best, bestStart, bestGrowth) = std::tuple(later, pipes.startOf(id), growth);
      }
      for (size_t passed = best; passed > next; --passed)
        during[passed] = during[passed - 1] + bestGrowth;
      std::rotate(order.begin() + next, order.begin() + best, order.begin() + best + 1);
      pipes.issue(order[next]);
      isPending.reset(order[next]);
      for (NodeId input : reads[order[next]])
        --uses[input];
    }
  }

  /// Returns the most registers in use at once, `around` of them held by outer blocks.
  int64_t scheduleBlock(BlockId block, int64_t around) {
    Order &nodes = graph.blocks[block].nodes;
    std::vector<Order> candidates = {lazyOrder(block, false)};
    if (Order byCopy = lazyOrder(block, true); byCopy != candidates.front())
      candidates.push_back(std::move(byCopy));
    scheduleBodies(block, candidates.front(), around);

    auto isWasteful = [&](const Order &order) {
      Pressure pressure = measure(block, order, around);
      return pressure.peak > budget || !pressure.copied.empty();
    };
    if (llvm::none_of(nodes, [&](NodeId id) { return graph.nodes[id].hasBody(); }) &&
        llvm::all_of(candidates, isWasteful))
      candidates.push_back(thriftyOrder(block, candidates.front()));

    std::optional<std::tuple<int64_t, double, int64_t>> bestRank;
    Order best;
    for (Order &order : candidates) {
      if (Pressure pressure = measure(block, order, around); pressure.peak <= budget) {
        Order filled = order;
        fillStalls(block, filled, pressure.during);
        if (Pressure after = measure(block, filled, around);
            after.peak <= budget && after.copied.size() <= pressure.copied.size())
          order = std::move(filled);
      }
      Pressure pressure = adopt(block, order, around);
      bool needsTiming = pressure.peak <= budget && candidates.size() > 1;
      std::tuple rank(std::max(pressure.peak, budget),
                      needsTiming ? blockCycles(graph, result, block, graph.usualLength, target)
                                  : 0,
                      pressure.peak);
      if (!bestRank || rank < *bestRank) {
        bestRank = rank;
        best = nodes;
      }
    }
    return adopt(block, best, around).peak;
  }

  Pressure adopt(BlockId block, const Order &order, int64_t around) {
    graph.blocks[block].nodes = order;
    Pressure pressure = measure(block, order, around);
    for (NodeId id : order)
      result.needsCopy.reset(id);
    for (NodeId id : pressure.copied)
      result.needsCopy.set(id);
    return pressure;
  }

  /// Nodes never move past a loop or branch, so what is live across one is the same in any order.
  void scheduleBodies(BlockId block, const Order &order, int64_t around) {
    std::vector<int64_t> during = measure(block, order, around).during;
    for (auto [id, held] : llvm::zip(order, during))
      for (BlockId body : graph.nodes[id].bodies)
        innerPeak[id] = std::max(innerPeak[id], scheduleBlock(body, held) - held);
  }

  Graph &graph;
  const Target &target;
  int64_t budget;
  std::vector<llvm::SmallVector<NodeId, 6>> reads; ///< By node, bodies included, each once.
  std::vector<int64_t> size;                       ///< Registers, by value that is used.
  std::vector<int64_t> innerPeak;                  ///< By loop or branch.
  Schedule result;
};

} // namespace

Schedule schedule(Graph &graph, int64_t registers, const Target &target) {
  return Scheduler(graph, registers, target).run();
}

double blockCycles(const Graph &graph, const Schedule &schedule, BlockId block, int64_t length,
                   const Target &target) {
  PipeModel pipes(graph, length, target);
  auto pass = [&] {
    for (NodeId id : graph.blocks[block].nodes)
      pipes.issue(id, schedule.needsCopy.test(id));
  };
  pass();
  if (graph.blocks[block].counter == noNode)
    return block == 0 ? pipes.finishTime() : pipes.busyUntil();

  // A short body takes more passes to fill the queue and reach its steady state.
  int64_t passes = graph.blocks[block].nodes.size() < 16 ? 4 : 1;
  auto iterate = [&](int64_t count) {
    for (; count > 0; --count) {
      pipes.repeat(block);
      pass();
    }
  };
  iterate(passes - 1);
  int64_t settled = pipes.busyUntil();
  iterate(passes);
  return static_cast<double>(pipes.busyUntil() - settled) / passes;
}

} // namespace sluice
