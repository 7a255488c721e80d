#include "lowering/plan/NestPricer.h"

#include "dialects/ModelOps.h"
#include "lowering/Marks.h"
#include "lowering/registers/Timing.h"
#include "target/Rv32.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace sluice {

NestPricer::NestPricer(const NestEstimate &given, const CompileOptions &options,
                       LaneCostCache &costs)
    : shape(given), options(options), costs(costs) {
  const Model &model = shape.model;
  OpBuilder builder(model.region->getContext());
  scratch = StatementOp::create(builder, model.region->getLoc()).getOperation();
  builder.createBlock(&scratch.get()->getRegion(0));
  IndexBuilder indices(model, builder);
  Scope scope;
  for (int array : model.arraysOf(shape.nest.statements)) {
    if (model.arrays[array].home == Array::Home::InPlace)
      continue;
    Storage storage = standIn(array, llvm::is_contained(shape.variables, array), builder);
    for (int access : model.accessesTo(array, shape.nest.statements))
      scope.storage[access] = storage;
  }
  isBuilt = succeeded(buildNest(indices, shape.nest, scope, &sources));
}

/// A buffer whose short rows are dense and whose long ones are padded as the planner will pad them.
Storage NestPricer::standIn(int number, bool isVariable, OpBuilder &builder) {
  constexpr int64_t longRow = 135, shortRowBytes = 16;
  const Array &array = shape.model.arrays[number];
  unsigned rank = isVariable ? 0 : array.rank();
  SmallVector<int64_t> strides(rank, 1);
  for (unsigned dimension = rank; dimension-- > 1;) {
    const std::optional<Linear> &size = array.sizes[dimension];
    int64_t inner = strides[dimension], bytes = inner * array.elementBytes;
    if (size && size->isConstant() && size->constant * bytes <= shortRowBytes)
      strides[dimension - 1] = inner * std::max<int64_t>(size->constant, 1);
    else
      strides[dimension - 1] = ((bytes / rv32::wordBytes % (1 << 24)) | 1) * longRow *
                               std::max<int64_t>(rv32::wordBytes / array.elementBytes, 1);
  }
  auto type = MemRefType::get(SmallVector<int64_t>(rank, longRow),
                              cast<MemRefType>(array.memref.getType()).getElementType(),
                              StridedLayoutAttr::get(builder.getContext(), 0, strides));
  auto memory = memref::AllocaOp::create(builder, array.memref.getLoc(), type);
  if (isVariable)
    memory->setAttr(mark::variable, builder.getUnitAttr());
  return {memory, std::vector<Quotient>(rank)};
}

void NestPricer::applyMarks(const Nest &nest) {
  for (auto &[loop, source] : sources) {
    auto point = llvm::find_if(nest.loops, [&](const PointLoop &each) {
      return each.axis.at(source.first).form == source.second;
    });
    if (point != nest.loops.end())
      markLoop(loop, *point, nest);
    else
      markLoop(loop, source.second.terms.front().var, nest);
  }
}

void NestPricer::describe(NestEstimate &estimate, NestEstimate::Loop &loop) const {
  const Graph &graph = estimate.graph;
  estimate.instructions += graph.blocks[loop.body].nodes.size();
  for (NodeId id : graph.blocks[loop.body].nodes) {
    const Node &node = graph.nodes[id];

    for (BlockId body : node.bodies) {
      NestEstimate::Loop &inner = loop.inner.emplace_back();
      inner.body = body;
      if (auto source = sources.find(node.origin); source != sources.end()) {
        inner.statement = source->second.first;
        inner.var = source->second.second.terms.front().var;
        inner.step = node.number;
        inner.isVector = node.origin->hasAttr(mark::lanes);
      } else if (node.kind == Node::Kind::Loop) {
        inner.fixedRepeats = assumedInnerTrips;
      }
      describe(estimate, inner);
    }
  }
}

void NestPricer::findCrossings(NestEstimate &estimate) const {
  const Model &model = shape.model;
  const Nest &nest = estimate.nest;
  for (int statement : nest.statements) {
    // How far each source loop moves from one lane to the next.
    Linear direction;
    for (const auto &[loop, role] : nest.innerLoops)
      if (role.lanes)
        direction = Linear::of(loop);
    for (const PointLoop &loop : llvm::reverse(nest.loops)) {
      const Linear &form = loop.axis.at(statement).form;
      if (loop.lanes)
        direction = form;
      else if (form.terms.size() == 2 && !direction.isConstant())
        direction += Linear::of(form.terms[1].var, -form.coefficient(direction.terms[0].var));
    }
    for (int access : model.statements[statement].accesses) {
      CrossingAccess crossing{access};
      for (const std::optional<Quotient> &subscript : model.accesses[access].subscripts) {
        int64_t &step = crossing.steps.emplace_back();
        for (const auto &[loop, pace] : direction.terms)
          step += subscript ? subscript->numerator.coefficient(loop) * pace : 0;
      }
      if (!crossing.steps.empty() &&
          llvm::any_of(llvm::drop_end(crossing.steps), [](int64_t step) { return step != 0; }))
        estimate.crossings.push_back(std::move(crossing));
    }
  }
}

std::shared_ptr<NestEstimate> NestPricer::price(const Nest &nest) {

  if (!isBuilt)
    return nullptr;
  applyMarks(nest);
  std::vector<Operation *> roots = findGraphRoots(scratch.get());
  std::optional<Graph> graph;
  if (roots.size() == 1)
    graph = buildGraph(roots.front(), GraphPurpose::Estimate, options.target, costs);
  if (!graph || !graph->lanes)
    return nullptr;

  auto estimate = std::make_shared<NestEstimate>(shape);
  estimate->nest = nest;
  estimate->graph = std::move(*graph);
  describe(*estimate, estimate->root);
  estimate->laneLimit = mostLanes(estimate->graph, options.target);
  if (estimate->graph.lanes > estimate->laneLimit)
    return nullptr;
  estimate->order = schedule(estimate->graph, options.vectorRegisters, options.target);
  if (!estimate->order.fits)
    return nullptr;

  estimate->root.statement = sources.at(roots.front()).first;
  for (Operation *loop = roots.front()->getParentOp(); loop; loop = loop->getParentOp()) {
    auto source = sources.find(loop);
    auto isOwn = [&](const PointLoop &outer) {
      return outer.axis.at(source->second.first).form != source->second.second;
    };
    if (source != sources.end() &&
        llvm::all_of(ArrayRef(nest.loops).take_front(shape.outerLoops), isOwn))
      estimate->aroundRoot.push_back(source->second.second.terms.front().var);
  }
  for (auto &[loop, source] : sources)
    if (auto role = nest.innerLoops.find(source.second.terms.front().var);
        role != nest.innerLoops.end() &&
        role->second.unroll == extentOf(shape.model, source.first, role->first))
      estimate->unrolled.emplace_back(source.first, role->first);
  findCrossings(*estimate);
  return estimate;
}

} // namespace sluice
