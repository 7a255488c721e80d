#include "lowering/copy/Copy.h"

#include "dialects/MemoryOps.h"
#include "dialects/ModelOps.h"
#include "lowering/Marks.h"
#include "lowering/copy/Premises.h"
#include "lowering/copy/TransferBoxes.h"
#include "lowering/model/Polyhedra.h"
#include "lowering/schedule/PlanAttribute.h"
#include "lowering/schedule/Separation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice {
namespace {

/// A tile loop's range along its axis, both ends included.
struct TileRange {
  Linear low, high;
  Value count;
  bool mayBeEmpty = false; ///< And yet has one tile, for the statements that are not along it.
};

struct Transfer {
  TransferBox box;
  Storage outer, inner;
  Value tags;
  Location location;
  const Array *array;
};

class StepBuilder {
public:
  StepBuilder(const Model &model, OpBuilder &builder)
      : model(model), dependences(model), builder(builder), indices(model, builder) {}

  LogicalResult build(const Step &step, Scope scope) {
    OpBuilder::InsertionGuard guard(builder);
    std::vector<System> domains;
    for (int statement : step.statements)
      if (System instances = here(scope, statement); !isEmpty(instances))
        domains.push_back(scope.instancesOf(model, statement));
    if (domains.empty())
      return success();
    // Where nothing runs, nothing is transferred.
    System runs = dropImplied(commonConstraints(domains, scope.facts, isOuter()), scope.facts);
    indices.enterGuard(runs);
    append(scope.facts, runs);

    std::vector<TileRange> ranges;
    for (const TileLoop &tile : step.tiles) {
      FailureOr<TileRange> range = rangeAlong(tile, step, scope);
      if (failed(range))
        return failure();
      ranges.push_back(*range);
    }
    return buildTiles(step, 0, ranges, {}, std::move(scope));
  }

private:
  std::function<bool(Var)> isOuter() const {
    return [this](Var var) { return !model.isLoop(var); };
  }

  System here(const Scope &scope, int statement) const {
    System instances = scope.instancesOf(model, statement);
    append(instances, scope.facts);
    return instances;
  }

  FailureOr<TileRange> rangeAlong(const TileLoop &tile, const Step &step, Scope &scope) {
    Var var = indices.newVariable();
    std::vector<System> domains;
    bool hasOthers = false;
    for (int statement : step.statements) {
      const Position &position = tile.axis.at(statement);
      hasOthers |= !position.isAlong();
      if (position.isAlong() && !isEmpty(here(scope, statement)))
        requireZero(domains.emplace_back(scope.instancesOf(model, statement)),
                    position.form - Linear::of(var));
    }
    System common = commonConstraints(domains, scope.facts, isOuter());
    llvm::erase_if(common, [&](const Linear &form) { return !form.coefficient(var); });
    Bounds bounds =
        domains.empty() ? Bounds{{{0}}, {{0}}} : Bounds::of(dropImplied(common, scope.facts), var);
    if (!bounds.areClosed())
      return failure();
    TileRange range{indices.name(bounds.lowers, /*takesLargest=*/true, scope.facts),
                    indices.name(bounds.uppers, /*takesLargest=*/false, scope.facts)};
    range.mayBeEmpty = hasOthers && !implies(scope.facts, range.high - range.low);
    std::vector<Quotient> counts = {{range.high - range.low + tile.size, tile.size}};
    if (range.mayBeEmpty)
      counts.push_back({1});
    range.count = indices.maximum(counts);
    return range;
  }

  void enterTileLoop(const TileLoop &tile, const TileRange &range, Scope &scope) {
    auto loop = scf::ForOp::create(builder, indices.location, indices.constant(0), range.count,
                                   indices.constant(1));
    builder.setInsertionPoint(loop.getBody()->getTerminator());
    Var var = indices.newVariable();
    indices.define(var, loop.getInductionVar());
    Linear origin = range.low + Linear::of(var, tile.size), last = origin + (tile.size - 1);
    scope.facts.push_back(Linear::of(var));
    if (!range.mayBeEmpty)
      scope.facts.push_back(range.high - origin);
    scope.levels.push_back({&tile.axis, tile.size, origin});
    for (const auto &[statement, position] : tile.axis) {
      System &limits = scope.limits[statement];
      if (position.isAlong())
        append(limits, {position.form - origin, last - position.form});
      else
        limits.push_back(position.kind == Position::Kind::First ? -Linear::of(var)
                                                                : last - range.high);
    }
  }

