#include "lowering/model/Linear.h"

#include "llvm/ADT/STLExtras.h"

namespace sluice {

Linear Linear::of(Var var, int64_t coefficient) {
  Linear form;
  if (coefficient)
    form.terms.push_back({var, coefficient});
  return form;
}

int64_t Linear::coefficient(Var var) const {
  for (const Term &term : terms)
    if (term.var == var)
      return term.coefficient;
  return 0;
}

bool Linear::uses(llvm::function_ref<bool(Var)> matches) const {
  return llvm::any_of(terms, [&](const Term &term) { return matches(term.var); });
}

Linear Linear::withoutConstant() const {
  Linear form = *this;
  form.constant = 0;
  return form;
}

Linear Linear::substitute(Var var, const Linear &value) const {
  int64_t factor = coefficient(var);
  return factor ? (*this - of(var, factor)).add(value, factor) : *this;
}

Linear Linear::map(llvm::function_ref<Linear(Var)> valueOf) const {
  Linear form(constant);
  for (const Term &term : terms)
    form.add(valueOf(term.var), term.coefficient);
  return form;
}

Linear &Linear::add(const Linear &other, int64_t factor) {
  constant += other.constant * factor;
  if (!factor)
    return *this;
  auto *at = terms.begin();
  for (const Term &term : other.terms) {
    while (at != terms.end() && at->var < term.var)
      ++at;
    if (at == terms.end() || at->var != term.var)
      at = terms.insert(at, {term.var, 0});
    at->coefficient += term.coefficient * factor;
    if (!at->coefficient)
      at = terms.erase(at);
  }
  return *this;
}

Range Range::plus(Range other, int64_t factor) const {
  if (factor < 0)
    return plus({-other.high, -other.low}, -factor);
  if (factor == 0)
    return *this;
  auto end = [&](int64_t mine, int64_t theirs) {
    return static_cast<int64_t>(
        std::clamp<__int128>(mine + static_cast<__int128>(theirs) * factor, -infinity, infinity));
  };
  return {hasLow() && other.hasLow() ? end(low, other.low) : -infinity,
          hasHigh() && other.hasHigh() ? end(high, other.high) : infinity};
}

} // namespace sluice
