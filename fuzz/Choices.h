// The random decisions that a program is made of, in a form that can be simplified one by one.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>
#include <vector>

namespace sluice::fuzz {

/// A decision depends on the seed and on its place in a tree of scopes, not on earlier decisions,
/// so changing one leaves the rest of the program as it was. Zero is always the simplest choice.
class Choices {
public:
  using Place = uint64_t;

  struct Recipe {
    uint64_t seed = 0;
    std::set<Place> silenced; ///< Scopes in which every choice is zero.
    std::map<Place, int64_t> caps;
  };

  struct Draw {
    Place place;
    int64_t value;
  };

  class Scope {
  public:
    explicit Scope(Choices &choices);
    Scope(const Scope &) = delete;
    ~Scope() { choices.frames.pop_back(); }

  private:
    Choices &choices;
  };

  explicit Choices(Recipe recipe);

  /// Both ends are included.
  int64_t between(int64_t low, int64_t high);
  bool percent(int64_t chance) { return record(draw() % 100 < uint64_t(chance)) != 0; }
  /// True, unless the part that asks has been shrunk away.
  bool keeps() { return percent(100); }
  size_t weighted(llvm::ArrayRef<unsigned> weights);

  template <typename T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[between(0, options.size() - 1)];
  }

  std::vector<Place> scopes; ///< Those that are not silenced, outer ones first.
  std::vector<Draw> draws;   ///< Those that are not zero.

private:
  struct Frame {
    Place place = 0;
    bool isSilent = false;
    uint64_t scopes = 0, draws = 0;
  };

  uint64_t draw();
  int64_t record(int64_t value);

  Recipe recipe;
  std::vector<Frame> frames;
  Place current = 0;
};

} // namespace sluice::fuzz
