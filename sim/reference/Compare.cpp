#include "sim/reference/Compare.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>

namespace sluice::reference {

bool Reference::accepts(const Array &actual, size_t index) const {
  if (actual.bits(index) == plain.bits(index))
    return true;
  if (!isFloat(plain.type))
    return false;
  double value = actual.asFloat(index);
  if (std::isnan(value))
    return std::isnan(plain.asFloat(index));
  const Bound &bound = bounds[index];
  return bound.tolerance > 0 && std::abs(value - bound.centre) <= bound.tolerance;
}

std::vector<size_t> Reference::findWrong(const Array &actual) const {
  std::vector<size_t> wrong;
  if (actual.bytes != plain.bytes)
    for (size_t index = 0, size = plain.size(); index < size; ++index)
      if (!accepts(actual, index))
        wrong.push_back(index);
  return wrong;
}

std::string Reference::describe(const Array &actual, size_t index) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << actual.subscript(index) << " is " << actual.format(index) << ", but the source gives "
      << plain.format(index);
  if (isFloat(plain.type) && bounds[index].tolerance > 0)
    out << llvm::format(" (rounding explains %.2g)", bounds[index].tolerance);
  return text;
}

size_t Reference::countUninformative() const {
  return llvm::count_if(bounds, [](const Bound &bound) {
    return !std::isfinite(bound.centre) ||
           (bound.centre != 0 && bound.tolerance > std::abs(bound.centre));
  });
}

} // namespace sluice::reference
