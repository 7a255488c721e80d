#include "fuzz/Subscript.h"

#include "llvm/Support/MathExtras.h"

namespace sluice::fuzz {

std::pair<int64_t, int64_t> Subscript::range() const {
  int64_t low = constant, high = constant;
  for (const Term &term : terms) {
    low += std::min(term.factor * term.variable.low, term.factor * term.variable.high);
    high += std::max(term.factor * term.variable.low, term.factor * term.variable.high);
  }
  if (division == Division::Mod)
    return {shift, shift + divisor - 1};
  auto divide = [&](int64_t value) {
    return shift + (division == Division::Ceil ? llvm::divideCeilSigned(value, divisor)
                                               : llvm::divideFloorSigned(value, divisor));
  };
  return {divide(low), divide(high)};
}

Subscript &Subscript::lift() {
  (division == Division::None ? constant : shift) -= std::min<int64_t>(range().first, 0);
  return *this;
}

bool Subscript::isAffine() const {
  return llvm::all_of(terms, [](const Term &term) { return term.variable.isAffine; });
}

static std::string plus(const std::string &sum, int64_t constant) {
  if (sum.empty())
    return std::to_string(constant);
  return constant ? text("{0} {1} {2}", sum, constant < 0 ? "-" : "+", std::abs(constant)) : sum;
}

std::string Subscript::spell() const {
  std::string sum;
  for (const auto &[variable, factor, symbol] : terms) {
    sum +=
        (sum.empty() ? "" : " + ") + text(variable.isSymbol ? "symbol({0})" : "{0}", variable.name);
    if (!symbol.empty())
      sum += text(" * symbol({0})", symbol);
    else if (factor != 1)
      sum += text(" * {0}", factor);
  }
  sum = plus(sum, constant);
  constexpr const char *operators[] = {"", "mod", "floordiv", "ceildiv"};
  if (division != Division::None)
    sum = text("({0}) {1} {2}", sum, operators[int(division)], divisor);
  return plus(sum, shift);
}

std::string Subscript::compute(Code &code) const {
  auto apply = [&](const char *op, const std::string &left, const std::string &right) {
    return code.op("arith.{0} {1}, {2} : index", op, left, right);
  };
  std::string sum = constant || terms.empty() ? code.index(constant) : "";
  for (const auto &[variable, factor, symbol] : terms) {
    std::string term = variable.name;
    if (factor != 1 || !symbol.empty())
      term = apply("muli", term, symbol.empty() ? code.index(factor) : symbol);
    sum = sum.empty() ? term : apply("addi", sum, term);
  }
  if (division != Division::None) {
    std::string by = code.index(divisor);
    std::string quotient = apply(division == Division::Ceil ? "ceildivsi" : "floordivsi", sum, by);
    sum = division == Division::Mod ? apply("subi", sum, apply("muli", quotient, by)) : quotient;
  }
  return shift ? apply("addi", sum, code.index(shift)) : sum;
}

} // namespace sluice::fuzz