  /// `starts` has an op before each of the step's tile loops that are open.
  LogicalResult buildTiles(const Step &step, unsigned depth, ArrayRef<TileRange> ranges,
                           std::vector<Operation *> starts, Scope scope) {
    std::vector<Transfer> inbound, outbound;
    starts.push_back(indices.constant(0).getDefiningOp());
    for (const Buffer &buffer : step.buffers)
      if (buffer.depth == depth)
        openBuffer(buffer, step, starts[buffer.slides ? depth - 1 : 0], scope, inbound, outbound);
    transferAll(inbound, /*isInbound=*/true);

    if (depth < step.tiles.size()) {
      OpBuilder::InsertionGuard guard(builder);

      enterTileLoop(step.tiles[depth], ranges[depth], scope);
      if (failed(buildTiles(step, depth + 1, ranges, starts, scope)))
        return failure();
    } else {
      for (const Step &child : step.children)
        if (failed(build(child, scope)))
          return failure();
      if (!step.nests.empty())
        addVariables(step, scope);
      for (const Nest &nest : step.nests)
        if (failed(buildNest(indices, nest, scope)))
          return failure();
    }
    transferAll(outbound, /*isInbound=*/false);
    return success();
  }

  void addVariables(const Step &step, Scope &scope) {
    auto function = model.region->getParentOfType<FunctionOpInterface>();
    OpBuilder atEntry = OpBuilder::atBlockBegin(&function.front());
    for (int number : model.arraysOf(step.statements)) {
      const Array &array = model.arrays[number];
      if (array.home != Array::Home::Temporary || scope.storage.contains(array.accesses.front()))
        continue;
      Type element = cast<MemRefType>(array.memref.getType()).getElementType();
      auto variable =
          memref::AllocaOp::create(atEntry, array.memref.getLoc(), MemRefType::get({}, element));
      variable->setAttr(mark::variable, builder.getUnitAttr());
      for (int access : array.accesses)
        scope.storage[access] = {variable, {}};
    }
  }

  std::optional<Storage> storageAround(const Buffer &buffer, const Scope &scope) const {
    if (auto found = scope.storage.find(buffer.accesses.front()); found != scope.storage.end())
      return found->second;
    const Array &array = model.arrays[buffer.array];
    if (array.home == Array::Home::Temporary)
      return std::nullopt;
    return Storage{array.memref, std::vector<Quotient>(array.rank())};
  }

  Storage allocate(OpBuilder &before, const Buffer &buffer, const Box &box) {
    const Array &array = model.arrays[buffer.array];
    Type element = cast<MemRefType>(array.memref.getType()).getElementType();
    Storage storage;
    SmallVector<int64_t> shape;
    for (const Extent &extent : box) {
      shape.push_back(extent.size);
      storage.origin.push_back(extent.origin);
    }
    if (buffer.isInDram) {
      storage.memref =
          memref::AllocOp::create(before, array.memref.getLoc(), MemRefType::get(shape, element));
      return storage;
    }
    MemRefLayoutAttrInterface layout;
    if (llvm::any_of(buffer.padding, [](int64_t elements) { return elements != 0; }))
      layout = StridedLayoutAttr::get(before.getContext(), 0,
                                      ArrayRef(stridesOf(box, buffer.padding)).drop_front());
    auto made = BufferOp::create(
        before, array.memref.getLoc(),
        MemRefType::get(shape, element, layout,
                        memorySpaceAttr(before.getContext(), MemorySpace::Scratchpad)),
        before.getStringAttr(array.label), IntegerAttr());

    storage.memref = made;
    return storage;
  }

  /// What keeps the transfers of `buffer` clear of the step's other buffers for its array.
  System reachWithin(const Step &step, const Buffer &buffer, const Scope &scope) const {
    std::vector<int> all = model.accessesTo(buffer.array, step.statements);
    if (all.size() == buffer.accesses.size() || model.writesAmong(all).empty())
      return {};
    Var depth =
        fixedDepthOf(model, step.statements, ArrayRef(scope.levels).drop_back(buffer.depth));
    System reach = reachOf(model, buffer.accesses, depth);
    for (Linear &form : reach)
      form = form.map([&](Var var) {
        Var level = var - firstGenerated;
        return level >= 0 && level < depth ? scope.levels[level].origin : Linear::of(var);
      });
    return reach;
  }

  /// Moves what the next tile shares with this one to where that tile expects it.
  static Transfer handOver(Transfer transfer, const Box &box, ArrayRef<int64_t> slide) {
    transfer.outer = transfer.inner = {transfer.inner.memref};
    for (auto [extent, step] : llvm::zip(box, slide)) {
      transfer.box.push_back(
          {{{std::max<int64_t>(step, 0)}}, {{extent.size - 1 + std::min<int64_t>(step, 0)}}});
      transfer.inner.origin.emplace_back();
      transfer.outer.origin.push_back({step});
    }
    return transfer;
  }

