// The values that go into a kernel and come out of it.
#pragma once

#include "target/Launch.h"

#include "llvm/ADT/APFloat.h"

#include <string>
#include <vector>

namespace sluice::reference {

/// Dense, row-major and little-endian. A scalar has no dimensions.
struct Array {
  Array() = default;
  /// An array of zeros.
  Array(ScalarType type, llvm::ArrayRef<int64_t> shape);

  ScalarType type; ///< Its signedness tells only how integers are printed and saved.
  std::vector<int64_t> shape;
  std::vector<uint8_t> bytes;

  size_t size() const { return bytes.size() / type.bytes(); }
  uint64_t bits(size_t index) const;
  void setBits(size_t index, uint64_t bits);
  int64_t asInteger(size_t index) const;
  double asFloat(size_t index) const;
  void setFloat(size_t index, double value);

  /// An element with enough digits to tell it from its neighbours.
  std::string format(size_t index) const;
  /// Such as `[3, 17]`; empty for a scalar.
  std::string subscript(size_t index) const;
};

bool isFloat(ScalarType type);
const llvm::fltSemantics &semanticsOf(ScalarType type);
/// As MLIR spells it.
std::string nameOf(ScalarType type);
/// Such as `64x?x3`.
std::string formatShape(llvm::ArrayRef<int64_t> shape);
/// Saturates, so that an absurd shape stays absurd.
uint64_t countElements(llvm::ArrayRef<int64_t> shape);

/// Where the elements of an array lie in memory. Everything counts elements.
struct Layout {
  /// Follows `parameter`. What it leaves dynamic gets gaps, so that code which ignores it fails.
  static Layout choose(const Parameter &parameter, llvm::ArrayRef<int64_t> sizes);

  std::vector<int64_t> sizes, strides;
  int64_t offset = 0; ///< From the array's pointer.
  int64_t lead = 0;   ///< Storage before that pointer, which a negative stride or offset reaches.

  /// The size of the storage, which holds the pointer's own place and every element.
  int64_t extent() const;
  /// Calls `visit(index, position)` in row-major order.
  void forEach(llvm::function_ref<void(size_t, int64_t)> visit) const;
  void scatter(const Array &array, uint8_t *storage) const;
  Array gather(ScalarType type, const uint8_t *storage) const;
};

} // namespace sluice::reference
