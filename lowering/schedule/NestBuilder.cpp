#include "lowering/schedule/NestBuilder.h"

#include "lowering/Marks.h"
#include "lowering/model/Dependences.h"
#include "lowering/model/Polyhedra.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace sluice {
namespace {

/// A statement, with the source loops that generated ones have replaced so far.
struct Instance {
  int statement = 0;
  System domain;
  std::map<Var, Linear> bound;

  Linear rewrite(const Linear &form) const {
    return form.map([&](Var var) { return bound.contains(var) ? bound.at(var) : Linear::of(var); });
  }
  void bind(Var loop, const Linear &value) {
    for (Linear &form : domain)
      form = form.substitute(loop, value);
    for (auto &[other, form] : bound)
      form = form.substitute(loop, value);
    bound[loop] = value;
  }
};

struct Place {
  std::vector<Instance> instances;
  System facts;
  std::optional<Var> vectorLoop;
};

/// Every trip count of a loop whose bounds move with one variable, as those in a tile do.
std::vector<int64_t> possibleTrips(const Bounds &bounds, const System &facts) {
  auto isPlain = [](const Quotient &bound) { return bound.divisor == 1; };
  if (!llvm::all_of(bounds.lowers, isPlain) || !llvm::all_of(bounds.uppers, isPlain))
    return {};
  System spans = bounds.nonEmptiness();
  std::optional<Var> mover;
  for (const Linear &span : spans)
    for (const Linear::Term &term : span.terms)
      if (std::exchange(mover, term.var).value_or(term.var) != term.var)
        return {};
  Range values = mover ? rangeOf(facts, Linear::of(*mover)) : Range{0, 0};
  if (!values.isBounded() || values.isEmpty())
    return {};
  auto tripsAt = [&](int64_t value) {
    int64_t trips = Range::infinity;
    for (const Linear &span : spans)
      trips = std::min(
          trips,
          span.map([&](Var) { return std::clamp(value, values.low, values.high); }).constant + 1);
    return trips;
  };
  // The count is concave, so three equal values pin all that lie between them.
  int64_t middle = tripsAt(values.low + 1);
  if (values.size() > 3 &&
      (tripsAt(values.low + 2) != middle || tripsAt(values.high - 1) != middle))
    return {};
  std::vector<int64_t> trips = {tripsAt(values.low), middle, tripsAt(values.high)};
  llvm::erase_if(trips, [](int64_t count) { return count <= 0; });
  llvm::sort(trips, std::greater());
  trips.erase(llvm::unique(trips), trips.end());
  return trips;
}

/// `expression` of the operands of `op`, in arith ops. A power of two needs no divider.
Value spellOut(OpBuilder &builder, AffineExpr expression, unsigned dimensions, Operation *op) {
  Location at = op->getLoc();
  auto expand = [&](AffineExpr part, ValueRange operands, unsigned count) {
    return affine::expandAffineExpr(builder, at, part, operands.take_front(count),
                                    operands.drop_front(count));
  };
  auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
  if (!binary)
    return expand(expression, op->getOperands(), dimensions);
  Value left = spellOut(builder, binary.getLHS(), dimensions, op);
  auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
  if (divisor && divisor.getValue() > 0 && llvm::isPowerOf2_64(divisor.getValue())) {
    auto constant = [&](int64_t number) {
      return arith::ConstantIndexOp::create(builder, at, number);
    };
    if (binary.getKind() == AffineExprKind::Mod)
      return arith::AndIOp::create(builder, at, left, constant(divisor.getValue() - 1));
    if (binary.getKind() == AffineExprKind::FloorDiv)
      return arith::ShRSIOp::create(builder, at, left, constant(llvm::Log2_64(divisor.getValue())));
  }
  Value right = spellOut(builder, binary.getRHS(), dimensions, op);
  return expand(getAffineBinaryOpExpr(binary.getKind(), builder.getAffineDimExpr(0),
                                      builder.getAffineSymbolExpr(0)),
                {left, right}, 1);
}

InnerLoop roleOf(Var loop, const Nest &nest) {
  return nest.innerLoops.contains(loop) ? nest.innerLoops.at(loop) : InnerLoop();
}

void setMark(Operation *loop, StringRef name, bool isSet, std::optional<int64_t> number = {}) {
  Builder builder(loop);
  if (!isSet)
    loop->removeDiscardableAttr(name);
  else
    loop->setDiscardableAttr(name, number ? builder.getI64IntegerAttr(*number)
                                          : Attribute(builder.getUnitAttr()));
}

class NestBuilder {
public:
  NestBuilder(IndexBuilder &indices, const Scope &scope, LoopSources *sources)
      : indices(indices), model(indices.model), builder(indices.builder), scope(scope),
        sources(sources) {}

