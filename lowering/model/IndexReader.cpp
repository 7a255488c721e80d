#include "lowering/model/IndexReader.h"

#include "dialects/ScalarOps.h"
#include "lowering/FoldAffine.h"
#include "lowering/model/Polyhedra.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;

namespace sluice {
namespace {

std::optional<Quotient> smallConstant(int64_t number) {
  return isSmall(number) ? std::optional(Quotient{number}) : std::nullopt;
}

std::optional<int64_t> constantOf(const Quotient &value) {
  if (!value.numerator.isConstant())
    return std::nullopt;
  return llvm::divideFloorSigned(value.numerator.constant, value.divisor);
}

std::optional<Quotient> combineLinearly(AffineExprKind kind, Quotient left, Quotient right) {
  bool commutes = kind == AffineExprKind::Add || kind == AffineExprKind::Mul;
  if (commutes && (right.divisor > 1 || constantOf(left)))
    std::swap(left, right);
  if (kind == AffineExprKind::Add && right.divisor > 1)
    std::swap(left, right);
  if (kind == AffineExprKind::Add && right.divisor == 1)
    return Quotient{left.numerator + right.numerator * left.divisor, left.divisor};

  std::optional<int64_t> number = constantOf(right);
  if (!number)
    return std::nullopt;
  if (kind == AffineExprKind::Mul && left.divisor == 1)
    return Quotient{left.numerator * *number};
  if (kind == AffineExprKind::FloorDiv && *number > 0)
    return Quotient{left.numerator, left.divisor * *number};
  if (kind == AffineExprKind::CeilDiv && *number > 0)
    return Quotient{left.numerator + (*number - 1) * left.divisor, left.divisor * *number};
  return std::nullopt;
}

AffineExpr toFormula(const Quotient &value, MLIRContext *context) {
  AffineExpr sum = getAffineConstantExpr(value.numerator.constant, context);
  for (const Linear::Term &term : value.numerator.terms)
    sum = sum + getAffineSymbolExpr(term.var, context) * term.coefficient;
  return sum.floorDiv(value.divisor);
}

} // namespace

Var IndexReader::variableOf(const Variable &variable) {
  auto found = llvm::find(variables, variable);
  if (found == variables.end())
    found = variables.insert(found, variable);
  return found - variables.begin();
}

Var IndexReader::addLoopLike(Var loop) {
  variables.push_back(Variable(variables[loop]));
  return variables.size() - 1;
}

Linear IndexReader::sizeOf(Value memref, unsigned dimension) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isDynamicDim(dimension))
    return type.getDimSize(dimension);
  return Linear::of(variableOf({Variable::Kind::Dimension, memref, dimension}));
}

std::optional<Quotient> IndexReader::combine(AffineExprKind kind, std::optional<Quotient> left,
                                             std::optional<Quotient> right) {
  if (!left || !right)
    return std::nullopt;
  auto movesWithLoops = [&](const Quotient &value) {
    return value.numerator.uses([&](Var var) { return isLoop(var); });
  };
  bool isFixed = !movesWithLoops(*left) && !movesWithLoops(*right);
  bool divides = kind != AffineExprKind::Add && kind != AffineExprKind::Mul;
  int64_t divisor = constantOf(*right).value_or(0);
  std::optional<Quotient> result = combineLinearly(kind, *left, *right);
  if (result && isSmall(*result) && (result->divisor == 1 || !isFixed))
    return result;
  // A formula is evaluated before the region, so it must not divide by what may be zero.
  if (!isFixed || (divides && divisor <= 0))
    return std::nullopt;
  MLIRContext *context = region->getContext();
  AffineExpr formula =
      getAffineBinaryOpExpr(kind, toFormula(*left, context), toFormula(*right, context));
  if (auto constant = dyn_cast<AffineConstantExpr>(formula))
    return smallConstant(constant.getValue());
  return Quotient{Linear::of(variableOf({.kind = Variable::Kind::Formula, .formula = formula}))};
}