  void openBuffer(const Buffer &buffer, const Step &step, Operation *start, Scope &scope,
                  std::vector<Transfer> &inbound, std::vector<Transfer> &outbound) {
    std::optional<Storage> outer = storageAround(buffer, scope);
    // Only transfers reach from one tile to the next; other storage is free again after its tile.
    OpBuilder before = outer || buffer.slides ? OpBuilder(start) : builder;
    Box box = footprint(model, buffer.accesses, scope.levels);
    Storage inner = allocate(before, buffer, box);
    for (int access : buffer.accesses)
      scope.storage[access] = inner;
    if (!outer && !buffer.slides)
      return;

    Location at = model.accesses[buffer.accesses.front()].op->getLoc();
    Transfer transfer{{}, outer.value_or(inner),      inner, createTag(before, at),
                      at, &model.arrays[buffer.array]};
    auto slide = buffer.slides ? slideOf(box, scope.levels.back()) : std::nullopt;
    if (!outer) {
      outbound.insert(outbound.begin(), handOver(transfer, box, slide.value()));
      return;
    }
    Operation *made = inner.memref.getDefiningOp();
    made->setAttr(mark::slots, before.getI64IntegerAttr(buffer.slots));
    if (slide && buffer.slots > 1)
      made->setAttr(mark::slide, before.getDenseI64ArrayAttr(*slide));
    System reach = reachWithin(step, buffer, scope);
    // The home of a temporary holds only the part of it that is used.
    if (transfer.array->home == Array::Home::Temporary)
      for (auto [dimension, origin, size] :
           llvm::enumerate(outer->origin, cast<MemRefType>(outer->memref.getType()).getShape()))
        append(reach, insideOf({origin, size}, dimension));
    auto [in, out] = findTransferBoxes(dependences, buffer, box, reach, scope);
    if (in)
      inbound.emplace_back(transfer).box = *in;
    if (out)
      outbound.emplace_back(transfer).box = *out;
  }

  /// One end of a transfer.
  struct End {
    Value memref;
    SmallVector<Value> indices, strides;
  };

  End endOf(const Storage &storage, const Array &array, ArrayRef<Linear> corner) {
    auto type = cast<MemRefType>(storage.memref.getType());
    bool isSplit = type.getRank() != array.rank();
    End side{storage.memref};
    std::vector<Linear> forms(type.getRank());
    for (auto [dimension, low, origin] : llvm::enumerate(corner, storage.origin)) {
      System unused;
      auto [source, scale] =
          isSplit ? array.sources[dimension] : Array::Source{static_cast<unsigned>(dimension), 1};
      forms[source] +=
          indices.multiply(low - indices.name(origin, /*takesLargest=*/true, unused), scale);
      if (isSplit)
        side.strides.push_back(indices.valueOf(scale * type.getStridesAndOffset().first[source]));
    }
    for (const Linear &form : forms)
      side.indices.push_back(indices.valueOf(form));
    return side;
  }

  void transferAll(ArrayRef<Transfer> transfers, bool isInbound) {
    for (const Transfer &transfer : transfers) {
      std::vector<Linear> corner;
      SmallVector<Value> sizes;
      for (const Bounds &bounds : transfer.box) {
        System unused;
        corner.push_back(indices.name(bounds.lowers, /*takesLargest=*/true, unused));
        Linear size =
            indices.name(bounds.uppers, /*takesLargest=*/false, unused) - corner.back() + 1;
        sizes.push_back(size.isConstant() ? indices.constant(std::max<int64_t>(size.constant, 0))
                                          : indices.maximum({{size}, {0}}));
      }
      End from = endOf(transfer.outer, *transfer.array, corner);
      End to = endOf(transfer.inner, *transfer.array, corner);
      if (!isInbound)
        std::swap(from, to);
      TransferOp::create(builder, transfer.location, from.memref, from.indices, from.strides,
                         to.memref, to.indices, to.strides, sizes, transfer.tags,
                         indices.constant(0));
    }
    for (const Transfer &transfer : transfers)
      WaitOp::create(builder, transfer.location, transfer.tags, indices.constant(0));
  }

  const Model &model;
  Dependences dependences;
  OpBuilder &builder;
  IndexBuilder indices;
};

LogicalResult buildVersions(const RegionPlan &plan, OpBuilder &builder) {
  for (const Version &version : llvm::reverse(llvm::drop_begin(plan))) {
    Value holds = testPremise(version, builder);
    auto branch = scf::IfOp::create(builder, holds.getLoc(), holds, /*withElseRegion=*/true);
    builder.setInsertionPoint(branch.thenYield());
    if (failed(StepBuilder(version.model, builder).build(version.step, {version.premise.facts()})))
      return failure();
    builder.setInsertionPoint(branch.elseYield());
  }
  return StepBuilder(plan.front().model, builder).build(plan.front().step, {});
}

LogicalResult generate(RegionOp region) {
  Model model(region);
  if (!model.statements.empty()) {
    if (!region.getPlan())
      return region.emitError("this region has no plan; run the plan stage first");
    FailureOr<RegionPlan> plan = readPlan(model, *region.getPlan());
    if (failed(plan))
      return failure();
    OpBuilder builder(region);
    if (failed(buildVersions(*plan, builder)))
      return region.emitError("the plan puts loops with unrelated bounds on one axis");
  }
  region.erase();
  return success();
}

} // namespace

LogicalResult generateCopies(ModuleOp module, const CompileOptions & /*options*/) {
  std::vector<RegionOp> regions;
  module.walk([&](RegionOp region) { regions.push_back(region); });
  for (RegionOp region : regions)
    if (failed(generate(region)))
      return failure();
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() && isOpTriviallyDead(op))
      op->erase();
  });
  return success();
}

} // namespace sluice
