#include "lowering/registers/Timing.h"

#include "target/Rv32.h"

#include "mlir/IR/BuiltinTypes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace mlir;

namespace sluice {
namespace {

using Kind = Node::Kind;

constexpr int64_t loadLatency = 2, takenBranch = 2, reductionLatency = 12;
/// From issue to the first beat, when the queue is empty.
constexpr int64_t dispatchLatency = 1;

bool usesPipe(const Node &node) { return node.isVector || node.kind == Kind::Reduce; }

bool isFloatOp(const Node &node) {
  return node.kind == Kind::Compute && isa<FloatType>(node.type) && !node.operands.empty();
}

} // namespace

int64_t registersFor(const Graph &graph, const Node &node, const Target &target) {
  if (!node.isVector)
    return 0;
  return llvm::divideCeil(graph.lanes * node.bits, target.vector.registerBits);
}

int64_t mostLanes(const Graph &graph, const Target &target) {
  unsigned widest = 8;
  for (const GraphBlock &block : graph.blocks)
    for (NodeId id : block.nodes)
      if (const Node &node = graph.nodes[id]; node.isVector)
        widest = std::max({widest, node.cost.widestBits, node.bits});
  return rv32::largestGroup * target.vector.registerBits / widest;
}

int64_t bankConflicts(int64_t strideBytes, const Target &target) {
  if (strideBytes % (2 * rv32::wordBytes) == rv32::wordBytes &&
      target.scratchpad.banks * 32 >= target.vector.datapathBits)
    return 1;
  int64_t lanes = target.vector.datapathBits / (8 * rv32::wordBytes), worst = 1;
  SmallVector<int, 64> wordsInBank(target.scratchpad.banks);
  for (int64_t lane = 0, previous = -1; lane < lanes; ++lane) {
    int64_t word = lane * std::abs(strideBytes) / rv32::wordBytes;
    if (word != std::exchange(previous, word))
      worst = std::max<int64_t>(worst, ++wordsInBank[word % target.scratchpad.banks]);
  }
  return worst;
}

double dmaCollisions(int64_t strideBytes, const Target &target) {
  int64_t banks = target.scratchpad.banks, window = target.dram.bytesPerCycle / rv32::wordBytes;
  llvm::BitVector isBlocked(banks);
  for (int64_t lane = 0; lane < target.vector.datapathBits / (8 * rv32::wordBytes); ++lane)
    for (int64_t word = 0; word < window; ++word)
      isBlocked.set((lane * std::abs(strideBytes) / rv32::wordBytes + word) % banks);
  return static_cast<double>(isBlocked.count()) / banks;
}

int64_t accessBeats(const Node &access, int64_t length, const Target &target) {
  int64_t bytes = llvm::divideCeil(access.bits, 8), datapath = target.vector.datapathBits / 8;
  if (access.stride == access.number && access.offsets == noNode)
    return llvm::divideCeil(length * access.number * bytes, datapath);
  // Random lanes collide about once in each beat.
  return llvm::divideCeil(length * rv32::wordBytes, datapath) *
         (access.offsets == noNode ? bankConflicts(access.stride * bytes, target) : 2);
}

int64_t scalarCycles(OperationName name, Type result, TypeRange operands) {
  constexpr int64_t softwareFloat = 50, libraryCall = 150, division = 16;
  StringRef op = name.stripDialect();
  auto any = [&](auto matches) { return matches(result) || llvm::any_of(operands, matches); };
  if (op == "constant" || op.starts_with("index_cast") || op == "extsi" || op == "trunci")
    return 0;
  if (name.getDialectNamespace() == "math" && op != "fma" && !op.starts_with("abs"))
    return op == "sqrt" ? division : libraryCall;
  if (any([](Type type) { return isa<FloatType>(type) && !type.isF32(); }))
    return softwareFloat;
  if (op.contains("div") || op.starts_with("rem"))
    return division;
  return any([](Type type) { return type.isInteger(64); }) ? 3 : 1;
}

PipeModel::PipeModel(const Graph &graph, int64_t length, const Target &target)
    : graph(graph), length(length), target(target), times(graph.nodes.size()) {}

const PipeModel::Times &PipeModel::timesOf(NodeId id) const {
  const Node &node = graph.nodes[id];
  return times[node.kind == Kind::Field ? node.operands.front() : id];
}

PipeModel::VectorType PipeModel::vectorTypeFor(const Node &node) const {
  if (!usesPipe(node))
    return vectorType;
  return {node.length, node.elementWidth ? node.elementWidth : vectorType.second};
}

int64_t PipeModel::issueTimeOf(const Node &node) const {
  // A vector access has no offset field, so its address takes an instruction.
  int64_t time =
      issueTime + (node.isVector && node.isAccess()) + (vectorTypeFor(node) != vectorType);
  for (NodeId operand : node.operands)
    if (!graph.nodes[operand].isVector)
      time = std::max(time, timesOf(operand).first);
  if (usesPipe(node) && starts.size() >= target.vector.queueDepth)
    time = std::max(time, starts[starts.size() - target.vector.queueDepth]);
  return time;
}

int64_t PipeModel::startOf(NodeId id) const {
  const Node &node = graph.nodes[id];
  int64_t time = issueTimeOf(node);
  if (!usesPipe(node))
    return time;
  time = std::max(time + dispatchLatency, pipeFree[node.isAccess()]);
  for (NodeId operand : node.operands)
    time = std::max(time, timesOf(operand).first);
  for (NodeId input : {node.mask, node.offsets})
    if (input != noNode)
      time = std::max(time, timesOf(input).first);
  return time;
}

void PipeModel::issue(NodeId id, bool needsCopy) {
  const Node &node = graph.nodes[id];
  int64_t start = startOf(id);
  if (node.hasBody()) {
    // The bodies are timed apart, and little overlaps across their edges.
    issueTime += takenBranch + 2;
    pipeFree[0] = pipeFree[1] = std::max(pipeFree[0], pipeFree[1]);
    for (const Slot &slot : node.slots)
      times[slot.result] = {};
    return;
  }
  if (!usesPipe(node)) {
    int64_t cycles = 1, latency = node.kind == Kind::Load ? loadLatency : 1;
    if (node.kind == Kind::Compute) {
      cycles = scalarCycles(*node.name, node.type,
                            node.operands.empty() ? node.type : graph.nodes[node.operands[0]].type);
      latency = std::max<int64_t>(cycles, isFloatOp(node) ? target.core.floatLatency : 0);
      for (NodeId operand : node.operands)
        start = std::max(start, timesOf(operand).first);
    }
    issueTime = start + cycles;
    times[id] = {start + latency, start + latency};
    return;
  }

  int64_t bits = node.kind == Kind::Compute ? node.cost.datapathBits : node.bits;
  int64_t instructions = node.kind == Kind::Compute ? node.cost.instructions : 1;
  int64_t beats =
      std::max<int64_t>(llvm::divideCeil(length * bits, target.vector.datapathBits), instructions);
  int64_t latency = node.kind == Kind::Compute ? node.cost.latency : 1;
  if (needsCopy) {
    beats += llvm::divideCeil(graph.lanes * node.bits, target.vector.datapathBits);
    ++instructions;
  }
  if (node.isAccess()) {
    beats = accessBeats(node, length, target);
    latency = loadLatency;
  } else if (node.kind == Kind::Reduce) {
    beats += reductionLatency + 2;
    instructions += 3;
  }

  int64_t end = start + beats;
  for (NodeId operand : node.operands)
    if (graph.nodes[operand].isVector)
      end = std::max(end, timesOf(operand).last + 1);
  issueTime = issueTimeOf(node) + instructions;
  vectorType = vectorTypeFor(node);
  // Element offsets become byte offsets first.
  if (node.offsets != noNode)
    pipeFree[0] =
        std::max(pipeFree[0], start) + llvm::divideCeil(length * 32, target.vector.datapathBits);
  if (node.kind == Kind::Reduce)
    issueTime = end;
  pipeFree[node.isAccess()] = end;
  starts.push_back(start);
  times[id] = {start + latency, end - 1 + latency};
  lastResult = std::max(lastResult, times[id].last);
}

void PipeModel::repeat(BlockId block) {
  llvm::SmallPtrSet<Value, 8> pointers;
  for (NodeId id : graph.blocks[block].nodes)
    if (graph.nodes[id].isAccess())
      pointers.insert(graph.nodes[id].value);
  issueTime += takenBranch + std::max<int64_t>(pointers.size(), 1);
  for (const Slot &slot : graph.nodes[graph.blocks[block].owner].slots) {
    times[slot.argument] = timesOf(slot.yields[0]);
    // A value that took over another slot's register has to be moved back.
    NodeId holder = slot.yields[0];
    while (graph.nodes[holder].cost.overwritesOperand && graph.nodes[holder].block == block)
      holder = graph.nodes[holder].operands.back();
    const Node &first = graph.nodes[holder];
    if (first.isVector && first.kind == Kind::Argument && holder != slot.argument) {
      pipeFree[0] += 2 * graph.lanes * first.bits / target.vector.datapathBits;
      ++issueTime;
    }
  }
}

} // namespace sluice
