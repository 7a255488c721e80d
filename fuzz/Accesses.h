// Random loads and stores, in the patterns that real kernels have and in some that they do not.
#pragma once

#include "fuzz/Storage.h"

namespace sluice::fuzz {

struct Access {
  Buffer *buffer = nullptr;
  std::vector<Subscript> subscripts;
  std::string position; ///< Computed from data; it is added to the first subscript.
};

class Accesses {
public:
  Accesses(Choices &choices, Code &code, Storage &storage)
      : choices(choices), code(code), storage(storage) {}

  std::vector<Variable> counters; ///< Of the loops that are open, outermost first.
  bool isUnreached = false;       ///< One of them makes no trip with the arguments chosen.
  bool allowsTemporaries = true;

  /// Forgets the accesses so far, so that later ones are not their neighbours.
  void startStatement() { nearby.clear(); }

  Access chooseRead(Type type);
  /// `leaveOut` asks for a subscript that some loop does not move.
  Access chooseWrite(Type type, bool leaveOut);
  /// An element, or with `hasRows` a part that the loops move over, with room for a position below
  /// `size`. Nothing if no array may be that large.
  std::optional<Access> chooseTable(Type type, int64_t size, bool hasRows);
  /// In a new argument, with `lanes` elements of room after the last subscript.
  Access inFreshArray(Type type, std::vector<Subscript> subscripts, int64_t lanes = 1);

  std::string load(const Access &access);
  void store(const std::string &value, const Access &access);
  /// Such as `%a[%i, 3] : type`, and whether an affine op may take it.
  std::pair<std::string, bool> spell(const Access &access);

private:
  std::vector<Subscript> chooseSubscripts(bool leaveOut, bool isRead);
  void twist(Subscript &subscript);
  bool fits(Buffer &buffer, llvm::ArrayRef<Subscript> subscripts, int64_t lanes = 1) const;
  Access findArray(Type type, std::vector<Subscript> subscripts, bool isRead);

  Choices &choices;
  Code &code;
  Storage &storage;
  std::vector<Access> nearby;
};

} // namespace sluice::fuzz
