// MLIR text in the making.
#pragma once

#include "llvm/Support/FormatVariadic.h"

#include <string>

namespace sluice::fuzz {

struct Type {
  bool isFloat = false;
  unsigned bits = 32;

  bool operator==(const Type &) const = default;
  std::string name() const { return (isFloat ? "f" : "i") + std::to_string(bits); }
};

template <typename... Values>
std::string text(const char *pattern, Values &&...values) {
  return llvm::formatv(false, pattern, std::forward<Values>(values)...);
}

class Code {
public:
  template <typename... Values>
  void line(const char *pattern, Values &&...values) {
    lines += std::string(2 * depth, ' ') + text(pattern, std::forward<Values>(values)...) + "\n";
  }

  /// Writes an op with one result, and gives the result's name.
  template <typename... Values>
  std::string op(const char *pattern, Values &&...values) {
    std::string result = freshName("");
    line("{0} = {1}", result, text(pattern, std::forward<Values>(values)...));
    return result;
  }

  std::string index(int64_t value) { return op("arith.constant {0} : index", value); }
  std::string freshName(const char *stem) { return text("%{0}{1}", stem, names++); }

  void open(const std::string &header) {
    line("{0} {{", header);
    ++depth;
  }

  void close(const char *brace = "}") {
    --depth;
    line("{0}", brace);
  }

  void reopen(const char *between) {
    close(between);
    ++depth;
  }

  /// Gives what has been written since the last call.
  std::string take() { return std::exchange(lines, ""); }

private:
  std::string lines;
  unsigned depth = 1, names = 0;
};

} // namespace sluice::fuzz
