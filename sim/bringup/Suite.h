// The tests of a target, in the order in which each relies only on those before it.
#pragma once

#include "sim/bringup/Test.h"

namespace sluice::bringup {

class Builder;

enum class Stage {
  Control,
  Core,
  Traps,
  Memory,
  Tags,
  Dma,
  Vector,
  Hazards,
  Races,
  Kernels,
  Timing,
  Soak
};
llvm::StringRef nameOf(Stage stage);

/// A test that is still to be made. It depends on the target, the seed and its name alone.
struct Recipe {
  /// A shorter test that fails too.
  struct Shrunk {
    Test test;
    std::vector<std::string> listing;
  };

  Stage stage;
  std::string name; ///< `stage/test`.
  std::function<llvm::Expected<Test>()> make;
  /// Only random streams have this.
  std::function<Shrunk(llvm::function_ref<bool(const Test &)> fails)> shrink;
};

/// What a test uses beyond RV32IM.
enum Needs : unsigned {
  Nothing = 0,
  Floats = 1,
  Vectors = 2,
  VectorFloats = 7,
  Engine = 8,
  NoMore = 16, ///< What the reference device lacks must trap.
  Room = 32,   ///< The memory that random programs use.
};

struct SuiteOptions {
  uint64_t seed = 1;
  bool isFull = false;
  uint32_t streams = 0; ///< Of the soak.
};

class Suite {
public:
  Suite(const Target &target, SuiteOptions options) : target(target), options(options) {}
  Suite(const Suite &) = delete;

  void add(Stage stage, const std::string &name, Block block, unsigned needs,
           std::function<void(Builder &)> write);
  /// For a test whose cases are drawn: the full level has it several times.
  void addDrawn(Stage stage, const std::string &name, Block block, unsigned needs,
                const std::function<void(Builder &)> &write);
  /// Keeps the stages in order.
  void add(Recipe recipe);

  uint64_t seedOf(llvm::StringRef name) const;
  /// Empty where the target has all of `needs`.
  std::string lacking(unsigned needs) const;

  const Target &target;
  const SuiteOptions options;
  std::vector<Recipe> recipes;
};

} // namespace sluice::bringup