std::optional<Quotient> IndexReader::read(AffineExpr expression, unsigned dimensions,
                                          ValueRange operands) {
  return foldAffine<std::optional<Quotient>>(
      expression, dimensions, smallConstant, [&](unsigned at) { return read(operands[at]); },
      [&](AffineExprKind kind, auto left, auto right) {
        return combine(kind, std::move(left), std::move(right));
      });
}

std::optional<Quotient> IndexReader::read(Value index) {
  if (auto found = known.find(index); found != known.end())
    return found->second;
  std::optional<Quotient> value = readUncached(index);
  return known[index] = value;
}

std::optional<Quotient> IndexReader::readUncached(Value index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return smallConstant(*constant);
  if (auto apply = index.getDefiningOp<affine::AffineApplyOp>()) {
    AffineMap map = apply.getAffineMap();
    if (std::optional<Quotient> value =
            read(map.getResult(0), map.getNumDims(), apply.getMapOperands()))
      return value;
  }
  if (!region->isAncestor(index.getParentBlock()->getParentOp())) {
    if (auto size = index.getDefiningOp<memref::DimOp>(); size && size.getConstantIndex())
      return Quotient{sizeOf(size.getSource(), *size.getConstantIndex())};
    return Quotient{Linear::of(variableOf({Variable::Kind::Parameter, index}))};
  }

  Operation *op = index.getDefiningOp();
  if (!isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return std::nullopt;
  std::optional<Quotient> left = read(op->getOperand(0)), right = read(op->getOperand(1));
  if (isa<arith::SubIOp>(op))
    right = combine(AffineExprKind::Mul, right, Quotient{-1});
  return combine(isa<arith::MulIOp>(op) ? AffineExprKind::Mul : AffineExprKind::Add, left, right);
}

std::optional<StridedIndex> IndexReader::combineStrided(AffineExprKind kind,
                                                        std::optional<StridedIndex> left,
                                                        std::optional<StridedIndex> right) {
  constexpr size_t mostStrides = 8;
  if (!left || !right || left->size() + right->size() > mostStrides)
    return std::nullopt;
  if (kind == AffineExprKind::Add) {
    for (const auto &[stride, position] : *right)
      (*left)[stride] += position;
    return llvm::all_of(*left, [](auto &entry) { return isSmall(entry.second); }) ? left
                                                                                  : std::nullopt;
  }
  auto isFixed = [&](const StridedIndex &index) {
    return index.size() == 1 && index.begin()->first == 1 &&
           !index.begin()->second.uses([&](Var var) { return isLoop(var); });
  };
  if (isFixed(*left))
    std::swap(left, right);
  if (kind != AffineExprKind::Mul || !isFixed(*right))
    return std::nullopt;
  const Linear &factor = right->begin()->second;
  StridedIndex product;
  for (const auto &[stride, position] : *left) {
    std::optional<Quotient> scaled =
        combine(kind, Quotient{factor.isConstant() ? position : stride}, Quotient{factor});
    if (!scaled || (!factor.isConstant() && scaled->numerator.isConstant()))
      return std::nullopt;
    if (factor.isConstant())
      product[stride] += scaled->numerator;
    else
      product[scaled->numerator] += position;
  }
  return product;
}

std::optional<StridedIndex> IndexReader::readStrided(AffineExpr expression, unsigned dimensions,
                                                     ValueRange operands) {
  if (std::optional<Quotient> plain = read(expression, dimensions, operands);
      plain && plain->divisor == 1)
    return StridedIndex{{1, plain->numerator}};
  if (auto dimension = dyn_cast<AffineDimExpr>(expression))
    return readStrided(operands[dimension.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return readStrided(operands[dimensions + symbol.getPosition()]);
  auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
  if (!binary)
    return std::nullopt;
  std::optional<StridedIndex> left = readStrided(binary.getLHS(), dimensions, operands);
  return combineStrided(binary.getKind(), left, readStrided(binary.getRHS(), dimensions, operands));
}

std::optional<StridedIndex> IndexReader::readStrided(Value index) {
  // Arithmetic in 32 bits may wrap, but not to anything else where the exact result is in bounds.
  if (!index.getType().isIndex() && !index.getType().isInteger(32))
    return std::nullopt;
  if (std::optional<Quotient> plain = read(index); plain && plain->divisor == 1)
    return StridedIndex{{1, plain->numerator}};
  if (auto found = knownStrided.find(index); found != knownStrided.end())
    return found->second;
  std::optional<StridedIndex> value;
  Operation *op = index.getDefiningOp();
  if (auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op)) {
    value = readStrided(apply.getMap().getResult(0), apply.getMap().getNumDims(),
                        apply.getMapOperands());
  } else if (isa_and_present<arith::IndexCastOp>(op)) {
    value = readStrided(op->getOperand(0));
  } else if (auto fused = dyn_cast_if_present<MulAddOp>(op); fused && !fused.getNegateProduct()) {
    auto parts =
        llvm::map_to_vector(op->getOperands(), [&](Value each) { return readStrided(each); });
    value = combineStrided(AffineExprKind::Add,
                           combineStrided(AffineExprKind::Mul, parts[0], parts[1]), parts[2]);
  } else if (isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op)) {
    std::optional<StridedIndex> left = readStrided(op->getOperand(0)),
                                right = readStrided(op->getOperand(1));
    if (isa<arith::SubIOp>(op))
      right = combineStrided(AffineExprKind::Mul, right, StridedIndex{{1, -1}});
    value = combineStrided(isa<arith::MulIOp>(op) ? AffineExprKind::Mul : AffineExprKind::Add, left,
                           right);
  }
  return knownStrided[index] = value;
}

bool IndexReader::areFixedOrCounters(ValueRange operands) const {
  return llvm::all_of(operands, [&](Value operand) {
    return isa<BlockArgument>(operand) || !region->isAncestor(operand.getDefiningOp());
  });
}

std::optional<System> IndexReader::enterLoop(affine::AffineForOp loop) {
  if (!areFixedOrCounters(loop.getControlOperands().drop_back(loop.getInits().size())))
    return std::nullopt;
  auto readAll = [&](AffineMap map, ValueRange operands, std::vector<Quotient> &bounds) {
    return llvm::all_of(map.getResults(), [&](AffineExpr expression) {
      std::optional<Quotient> bound = read(expression, map.getNumDims(), operands);
      if (bound)
        bounds.push_back(*bound);
      return bound.has_value();
    });
  };
  std::vector<Quotient> lowers, uppers;
  if (!readAll(loop.getLowerBoundMap(), loop.getLowerBoundOperands(), lowers) ||
      !readAll(loop.getUpperBoundMap(), loop.getUpperBoundOperands(), uppers))
    return std::nullopt;

  // Counting from the start undoes steps, and makes the inner loop of a blocked nest rectangular.
  int64_t step = loop.getStepAsInt();
  bool hasPlainStart = lowers.size() == 1 && lowers.front().divisor == 1;
  if (step != 1 && (!hasPlainStart || !isSmall(step)))
    return std::nullopt;
  const Linear &start = lowers.front().numerator;
  bool slides = hasPlainStart && !start.isConstant() && llvm::any_of(uppers, [&](auto &upper) {
                  return upper.divisor == 1 && upper.numerator.terms == start.terms;
                });
  Linear counter = Linear::of(variableOf({Variable::Kind::Loop, loop.getInductionVar()}), step);
  if (step != 1 || slides)
    counter += start;
  known[loop.getInductionVar()] = Quotient{counter};

  System bounds;
  for (const Quotient &lower : lowers)
    bounds.push_back(counter * lower.divisor + (lower.divisor - 1) - lower.numerator);
  for (const Quotient &upper : uppers)
    bounds.push_back(upper.numerator - (counter + 1) * upper.divisor);
  return bounds;
}

std::optional<System> IndexReader::readCondition(affine::AffineIfOp branch) {
  if (!areFixedOrCounters(branch.getOperands()))
    return std::nullopt;
  IntegerSet set = branch.getIntegerSet();
  System condition;
  for (auto [expression, isEquality] : llvm::zip(set.getConstraints(), set.getEqFlags())) {
    std::optional<Quotient> value = read(expression, set.getNumDims(), branch.getOperands());
    if (!value)
      return std::nullopt;
    if (isEquality)
      value->constrain(condition, 0);
    else
      condition.push_back(value->numerator);
  }
  return condition;
}

} // namespace sluice
