// Random loops of every form that the compiler takes.
#pragma once

#include "fuzz/Accesses.h"

namespace sluice::fuzz {

struct Carried {
  Type type;
  std::string value;
};

class Loops {
public:
  /// Takes the values that the loop carries, and changes them to those for the next trip.
  using Body = llvm::function_ref<void(std::vector<Carried> &)>;

  Loops(Choices &choices, Code &code, Storage &storage, Accesses &accesses)
      : choices(choices), code(code), storage(storage), accesses(accesses) {}

  bool prefersScf = false;

  /// A loop of about `trips` trips. Afterwards `carried` holds its results.
  void repeat(int64_t trips, std::vector<Carried> &carried, Body body);
  /// A loop over exactly this range.
  void cover(Variable counter, llvm::function_ref<void()> body);
  /// An `affine.parallel` with these extents. Given a `reduction`, it gives that of the body's
  /// values.
  std::string inParallel(llvm::ArrayRef<int64_t> extents, llvm::StringRef reduction, Type type,
                         llvm::function_ref<std::string()> body);
  /// Opens an `affine.if` on the counters, where there are any that it can take.
  bool openCondition();

private:
  enum class Form { Affine, For, While };
  struct Header {
    Form form = Form::Affine;
    Variable counter;
    int64_t step = 1;
    std::string lower, upper; ///< As an affine loop spells them; empty for the counter's range.
    bool isEmpty = false;
  };

  Header chooseHeader(int64_t trips);
  void followOuterLoop(Header &header);
  void write(Header header, std::vector<Carried> &carried, Body body);

  Choices &choices;
  Code &code;
  Storage &storage;
  Accesses &accesses;
  std::map<int64_t, Variable> extents; ///< Loops of one length share one symbol.
};

} // namespace sluice::fuzz
