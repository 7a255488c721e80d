#include "fuzz/Choices.h"

#include "llvm/ADT/StableHashing.h"

#include <numeric>

namespace sluice::fuzz {

Choices::Choices(Recipe recipe) : recipe(std::move(recipe)), frames{{this->recipe.seed}} {}

Choices::Scope::Scope(Choices &choices) : choices(choices) {
  Frame &parent = choices.frames.back();
  Place place = llvm::stable_hash_combine(parent.place, parent.scopes++, 0);
  bool isSilent = parent.isSilent || choices.recipe.silenced.contains(place);
  if (!isSilent)
    choices.scopes.push_back(place);
  choices.frames.push_back({place, isSilent});
}

uint64_t Choices::draw() {
  return current = llvm::stable_hash_combine(frames.back().place, frames.back().draws++, 1);
}

int64_t Choices::record(int64_t value) {
  if (frames.back().isSilent)
    return 0;
  if (auto cap = recipe.caps.find(current); cap != recipe.caps.end())
    value = std::min(value, cap->second);
  if (value != 0)
    draws.push_back({current, value});
  return value;
}

int64_t Choices::between(int64_t low, int64_t high) {
  return low + record(draw() % (std::max(high, low) - low + 1));
}

size_t Choices::weighted(llvm::ArrayRef<unsigned> weights) {
  uint64_t rest = draw() % std::accumulate(weights.begin(), weights.end(), 0U);
  size_t index = 0;
  while (rest >= weights[index])
    rest -= weights[index++];
  index = record(index);
  return weights[index] ? index : 0;
}

} // namespace sluice::fuzz
