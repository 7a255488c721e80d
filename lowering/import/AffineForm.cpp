#include "lowering/import/AffineForm.h"

#include "lowering/import/LinearSum.h"

using namespace mlir;

namespace sluice::importing {
namespace {

constexpr int64_t loosestLimit = int64_t{1} << 28, tightestLimit = int64_t{1} << 20;
constexpr unsigned deepestInvariant = 32;
constexpr Interval nonNegative{.low = 0};

bool isIntegerCast(Operation *op) {
  return isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp, arith::ExtUIOp,
                         arith::TruncIOp>(op);
}

unsigned positionIn(Values &values, Value value) {
  if (!llvm::is_contained(values, value))
    values.push_back(value);
  return llvm::find(values, value) - values.begin();
}

/// Whether an affine map may hold the expression: products and divisors need a side without dims.
bool isWellFormed(AffineExpr expr) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return true;
  AffineExpr left = binary.getLHS(), right = binary.getRHS();
  if (!isWellFormed(left) || !isWellFormed(right))
    return false;
  if (expr.getKind() == AffineExprKind::Add)
    return true;
  if (expr.getKind() == AffineExprKind::Mul)
    return left.isSymbolicOrConstant() || right.isSymbolicOrConstant();
  auto divisor = dyn_cast<AffineConstantExpr>(right);
  return divisor ? divisor.getValue() > 0 : right.isSymbolicOrConstant();
}

} // namespace

AffineExpr AffineForm::read(Value value) {
  if (!value.getType().isSignlessIntOrIndex() || value.getType().isInteger(1) || --stepsLeft < 0)
    return {};
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return simplified(getAffineConstantExpr(*constant, value.getContext()));
  if (affine::isAffineForInductionVar(value))
    return getAffineDimExpr(positionIn(dims, value), value.getContext());

  Operation *op = value.getDefiningOp();
  bool invariant = isInvariant(value);
  bool opens =
      isIntegerCast(op) ||
      isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp, affine::AffineApplyOp>(op);
  if (op && (!invariant || (opensSymbols && opens))) {
    size_t requiredBefore = requirements.size();
    AffineExpr expr = simplified(readOp(op));
    if (expr && isWellFormed(expr) && (!invariant || expr.isPureAffine()))
      return expr;
    requirements.truncate(requiredBefore);
  }
  return symbolFor(value);
}

AffineExpr AffineForm::symbolFor(Value value) {
  if (!isInvariant(value))
    return {};
  return getAffineSymbolExpr(positionIn(symbols, value), value.getContext());
}

AffineExpr AffineForm::simplified(AffineExpr expr) {
  return expr ? simplifyWithRanges(expr, [&](AffineExpr part) { return rangeOf(part); }) : expr;
}

AffineExpr AffineForm::readOp(Operation *op) {
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return readApply(apply);
  if (isIntegerCast(op))
    return readCast(op);
  if (isa<arith::ArithDialect>(op->getDialect()) && op->getNumOperands() == 2)
    return readBinary(op);
  return {};
}

AffineExpr AffineForm::readApply(affine::AffineApplyOp apply) {
  AffineMap map = apply.getMap();
  AffineExpr expr = map.getResult(0);
  Exprs operands;
  for (auto [position, operand] : llvm::enumerate(apply.getMapOperands())) {
    bool isUsed = position < map.getNumDims()
                      ? expr.isFunctionOfDim(position)
                      : expr.isFunctionOfSymbol(position - map.getNumDims());
    operands.push_back(isUsed ? read(operand) : getAffineConstantExpr(0, apply.getContext()));
    if (!operands.back())
      return {};
  }
  return expr.replaceDimsAndSymbols(ArrayRef(operands).take_front(map.getNumDims()),
                                    ArrayRef(operands).drop_front(map.getNumDims()));
}

AffineExpr AffineForm::readCast(Operation *cast) {
  AffineExpr source = read(cast->getOperand(0));
  if (!source)
    return {};
  if (isa<arith::IndexCastUIOp, arith::ExtUIOp>(cast))
    require(source, nonNegative);
  Interval holds = Interval::ofType(cast->getResult(0).getType());
  if (!holds.contains(Interval::ofType(cast->getOperand(0).getType())))
    require(source, holds);
  return source;
}

