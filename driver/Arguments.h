// From the words of a command line to a kernel's arguments.
#pragma once

#include "driver/Kernel.h"

namespace sluice::driver {

class Arguments {
public:
  /// A word is a .npy file, a literal, `_` or a shape. `dramBytes` limits what is made up.
  static mlir::FailureOr<Arguments> parse(const Kernel &kernel, llvm::ArrayRef<std::string> words,
                                          uint64_t dramBytes);

  /// Refuses unless every argument has its data.
  mlir::LogicalResult requireData() const;
  /// Refuses unless the arrays fit DRAM together.
  mlir::LogicalResult requireRoom() const;
  /// Refuses unless every shape and every integer is known.
  mlir::LogicalResult requireShapes() const;

  /// The given values, with random ones for the rest.
  std::vector<Array> make(uint64_t seed) const;

  /// Changes how the rest is made up, in the hope that the source will not fault again.
  /// Gives false when there is nothing left to try.
  bool avoid(const reference::SourceFault &fault);
  /// Whether random integers still take more than a couple of values.
  bool hasVariety() const { return tameness <= 2; }

private:
  struct Entry {
    const Port *port = nullptr;
    std::optional<Array> value;
    std::vector<int64_t> shape; ///< Dynamic where it is ours to choose.
    std::vector<int64_t> grown; ///< The least sizes that the source has been seen to need.
  };

  mlir::LogicalResult parseWord(Entry &entry, llvm::StringRef word) const;
  std::vector<int64_t> chooseShape(const Entry &entry) const;
  int64_t defaultSize() const;
  bool grow(const reference::SourceFault::Overrun &overrun);

  std::vector<Entry> entries;
  uint64_t dramBytes = 0;
  unsigned tameness = 0;
};

} // namespace sluice::driver
