// Random scalar arithmetic that is defined for every input, and the same on every machine.
#pragma once

#include "fuzz/Choices.h"
#include "fuzz/Code.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace sluice::fuzz {

class Arithmetic {
public:
  /// Gives a value of the type from outside the expression, such as a load.
  using Leaf = std::function<std::string(Type)>;

  Arithmetic(Choices &choices, Code &code, Leaf leaf)
      : choices(choices), code(code), leaf(std::move(leaf)) {}

  Type chooseType();
  std::string constant(Type type);
  std::string expression(Type type, unsigned depth);
  std::string condition(Type type);
  /// What `taken` writes where `flag` is set, by a select or a branch.
  std::string choose(const std::string &flag, Type type, llvm::function_ref<std::string()> taken,
                     const std::string &kept);
  /// A key, and whether it replaces the best so far.
  std::pair<std::string, std::string> contest(Type type, const std::string &best);
  /// One step of a reduction or a recurrence.
  std::string accumulate(Type type, const std::string &total, const std::string &term);
  /// An index below `limit` that depends on the data.
  std::string position(int64_t limit);
  std::string convert(const std::string &value, Type from, Type to);
  std::string binary(llvm::StringRef name, Type type, const std::string &left,
                     const std::string &right);

  std::string helpers; ///< The functions that the expressions call.

private:
  std::string integer(Type type, int64_t value);
  std::string anyBinary(Type type, unsigned depth);
  std::string unary(Type type, const std::string &value);
  std::string divideOrShift(Type type, unsigned depth);
  std::string fixedPoint(Type type);
  std::string saturate(const std::string &value, Type from, Type to);
  std::string call(Type type, unsigned depth);

  Choices &choices;
  Code &code;
  Leaf leaf;
};

} // namespace sluice::fuzz