AffineExpr AffineForm::readBinary(Operation *op) {
  AffineExpr left = read(op->getOperand(0)), right = left ? read(op->getOperand(1)) : left;
  if (!right)
    return {};
  Type type = op->getResult(0).getType();
  auto constant = dyn_cast<AffineConstantExpr>(right);
  int64_t amount = constant ? constant.getValue() : -1;
  bool isShiftable = amount >= 0 && amount < 31;

  auto withoutWrapping = [&](AffineExpr exact) {
    auto flags = cast<arith::ArithIntegerOverflowFlagsInterface>(op);
    exact = simplified(exact);
    if (exact && !flags.hasNoSignedWrap())
      require(exact,
              {Interval::ofType(type).low, std::min(Interval::ofType(type).high, INT64_MAX - 1)});
    return exact;
  };
  if (isa<arith::AddIOp>(op))
    return withoutWrapping(left + right);
  if (isa<arith::SubIOp>(op))
    return withoutWrapping(left - right);
  if (isa<arith::MulIOp>(op))
    return withoutWrapping(left * right);
  if (isa<arith::ShLIOp>(op) && isShiftable)
    return withoutWrapping(left * (int64_t{1} << amount));
  if (isa<arith::AndIOp>(op) && amount > 0 && llvm::isMask_64(amount))
    return left % (amount + 1);

  // These round toward zero or read their operand as unsigned.
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::CeilDivUIOp, arith::RemSIOp, arith::RemUIOp,
          arith::ShRUIOp>(op))
    require(left, nonNegative);
  if (isa<arith::ShRSIOp, arith::ShRUIOp>(op) && isShiftable)
    return left.floorDiv(int64_t{1} << amount);
  if (amount <= 0)
    return {};
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::FloorDivSIOp>(op))
    return left.floorDiv(right);
  if (isa<arith::CeilDivSIOp, arith::CeilDivUIOp>(op))
    return left.ceilDiv(right);
  return isa<arith::RemSIOp, arith::RemUIOp>(op) ? left % right : AffineExpr();
}

Exprs AffineForm::readExtremes(Value value, bool isLeast) {
  Operation *op = value.getDefiningOp();
  bool opens = op && --stepsLeft > 0 && (opensSymbols || !isInvariant(value));
  size_t requiredBefore = requirements.size();
  if (opens && (isLeast ? isa<arith::MinSIOp>(op) : isa<arith::MaxSIOp>(op))) {
    Exprs left = readExtremes(op->getOperand(0), isLeast);
    Exprs right = readExtremes(op->getOperand(1), isLeast);
    if (!left.empty() && !right.empty()) {
      for (AffineExpr expr : right)
        if (!llvm::is_contained(left, expr))
          left.push_back(expr);
      return left;
    }
    requirements.truncate(requiredBefore);
  }
  if (AffineExpr whole = read(value))
    return {whole};
  if (!opens || !isa<arith::IndexCastOp, arith::ExtSIOp, arith::AddIOp>(op))
    return {};

  // A cast or a sum passes through: i + min(a, b) is min(i + a, i + b).
  Exprs sums{getAffineConstantExpr(0, value.getContext())};
  for (Value operand : op->getOperands()) {
    Exprs addends = readExtremes(operand, isLeast), previous = std::exchange(sums, {});
    for (AffineExpr sum : previous)
      for (AffineExpr addend : addends)
        sums.push_back(simplified(sum + addend));
    stepsLeft -= sums.size();
    if (llvm::is_contained(sums, AffineExpr()) || stepsLeft < 0)
      return {};
  }
  for (AffineExpr sum : sums)
    require(sum, Interval::ofType(value.getType()));
  return sums;
}

