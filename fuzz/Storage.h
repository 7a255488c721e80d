// A random program's arrays and other function-wide values. Arrays grow to fit their accesses, so
// their types are placeholders in the text until the program is complete.
#pragma once

#include "fuzz/Choices.h"
#include "fuzz/Subscript.h"

#include <deque>

namespace sluice::fuzz {

struct Buffer {
  enum class Kind { Argument, Temporary, Global, Subview, Transpose, Cast, Collapse };
  enum class Layout { Dense, Padded, ColumnMajor, Dynamic, Tiled };

  std::string name;
  Kind kind = Kind::Argument;
  Type type;
  std::vector<int64_t> sizes;
  std::vector<bool> isDynamic;
  Layout layout = Layout::Dense;
  bool isWritten = false;
  bool isFrozen = false; ///< It may not be used again.
  bool isOnStack = false;

  Buffer *base = nullptr; ///< Of a view.
  std::vector<int64_t> offsets, steps;

  Buffer &root() { return base ? *base : *this; }
  std::string placeholder() const { return "$" + name + "$"; }
};

class Storage {
public:
  Storage(Choices &choices, Code &code) : choices(choices), code(code) {}

  bool hasDynamicShapes = false;
  std::deque<Buffer> buffers;

  Buffer &add(Buffer::Kind kind, Type type, size_t rank);
  /// A view of `base`, or `base` itself where it allows none.
  Buffer &addView(Buffer &base);

  /// Grows `buffer` to `sizes`, unless that makes it too large.
  static bool grow(Buffer &buffer, llvm::ArrayRef<int64_t> sizes);
  /// Makes a temporary's sizes final, and gives a loop's counter for each dimension.
  std::vector<Variable> freeze(Buffer &temporary);

  /// An index that the compiler cannot know: an argument, or an array's size less a constant.
  Variable addSymbol(int64_t value);
  std::string addScalar(Type type);

  /// A function-wide value and its type.
  struct Named {
    std::string name, type;
  };
  std::vector<Named> valuesUsedIn(llvm::StringRef body) const;

  struct Declarations {
    std::string globals, parameters, prologue, epilogue;
    std::vector<std::string> arguments; ///< For the command line.
  };
  Declarations declare();
  std::string resolvePlaceholders(std::string source) const;

private:
  void declareSymbol(const Variable &symbol, Declarations &declarations);
  void declareBuffer(Buffer &buffer, Declarations &declarations);
  void declareGlobal(const Buffer &buffer, Declarations &declarations);
  void declareView(const Buffer &view);

  Choices &choices;
  Code &code;
  std::vector<Variable> symbols;
  std::vector<Named> scalars;
  std::map<std::string, std::vector<std::string>> dynamicSizes; ///< Of each temporary.
};

} // namespace sluice::fuzz
