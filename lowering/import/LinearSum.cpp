#include "lowering/import/LinearSum.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace sluice::importing {
namespace {

/// A constant plus multiples of dimensions, symbols, divisions, remainders and products.
struct Sum {
  llvm::SmallMapVector<AffineExpr, int64_t, 4> terms;
  int64_t constant = 0;
};

class Simplifier {
public:
  Simplifier(MLIRContext *context, function_ref<Interval(AffineExpr)> rangeOf)
      : context(context), rangeOf(rangeOf) {}

  AffineExpr run(AffineExpr expr) {
    AffineExpr simple = toExpr(toSum(expr));
    return overflowed ? AffineExpr() : simple;
  }

private:
  int64_t checked(int64_t value) {
    overflowed |= !llvm::isInt<32>(value);
    return overflowed ? 0 : value;
  }

  void addTo(Sum &sum, const Sum &other, int64_t factor) {
    sum.constant = checked(sum.constant + other.constant * factor);
    for (auto [term, coefficient] : other.terms)
      sum.terms[term] = checked(sum.terms[term] + coefficient * factor);
    sum.terms.remove_if([](auto entry) { return entry.second == 0; });
  }

  static Sum single(AffineExpr term) {
    Sum sum;
    sum.terms[term] = 1;
    return sum;
  }

  AffineExpr toExpr(const Sum &sum) const {
    AffineExpr expr = getAffineConstantExpr(0, context);
    for (auto [term, coefficient] : sum.terms)
      expr = expr + term * coefficient;
    return expr + sum.constant;
  }

  Sum toSum(AffineExpr expr) {
    if (auto constant = dyn_cast<AffineConstantExpr>(expr))
      return {{}, checked(constant.getValue())};
    auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
    if (!binary)
      return single(expr);

    Sum left = toSum(binary.getLHS()), right = toSum(binary.getRHS());
    if (expr.getKind() == AffineExprKind::Add) {
      addTo(left, right, 1);
      rejoinDivisions(left);
      return left;
    }
    if (expr.getKind() == AffineExprKind::Mul && (left.terms.empty() || right.terms.empty())) {
      if (left.terms.empty())
        std::swap(left, right);
      Sum product;
      addTo(product, left, right.constant);
      return product;
    }
    if (right.terms.empty() && right.constant > 0)
      return divide(expr.getKind(), left, right.constant);
    return single(getAffineBinaryOpExpr(expr.getKind(), toExpr(left), toExpr(right)));
  }

  Sum divide(AffineExprKind kind, const Sum &dividend, int64_t divisor) {
    Sum quotient, rest{{}, dividend.constant};
    for (auto [term, coefficient] : dividend.terms)
      if (coefficient % divisor == 0)
        quotient.terms[term] = coefficient / divisor;
      else
        rest.terms[term] = coefficient;

    auto round = [&](int64_t value) {
      return kind == AffineExprKind::CeilDiv ? llvm::divideCeilSigned(value, divisor)
                                             : llvm::divideFloorSigned(value, divisor);
    };
    Interval range = rangeOf(toExpr(rest));
    if (!range.fitsIndex() || round(range.low) != round(range.high))
      return single(
          getAffineBinaryOpExpr(kind, toExpr(dividend), getAffineConstantExpr(divisor, context)));
    quotient.constant = round(range.low);
    rest.constant = checked(rest.constant - quotient.constant * divisor);
    return kind == AffineExprKind::Mod ? rest : quotient;
  }

  /// `(x floordiv c) * c + x mod c` is x, which a reshape of a reshape leads to.
  void rejoinDivisions(Sum &sum) {
    for (auto [term, coefficient] : sum.terms) {
      if (term.getKind() != AffineExprKind::Mod)
        continue;
      auto remainder = cast<AffineBinaryOpExpr>(term);
      auto divisor = dyn_cast<AffineConstantExpr>(remainder.getRHS());
      AffineExpr quotient = remainder.getLHS().floorDiv(remainder.getRHS());
      if (!divisor || sum.terms.lookup(quotient) != coefficient * divisor.getValue())
        continue;
      sum.terms.erase(quotient);
      sum.terms.erase(term);
      addTo(sum, toSum(remainder.getLHS()), coefficient);
      return rejoinDivisions(sum);
    }
  }

  MLIRContext *context;
  function_ref<Interval(AffineExpr)> rangeOf;
  bool overflowed = false;
};

} // namespace

AffineExpr simplifyWithRanges(AffineExpr expr, function_ref<Interval(AffineExpr)> rangeOf) {
  return Simplifier(expr.getContext(), rangeOf).run(expr);
}

} // namespace sluice::importing