bool AffineForm::isInvariant(Value value, unsigned depth) {
  if (value.getParentBlock() == &top)
    return true;
  if (auto found = invariance.find(value); found != invariance.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  auto apply = dyn_cast_if_present<affine::AffineApplyOp>(op);
  // Upstream calls some divisions pure, though one that moves out of its guard may divide by zero.
  bool mayDivideByZero =
      apply ? !apply.getMap().getResult(0).isPureAffine()
            : isa_and_present<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(op) &&
                  getConstantIntValue(op->getOperand(1)).value_or(0) <= 0;
  bool invariant =
      op && depth < deepestInvariant && !op->getNumRegions() && isPure(op) && !mayDivideByZero &&
      llvm::all_of(
          op->getOperands(), [&](Value operand) { return isInvariant(operand, depth + 1); });
  return invariance[value] = invariant;
}

void AffineForm::hoist(Value value) {
  if (value.getParentBlock() == &top)
    return;
  Operation *op = value.getDefiningOp();
  for (Value operand : op->getOperands())
    hoist(operand);
  op->moveBefore(top.findAncestorOpInBlock(*op));
}

void AffineForm::require(AffineExpr expr, Interval interval) {
  requirements.emplace_back(expr, interval);
}

/// Sums and products may wrap on the way, but what is divided must be exact.
void AffineForm::requireParts(AffineExpr expr) {
  expr.walk([&](AffineExpr part) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(part);
    if (binary && part.getKind() != AffineExprKind::Add && part.getKind() != AffineExprKind::Mul) {
      require(binary.getLHS(), Interval::ofBits(32));
      require(binary.getRHS(), Interval::ofBits(32));
    } else if (isa<AffineSymbolExpr>(part)) {
      require(part, Interval::ofBits(32));
    }
  });
}

void AffineForm::requireIndex(AffineExpr expr) {
  requireParts(expr);
  require(expr, Interval::ofBits(32));
}

void AffineForm::requireSubscript(AffineExpr expr) {
  // An offset of unknown size must fit too, if the subscript and all the rest of it do.
  for (auto [position, value] : llvm::enumerate(symbols)) {
    AffineExpr symbol = getAffineSymbolExpr(position, expr.getContext());
    if (!expr.isFunctionOfSymbol(position) || ranges.of(value).fitsIndex())
      continue;
    AffineExpr rest = simplified(expr - symbol);
    if (rest && !rest.isFunctionOfSymbol(position)) {
      require(rest, Interval::ofBits(31));
      return requireParts(rest);
    }
  }
  requireParts(expr);
}

llvm::SmallSetVector<unsigned, 4> AffineForm::argumentsInvolved() const {
  SetVector<Value> values;
  for (auto [expr, interval] : requirements)
    expr.walk([&](AffineExpr part) {
      if (auto dim = dyn_cast<AffineDimExpr>(part))
        values.insert(dims[dim.getPosition()]);
      else if (auto symbol = dyn_cast<AffineSymbolExpr>(part))
        values.insert(symbols[symbol.getPosition()]);
    });
  llvm::SmallSetVector<unsigned, 4> arguments;
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (affine::AffineForOp loop = affine::getForInductionVarOwner(value))
      values.insert_range(loop.getControlOperands());
    else if (auto cast = value.getDefiningOp<arith::IndexCastOp>())
      values.insert(cast.getIn());
    else if (auto argument = dyn_cast<BlockArgument>(value);
             argument && argument.getOwner() == &top &&
             Interval::ofType(value.getType()).high > loosestLimit)
      arguments.insert(argument.getArgNumber());
  }
  return arguments;
}

bool AffineForm::prove(Limits limits) {
  auto holds = [&] {
    return llvm::all_of(requirements, [&](auto requirement) {
      return requirement.second.contains(rangeOf(requirement.first));
    });
  };
  if (limits != Limits::Always && holds())
    return true;
  if (limits == Limits::Never)
    return false;

  auto before = ranges.argumentLimits;
  auto arguments = argumentsInvolved();
  for (int64_t limit = loosestLimit; limit >= tightestLimit; limit /= 2) {
    for (unsigned argument : arguments)
      ranges.argumentLimits[argument] = std::min(before.lookup_or(argument, limit), limit);
    if (holds())
      return true;
  }
  ranges.argumentLimits = before;
  return false;
}

std::pair<AffineMap, Values> AffineForm::materialize(ArrayRef<AffineExpr> exprs) {
  MLIRContext *context = top.getParentOp()->getContext();
  AffineMap map = AffineMap::get(dims.size(), symbols.size(), exprs, context);
  Values operands;
  for (auto [position, dim] : llvm::enumerate(dims))
    if (map.isFunctionOfDim(position))
      operands.push_back(dim);
  for (auto [position, symbol] : llvm::enumerate(symbols)) {
    if (!map.isFunctionOfSymbol(position))
      continue;
    hoist(symbol);
    Build build(&top.front());
    build.setLoc(symbol.getLoc());
    build.setInsertionPointAfterValue(symbol);
    operands.push_back(build.convert(symbol, build.getIndexType()));
  }
  return {compressUnusedSymbols(compressUnusedDims(map)), operands};
}

} // namespace sluice::importing
