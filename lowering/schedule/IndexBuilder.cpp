#include "lowering/schedule/IndexBuilder.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace sluice {

Bounds Bounds::of(const System &constraints, Var var) {
  Bounds bounds;
  for (const Linear &form : constraints) {
    int64_t coefficient = form.coefficient(var);
    Linear rest = form.substitute(var, 0);
    if (coefficient > 0)
      bounds.lowers.push_back({-rest + (coefficient - 1), coefficient});
    else if (coefficient < 0)
      bounds.uppers.push_back({rest, -coefficient});
  }
  return bounds;
}

System Bounds::nonEmptiness() const {
  System forms;
  for (const Quotient &lower : lowers)
    for (const Quotient &upper : uppers) {
      // With a divisor of 1 on either side this is exact.
      Linear low = lower.numerator - (upper.divisor == 1 ? lower.divisor - 1 : 0);
      forms.push_back(upper.numerator * lower.divisor - low * upper.divisor);
    }
  return forms;
}

IndexBuilder::IndexBuilder(const Model &model, OpBuilder &builder)
    : model(model), builder(builder), location(model.region->getLoc()) {
  SmallVector<Value> parameters;
  for (const Variable &variable : model.indices.variables) {
    Value value = variable.value;
    if (variable.kind == Variable::Kind::Dimension)
      value = memref::DimOp::create(builder, location, value, variable.dimension);
    else if (variable.kind == Variable::Kind::Formula)
      value = affine::expandAffineExpr(builder, location, variable.formula, {}, parameters);
    else if (!value.getType().isIndex())
      value = arith::IndexCastOp::create(builder, location, builder.getIndexType(), value);
    if (variable.kind != Variable::Kind::Loop)
      define(parameters.size(), value);
    parameters.push_back(value);
  }
}

Value IndexBuilder::constant(int64_t number) {
  return arith::ConstantIndexOp::create(builder, location, number);
}

AffineMap IndexBuilder::mapOf(ArrayRef<Quotient> results, SmallVectorImpl<Value> &operands) const {
  SmallVector<AffineExpr> expressions;
  for (const Quotient &result : results) {
    AffineExpr sum = builder.getAffineConstantExpr(0);
    for (const Linear::Term &term : result.numerator.terms) {
      Value value = values.at(term.var);
      size_t position = llvm::find(operands, value) - operands.begin();
      if (position == operands.size())
        operands.push_back(value);
      sum = sum + builder.getAffineDimExpr(position) * term.coefficient;
    }
    expressions.push_back((sum + result.numerator.constant).floorDiv(result.divisor));
  }
  return AffineMap::get(operands.size(), 0, expressions, builder.getContext());
}

Value IndexBuilder::valueOf(const Quotient &value) {
  SmallVector<Value> operands;
  AffineMap map = mapOf(value, operands);
  if (map.isSingleConstant())
    return constant(map.getSingleConstantResult());
  if (map.isIdentity())
    return operands.front();
  return affine::AffineApplyOp::create(builder, location, map, operands);
}

Value IndexBuilder::maximum(ArrayRef<Quotient> candidates) {
  if (candidates.size() == 1)
    return valueOf(candidates.front());
  SmallVector<Value> operands;
  AffineMap map = mapOf(candidates, operands);
  return affine::AffineMaxOp::create(builder, location, map, operands);
}

Value IndexBuilder::minimum(ArrayRef<Quotient> candidates) {
  if (candidates.size() == 1)
    return valueOf(candidates.front());
  SmallVector<Value> operands;
  AffineMap map = mapOf(candidates, operands);
  return affine::AffineMinOp::create(builder, location, map, operands);
}

Value IndexBuilder::end(const Bounds &bounds) {
  std::vector<Quotient> ends = bounds.uppers;
  for (Quotient &upper : ends)
    upper.numerator += upper.divisor;
  return minimum(ends);
}

Linear IndexBuilder::name(ArrayRef<Quotient> candidates, bool takesLargest, System &facts) {
  if (candidates.size() == 1 && candidates.front().divisor == 1)
    return candidates.front().numerator;
  Var var = newVariable();
  define(var, takesLargest ? maximum(candidates) : minimum(candidates));
  for (const Quotient &candidate : candidates) {
    System both;
    candidate.constrain(both, Linear::of(var));
    if (candidates.size() == 1)
      append(facts, both);
    else
      facts.push_back(both[takesLargest]);
  }
  return Linear::of(var);
}

Linear IndexBuilder::multiply(const Linear &form, const Linear &factor) {
  if (factor.isConstant())
    return form * factor.constant;
  Var var = newVariable();
  Value left = valueOf(form);
  define(var, arith::MulIOp::create(builder, location, left, valueOf(factor)));
  return Linear::of(var);
}

Value IndexBuilder::test(const System &conditions) {
  Value all;
  for (const Linear &form : conditions) {
    Value holds = arith::CmpIOp::create(builder, location, arith::CmpIPredicate::sge,
                                        valueOf(form.withoutConstant()), constant(-form.constant));
    all = all ? arith::AndIOp::create(builder, location, all, holds) : holds;
  }
  return all;
}

void IndexBuilder::enterGuard(const System &conditions) {
  if (!conditions.empty())
    enterGuard(test(conditions));
}

void IndexBuilder::enterGuard(Value condition) {
  auto guard = scf::IfOp::create(builder, location, condition, /*withElseRegion=*/false);
  builder.setInsertionPoint(guard.thenYield());
}

} // namespace sluice