  LogicalResult build(const Nest &nest, Place place) {
    OpBuilder::InsertionGuard guard(builder);
    llvm::erase_if(place.instances, [&](const Instance &instance) {
      System here = instance.domain;
      append(here, place.facts);
      return !llvm::binary_search(nest.statements, instance.statement) || isEmpty(here);
    });
    if (place.instances.empty())
      return success();
    OpBuilder beforeLoops = builder;
    beforeLoops.setInsertionPoint(indices.constant(0).getDefiningOp());
    for (const PointLoop &loop : nest.loops) {
      bool hasRole = loop.lanes || loop.jam > 1;
      FailureOr<scf::ForOp> made = enterLoop(loop.axis, place, hasRole);
      if (failed(made))
        return failure();
      if (*made)
        markLoop(*made, loop, nest);
      if (loop.lanes)
        place.vectorLoop = lastVariable;
    }
    bool reduces =
        llvm::any_of(nest.innerLoops, [](auto &entry) { return entry.second.lanes != 0; });
    if ((place.vectorLoop || reduces) && !nest.isOrdered)
      separateReads(nest, place, beforeLoops);
    for (const Nest &child : nest.children)
      if (failed(build(child, place)))
        return failure();
    return nest.children.empty() ? buildSourceOrder(nest, place) : success();
  }

private:
  /// Gives reads that never meet a write of the same iteration a view of their own, so that the
  /// vectorizer can share them, and keep what is written in registers.
  void separateReads(const Nest &nest, const Place &place, OpBuilder &beforeLoops) {
    auto instanceOf = [&](const Access &access) {
      return llvm::find_if(place.instances,
                           [&](auto &each) { return each.statement == access.statement; });
    };
    auto areApart = [&](const Access &read, const Access &write) {
      auto reader = instanceOf(read), writer = instanceOf(write);
      if (reader == place.instances.end() || writer == place.instances.end())
        return true;
      return llvm::any_of(llvm::zip(read.subscripts, write.subscripts), [&](auto pair) {
        const auto &[mine, theirs] = pair;
        if (!mine || !theirs || mine == theirs || mine->divisor != 1 || theirs->divisor != 1)
          return false;
        Range gap = differenceOf(model, reader->domain, reader->rewrite(mine->numerator),
                                 writer->domain, writer->rewrite(theirs->numerator));
        return gap.low > 0 || gap.high < 0;
      });
    };
    for (int array : model.arraysOf(nest.statements)) {
      std::vector<int> reads = model.accessesTo(array, nest.statements);
      std::vector<int> writes = model.writesAmong(reads);
      Value view;
      for (int read : reads) {
        if (writes.empty() || !scope.storage.contains(read) ||
            !scope.storage.contains(writes.front()) ||
            scope.storage.at(read).memref != scope.storage.at(writes.front()).memref ||
            !llvm::all_of(writes, [&](int write) {
              return areApart(model.accesses[read], model.accesses[write]);
            }))
          continue;
        Value memref = scope.storage.at(read).memref;
        if (!view) {
          view = memref::CastOp::create(beforeLoops, memref.getLoc(), memref.getType(), memref);
          view.getDefiningOp()->setAttr(mark::apart, builder.getUnitAttr());
        }
        views[read] = view;
      }
    }
  }

  std::optional<Var> nextSourceLoop(const Instance &instance) const {
    for (Var loop : model.statements[instance.statement].loops)
      if (!instance.bound.contains(loop))
        return loop;
    return std::nullopt;
  }

