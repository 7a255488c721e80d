#include "sim/bringup/Suite.h"

#include "sim/bringup/Builder.h"
#include "sim/random/RandomProgram.h"

#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/RISCVISAInfo.h"

namespace sluice::bringup {

llvm::StringRef nameOf(Stage stage) {
  static constexpr const char *names[] = {"control", "core",    "traps",  "memory",
                                          "tags",    "dma",     "vector", "hazards",
                                          "races",   "kernels", "timing", "soak"};
  return names[int(stage)];
}

uint64_t Suite::seedOf(llvm::StringRef name) const {
  return llvm::xxh3_64bits(text("{0} {1}", options.seed, name));
}

std::string Suite::lacking(unsigned needs) const {
  if (needs & Floats && !target.core.hasFloats)
    return "the target has no floats";
  if (needs & Vectors && !target.vector.hasIntegers)
    return "the target has no vector unit";
  if ((needs & VectorFloats) == VectorFloats && !target.vector.hasFloats)
    return "the target's vector unit has no floats";
  if (needs & Engine && target.dma.binding != Target::Dma::Binding::Registers)
    return "the target's DMA engine is not driven by registers";
  if (needs & Room)
    if (llvm::Error error = random::checkRoom(target))
      return llvm::StringRef(toString(std::move(error))).split(": ").second.str();
  if (needs & NoMore) {
    auto isa = cantFail(llvm::RISCVISAInfo::parseArchString(target.core.isa, false));
    for (const auto &[name, version] : isa->getExtensions())
      if (!llvm::Regex("^([imf]|zicsr|zifencei|zmmul|zve32.|zvl.*)$").match(name))
        return "the extension '" + name + "' changes what traps";
  }
  return "";
}

void Suite::add(Recipe recipe) {
  auto after = llvm::partition_point(
      recipes, [&](const Recipe &other) { return other.stage <= recipe.stage; });
  recipes.insert(after, std::move(recipe));
}

void Suite::add(Stage stage, const std::string &name, Block block, unsigned needs,
                std::function<void(Builder &)> write) {
  std::string path = text("{0}/{1}", nameOf(stage), name);
  add({stage, path, [=, this, write = std::move(write)]() -> llvm::Expected<Test> {
         if (std::string why = lacking(needs); !why.empty())
           return Test{why};
         Builder builder(target, seedOf(path), block);
         builder.begin(name);
         write(builder);
         return builder.finish();
       }});
}

void Suite::addDrawn(Stage stage, const std::string &name, Block block, unsigned needs,
                     const std::function<void(Builder &)> &write) {
  constexpr int fullRounds = 8;
  add(stage, name, block, needs, write);
  for (int round = 2; options.isFull && round <= fullRounds; ++round)
    add(stage, text("{0}.{1}", name, round), block, needs, write);
}

} // namespace sluice::bringup
