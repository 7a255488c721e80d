// How a host starts a compiled kernel: its C signature and the launch block of its ELF.
#pragma once

#include "target/Target.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace sluice {

/// A scalar, or the element of an array.
struct ScalarType {
  enum class Kind { Integer, Index, Float, BrainFloat };
  Kind kind = Kind::Integer;
  unsigned bits = 32; ///< 64 for `index`.
  bool isUnsigned = false;

  /// In memory and in the launch block.
  uint32_t bytes() const;
  /// Integers of C's own widths appear there as signed types, and the rest as their bits.
  bool isSignedInC() const { return kind <= Kind::Index && !isUnsigned && bits == 8 * bytes(); }
};

struct Parameter {
  /// An entry of `sizes`, `strides` or `offset` that the caller passes. Equal to MLIR's marker.
  static constexpr int64_t dynamic = INT64_MIN;

  ScalarType type;
  bool isArray = false;
  std::vector<int64_t> sizes;
  /// In elements. Empty where the array is dense and row-major.
  std::vector<int64_t> strides;
  int64_t offset = 0;
  bool isWritten = false;
  /// The largest magnitude of an integer that loop bounds or subscripts are computed from.
  std::optional<int64_t> limit;
  /// The earlier parameter that must be given the very same array.
  std::optional<unsigned> sameAs;

  /// How many 32-bit words follow an array's pointer: the dynamic sizes, offset and strides.
  unsigned dynamicWords() const;
};

/// The source function's parameters, then an array for each array that it returns.
struct Signature {
  std::string name;
  std::vector<Parameter> parameters;
  std::vector<ScalarType> results;
};

/// What the host passes for one parameter. An `index` must fit in 32 bits.
struct Argument {
  uint64_t bits = 0;    ///< Of a scalar.
  uint32_t address = 0; ///< Of an array's storage, before `offset` is applied.
  /// One entry for each dimension; only those that the parameter leaves dynamic are read.
  std::vector<int64_t> sizes, strides;
  int64_t offset = 0;
};

/// Why a kernel stopped early: `tohost >> 1`.
enum class KernelFailure : uint32_t {
  WorkspaceFull = 1,
  AssertionFailed,
  ArraysOverlap,
  BuffersFull,
  ArgumentTooLarge,
  ArraysDiffer,
};

/// The memory that a kernel needs besides its arguments, code and globals.
struct KernelNeeds {
  uint32_t bufferBytes = 0;
  uint32_t stackBytes = 0;
  uint32_t tags = 0;
  uint32_t workspaceBytes = 0; ///< For the temporary arrays of static size.
  bool growsWorkspace = false; ///< Whether there are others.
};

/// A failure code in words.
std::string describeFailure(uint32_t code);

/// To run: load the ELF, put the arrays in `freeDram`, write `fillBlock(...)` to `block.base`,
/// start the device, read `block` and hand it to `readResults`.
struct Launch {
  Signature signature;
  MemoryRegion block;    ///< In the scratchpad. Its first word is `tohost`.
  MemoryRegion freeDram; ///< What the globals and the workspace leave for the arguments.

  /// Takes one argument for each parameter.
  std::vector<uint8_t> fillBlock(llvm::ArrayRef<Argument> arguments) const;
  /// The bits of each scalar result, extended with zeros.
  std::vector<uint64_t> readResults(llvm::ArrayRef<uint8_t> blockBytes) const;
};

/// Byte offsets in the launch block. An array takes its pointer and then its dynamic words.
struct BlockLayout {
  explicit BlockLayout(const Signature &signature);

  std::vector<uint32_t> parameters, results;
  uint32_t bytes = 0;
};

} // namespace sluice