  LogicalResult buildSourceOrder(const Nest &nest, const Place &place) {
    for (auto first = place.instances.begin(); first != place.instances.end();) {
      OpBuilder::InsertionGuard guard(builder);
      std::optional<Var> loop = nextSourceLoop(*first);
      if (!loop) {
        buildStatement(*first++, place.facts);
        continue;
      }
      // A statement whose copy of this loop is already a generated one cannot sit in the middle
      // of it: an axis gives one position to all the statements of a source loop.
      Place inner{{}, place.facts, place.vectorLoop};
      Axis axis;
      for (; first != place.instances.end() && nextSourceLoop(*first) == loop; ++first) {
        inner.instances.push_back(*first);
        axis[first->statement].form = Linear::of(*loop);
      }
      FailureOr<scf::ForOp> made = enterLoop(axis, inner, roleOf(*loop, nest).lanes);
      if (failed(made))
        return failure();
      if (*made)
        markLoop(*made, *loop, nest);
      if (failed(buildSourceOrder(nest, inner)))
        return failure();
    }
    return success();
  }

  /// Makes `var` stand for `form`, in place of the innermost source loop in it.
  void bind(Instance &instance, const Linear &form, Var var) const {
    Linear difference = instance.rewrite(form) - Linear::of(var);
    for (Var loop : llvm::reverse(model.statements[instance.statement].loops))
      if (difference.coefficient(loop) == 1)
        return instance.bind(loop, Linear::of(loop) - difference);
    requireZero(instance.domain, difference);
  }

  /// Opens a loop that runs at least once each time it is reached. One that would run exactly
  /// once is left out, with a null result, unless it `isNeeded`.
  FailureOr<scf::ForOp> enterLoop(const Axis &axis, Place &place, bool isNeeded) {
    Var var = lastVariable = indices.newVariable();
    std::vector<System> domains;
    for (Instance &instance : place.instances) {
      bind(instance, axis.at(instance.statement).form, var);
      domains.push_back(instance.domain);
    }
    // All lanes share the loop, so what depends on the lane is left to the statement's guard.
    System common = commonConstraints(domains, place.facts, [&](Var other) {
      return !model.isLoop(other) && other != place.vectorLoop;
    });
    System outer = project(common, [&](Var other) { return other != var; });
    outer = dropImplied(outer, place.facts);
    indices.enterGuard(outer);
    append(place.facts, outer);

    llvm::erase_if(common, [&](const Linear &form) { return !form.coefficient(var); });
    System shared = project(place.facts, [&](Var other) { return other != place.vectorLoop; });
    common = dropImplied(common, shared);
    Bounds bounds = Bounds::of(common, var);
    if (!bounds.areClosed())
      return failure();
    std::vector<int64_t> trips = possibleTrips(bounds, place.facts);
    append(place.facts, common);
    if (!isNeeded && bounds.lowers == bounds.uppers && bounds.lowers.size() == 1) {
      indices.define(var, indices.first(bounds));
      return scf::ForOp();
    }

    Value first = indices.first(bounds), end = indices.end(bounds);
    auto divides = [](const Quotient &bound) { return bound.divisor > 1; };
    if (llvm::any_of(bounds.lowers, divides) && llvm::any_of(bounds.uppers, divides))
      indices.enterGuard(
          arith::CmpIOp::create(builder, indices.location, arith::CmpIPredicate::slt, first, end));
    auto loop = scf::ForOp::create(builder, indices.location, first, end, indices.constant(1));
    loop->setAttr(mark::mostTrips, builder.getI64IntegerAttr(mostTrips(bounds, place.facts, var)));
    if (!trips.empty())
      loop->setAttr(mark::trips, builder.getDenseI64ArrayAttr(trips));
    if (sources)
      (*sources)[loop] = {place.instances.front().statement,
                          axis.at(place.instances.front().statement).form};
    indices.define(var, loop.getInductionVar());
    builder.setInsertionPoint(loop.getBody()->getTerminator());
    return loop;
  }

  static int64_t mostTrips(const Bounds &bounds, const System &facts, Var var) {
    int64_t most = Range::infinity;
    for (const Quotient &lower : bounds.lowers)
      if (lower.divisor == 1)
        most = std::min(most, rangeOf(facts, Linear::of(var) - lower.numerator).high);
    return most == Range::infinity || most < 0 ? 0 : most + 1;
  }

