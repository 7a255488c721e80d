#include "lowering/model/LocalReader.h"

#include "lowering/FoldAffine.h"
#include "lowering/model/Polyhedra.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace sluice {
namespace {

using Reading = std::optional<Neighbourhood>;

class LocalReader {
public:
  LocalReader(Model &model, const Statement &statement) : model(model), statement(statement) {
    for (const auto &[counter, form] : statement.counters)
      known[counter] = Neighbourhood{form};
  }

  Reading read(Value value) {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Reading reading = readUncached(value);
    if (reading &&
        !(isSmall(reading->centre) && isSmall(reading->slack.low) && isSmall(reading->slack.high)))
      reading.reset();
    return known[value] = reading;
  }

  Obstacles obstacles;

private:
  Reading readUncached(Value value) {
    if (!value.getType().isIndex())
      return std::nullopt;
    Operation *op = value.getDefiningOp();
    if (std::optional<Quotient> fixed = model.indices.read(value);
        fixed && fixed->divisor == 1 &&
        !fixed->numerator.uses([&](Var var) { return model.isLoop(var); }))
      return Neighbourhood{fixed->numerator};
    if (isa_and_present<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(op)) {
      AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
      Reading result = read(map.getResult(0), map.getNumDims(), op->getOperands());
      for (AffineExpr other : map.getResults().drop_front())
        result = choose(result, read(other, map.getNumDims(), op->getOperands()),
                        isa<affine::AffineMaxOp>(op));
      return result;
    }
    if (!isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::MinSIOp,
                         arith::MaxSIOp>(op))
      return std::nullopt;
    Reading left = read(op->getOperand(0)), right = read(op->getOperand(1));
    if (isa<arith::MinSIOp, arith::MaxSIOp>(op))
      return choose(left, right, isa<arith::MaxSIOp>(op));
    return isa<arith::MulIOp>(op) ? multiply(left, right)
                                  : add(left, right, isa<arith::AddIOp>(op) ? 1 : -1);
  }

  Reading read(AffineExpr expression, unsigned dimensions, ValueRange operands) {
    return foldAffine<Reading>(
        expression, dimensions,
        [](int64_t number) { return isSmall(number) ? Reading({number}) : std::nullopt; },
        [&](unsigned at) { return read(operands[at]); },
        [&](AffineExprKind kind, const auto &left, const auto &right) {
          return combine(kind, left, right);
        });
  }

  Reading combine(AffineExprKind kind, const Reading &left, const Reading &right) {
    if (kind == AffineExprKind::Add)
      return add(left, right, 1);
    if (kind == AffineExprKind::Mul)
      return multiply(left, right);
    if (!left || !right || !left->isExact() || !right->isExact() || !right->centre.isConstant() ||
        right->centre.constant <= 0 || !isSmall(left->centre))
      return std::nullopt;
    return divide(kind, left->centre, right->centre.constant);
  }

  static Reading add(const Reading &left, const Reading &right, int64_t sign) {
    if (!left || !right)
      return std::nullopt;
    return Neighbourhood{left->centre + right->centre * sign, left->slack.plus(right->slack, sign)};
  }

  static Reading multiply(Reading left, Reading right) {
    if (left && left->isExact() && left->centre.isConstant())
      std::swap(left, right);
    if (!left || !right || !right->isExact() || !right->centre.isConstant() ||
        !isSmall(left->centre) || !isSmall(right->centre))
      return std::nullopt;
    int64_t factor = right->centre.constant;
    return Neighbourhood{left->centre * factor, Range{0, 0}.plus(left->slack, factor)};
  }

  /// Linear if the quotient steps only with the terms that the divisor divides.
  Reading divide(AffineExprKind kind, Linear numerator, int64_t divisor) {
    if (kind == AffineExprKind::CeilDiv)
      numerator += divisor - 1;
    Linear quotient;
    for (const auto &[var, coefficient] : numerator.terms)
      if (coefficient % divisor == 0)
        quotient += Linear::of(var, coefficient / divisor);
    Linear rest = numerator - quotient * divisor;
    Range range = rangeOf(statement.domain, rest);
    int64_t period = llvm::divideFloorSigned(range.low, divisor);
    if (range.isBounded() && period == llvm::divideFloorSigned(range.high, divisor))
      return Neighbourhood{kind == AffineExprKind::Mod ? rest - period * divisor
                                                       : quotient + period};
    obstacles.divisions.push_back({rest, divisor});
    return std::nullopt;
  }

  /// The larger or the smaller of two, as near to either as it stays.
  Reading choose(const Reading &left, const Reading &right, bool takesLarger) {
    if (!left || !right)
      return std::nullopt;
    auto around = [&](const Neighbourhood &own, const Neighbourhood &other) {
      Range theirs = rangeOf(statement.domain, other.centre - own.centre).plus(other.slack, 1);
      auto pick = [&](int64_t a, int64_t b) {
        return takesLarger ? std::max(a, b) : std::min(a, b);
      };
      return Neighbourhood{own.centre,
                           {pick(own.slack.low, theirs.low), pick(own.slack.high, theirs.high)}};
    };
    Neighbourhood best = around(*left, *right), second = around(*right, *left);
    if (!best.slack.isBounded() ||
        (second.slack.isBounded() && second.slack.size() < best.slack.size()))
      best = second;
    if (best.slack.size() == 1)
      return Neighbourhood{best.centre + best.slack.low};
    obstacles.choices.push_back(left->centre - right->centre);
    return best.slack.isBounded() ? Reading(best) : std::nullopt;
  }

  Model &model;
  const Statement &statement;
  DenseMap<Value, Reading> known;
};

} // namespace

Obstacles settleSubscripts(Model &model, int number) {
  const Statement &statement = model.statements[number];
  LocalReader reader(model, statement);
  for (int each : statement.accesses) {
    Access &access = model.accesses[each];
    access.neighbourhoods.assign(access.subscripts.size(), std::nullopt);
    for (auto [subscript, neighbourhood, source] :
         llvm::zip(access.subscripts, access.neighbourhoods, model.arrays[access.array].sources)) {
      if (access.isBlurred || (subscript && subscript->divisor == 1))
        continue;
      Reading reading = reader.read(accessIndices(access.op)[source.dimension].get());
      if (reading && reading->isExact())
        subscript = Quotient{reading->centre};
      else if (!subscript)
        neighbourhood = reading;
    }
    access.spans.clear();
    for (auto [dimension, subscript] : llvm::enumerate(access.subscripts))
      if (subscript && subscript->numerator.uses([&](Var var) { return !model.isLoop(var); }))
        if (Range span = rangeOf(statement.domain, subscript->numerator); span.isBounded())
          access.spans[dimension] = span;
  }
  return std::move(reader.obstacles);
}

} // namespace sluice
