// Subscripts whose range is known, so that arrays can be made just large enough for them.
#pragma once

#include "fuzz/Code.h"

#include <vector>

namespace sluice::fuzz {

/// A loop's counter, or a symbol.
struct Variable {
  std::string name;
  int64_t low = 0, high = 0; ///< Both are included.
  bool isAffine = true;
  bool isSymbol = false;
  std::string extent; ///< The symbol that a counter runs up to, if any.

  int64_t count() const { return high - low + 1; }
};

struct Subscript {
  struct Term {
    Variable variable;
    int64_t factor = 1;
    std::string symbol; ///< Stands for `factor` in the text, if set.
  };
  enum class Division { None, Mod, Floor, Ceil };

  std::vector<Term> terms;
  int64_t constant = 0;
  Division division = Division::None; ///< Of the terms and the constant together.
  int64_t divisor = 1;
  int64_t shift = 0; ///< Added last.

  static Subscript of(const Variable &variable) { return {{{variable}}}; }

  std::pair<int64_t, int64_t> range() const;
  /// Shifts the subscript as far as it takes to make it never negative.
  Subscript &lift();
  bool isAffine() const;

  /// As it stands in the brackets of an affine op.
  std::string spell() const;
  /// As arith ops.
  std::string compute(Code &code) const;
};

} // namespace sluice::fuzz