  void buildStatement(const Instance &instance, const System &facts) {
    const Statement &statement = model.statements[instance.statement];
    indices.enterGuard(dropImplied(instance.domain, facts));
    IRMapping copies;
    for (const auto &[counter, form] : statement.counters)
      copies.map(counter, indices.valueOf(instance.rewrite(form)));
    SmallVector<Operation *> body;
    for (Operation &op : statement.op->getRegion(0).front())
      body.push_back(builder.clone(op, copies));
    for (int access : statement.accesses)
      redirect(copies.lookup(model.accesses[access].op), access, instance);
    for (Operation *op : llvm::reverse(body))
      op->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *inner) { tidy(inner); });
  }

  void redirect(Operation *op, int number, const Instance &instance) {
    auto found = scope.storage.find(number);
    if (found == scope.storage.end())
      return;
    const Storage &storage = found->second;
    const Access &access = model.accesses[number];
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(op);
    SmallVector<Value> subscripts;
    for (auto [origin, subscript, source] :
         llvm::zip(storage.origin, access.subscripts, model.arrays[access.array].sources)) {
      Value old = accessIndices(op)[source.dimension].get();
      if (subscript && subscript->divisor == 1 && origin.divisor == 1)
        subscripts.push_back(
            indices.valueOf(instance.rewrite(subscript->numerator) - origin.numerator));
      else
        subscripts.push_back(
            builder.createOrFold<arith::SubIOp>(op->getLoc(), old, indices.valueOf(origin)));
    }
    accessIndices(op).assign(subscripts);
    op->replaceUsesOfWith(model.arrays[access.array].memref,
                          views.lookup_or(number, storage.memref));
  }

  /// Drops dead index arithmetic, and spells out what is not linear so that lanes can compute it.
  void tidy(Operation *op) {
    if (isOpTriviallyDead(op))
      return op->erase();
    if (!isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(op))
      return;
    AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
    bool isLinear = map.getNumResults() == 1 && map.getResult(0).isPureAffine();
    map.walkExprs([&](AffineExpr part) {
      isLinear &= !isa<AffineBinaryOpExpr>(part) || part.getKind() == AffineExprKind::Add ||
                  part.getKind() == AffineExprKind::Mul;
    });
    if (isLinear && isa<affine::AffineApplyOp>(op))
      return;
    OpBuilder before(op);
    Location at = op->getLoc();
    Value value;
    for (AffineExpr result : map.getResults()) {
      Value next = spellOut(before, result, map.getNumDims(), op);
      value = !value ? next
              : isa<affine::AffineMinOp>(op)
                  ? Value(arith::MinSIOp::create(before, at, value, next))
                  : arith::MaxSIOp::create(before, at, value, next);
    }
    op->getResult(0).replaceAllUsesWith(value);
    op->erase();
  }

  IndexBuilder &indices;
  const Model &model;
  OpBuilder &builder;
  const Scope &scope;
  LoopSources *sources;
  DenseMap<int, Value> views; ///< By access.
  Var lastVariable = 0;
};

} // namespace

void markLoop(Operation *loop, const PointLoop &role, const Nest &nest) {
  setMark(loop, mark::lanes, role.lanes, role.lanes);
  setMark(loop, mark::ordered, nest.isOrdered && role.lanes);
  setMark(loop, mark::jam, role.jam > 1, role.jam);
  setMark(loop, mark::hoists, nest.hoists && (role.lanes || role.jam > 1));
}

void markLoop(Operation *loop, Var source, const Nest &nest) {
  InnerLoop role = roleOf(source, nest);
  setMark(loop, mark::unroll, role.unroll > 1, role.unroll);
  setMark(loop, mark::lanes, role.lanes, role.lanes);
  setMark(loop, mark::reduces, role.lanes || role.holdsLanes);
  setMark(loop, mark::hoists, nest.hoists && (role.lanes || role.holdsLanes));
}

System Scope::instancesOf(const Model &model, int statement) const {
  System instances = model.statements[statement].domain;
  if (auto found = limits.find(statement); found != limits.end())
    append(instances, found->second);
  return instances;
}

LogicalResult buildNest(IndexBuilder &indices, const Nest &nest, const Scope &scope,
                        LoopSources *sources) {
  Place place{.facts = scope.facts};
  for (int statement : nest.statements)
    place.instances.push_back({statement, scope.instancesOf(indices.model, statement)});
  return NestBuilder(indices, scope, sources).build(nest, place);
}

} // namespace sluice
