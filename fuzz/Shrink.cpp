#include "fuzz/Shrink.h"

#include "llvm/ADT/STLExtras.h"

namespace sluice::fuzz {
namespace {

class Shrinker {
public:
  Shrinker(uint64_t seed, unsigned attempts, llvm::function_ref<bool(const TestCase &)> stillFails)
      : recipe{seed}, choices(recipe), best(generate(choices)), attempts(attempts),
        stillFails(stillFails) {}

  TestCase run() {
    for (size_t before = SIZE_MAX; best.source.size() < before;) {
      before = best.source.size();
      silenceScopes();
      lowerDraws();
    }
    return best;
  }

private:
  bool adopt(const Choices::Recipe &simpler) {
    if (attempts == 0)
      return false;
    Choices made(simpler);
    TestCase candidate = generate(made);
    if (candidate != best) {
      if (llvm::count(candidate.source, '\n') > llvm::count(best.source, '\n') ||
          llvm::is_contained(rejected, candidate))
        return false;
      --attempts;
      if (!stillFails(candidate)) {
        rejected.push_back(candidate);
        return false;
      }
    }
    recipe = simpler;
    choices = made;
    best = candidate;
    return true;
  }

  void silenceScopes() {
    for (Choices::Place place : std::vector(choices.scopes)) {
      Choices::Recipe simpler = recipe;
      simpler.silenced.insert(place);
      if (llvm::is_contained(choices.scopes, place))
        adopt(simpler);
    }
  }

  void lowerDraws() {
    for (auto [place, value] : std::vector(choices.draws)) {
      Choices::Recipe simpler = recipe;
      simpler.caps[place] = 0;
      if (adopt(simpler))
        continue;
      // Larger numbers are sizes; smaller ones choose among alternatives.
      constexpr int64_t smallestSize = 12;
      for (; value >= smallestSize; value /= 2) {
        simpler.caps[place] = value / 2;
        if (!adopt(simpler))
          break;
      }
    }
  }

  Choices::Recipe recipe;
  Choices choices;
  TestCase best;
  std::vector<TestCase> rejected;
  unsigned attempts;
  llvm::function_ref<bool(const TestCase &)> stillFails;
};

} // namespace

TestCase shrink(uint64_t seed, unsigned attempts,
                llvm::function_ref<bool(const TestCase &)> stillFails) {
  return Shrinker(seed, attempts, stillFails).run();
}

} // namespace sluice::fuzz
