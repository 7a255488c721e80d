#include "sim/reference/Array.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>
#include <cstring>

using namespace llvm;

namespace sluice::reference {

static_assert(std::endian::native == std::endian::little, "arrays are shared with the host's code");

bool isFloat(ScalarType type) {
  return type.kind == ScalarType::Kind::Float || type.kind == ScalarType::Kind::BrainFloat;
}

const fltSemantics &semanticsOf(ScalarType type) {
  if (type.kind == ScalarType::Kind::BrainFloat)
    return APFloat::BFloat();
  if (type.bits == 16)
    return APFloat::IEEEhalf();
  return type.bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

std::string nameOf(ScalarType type) {
  if (type.kind == ScalarType::Kind::Index)
    return "index";
  if (type.kind == ScalarType::Kind::BrainFloat)
    return "bf16";
  return (isFloat(type) ? "f" : type.isUnsigned ? "ui" : "i") + std::to_string(type.bits);
}

std::string formatShape(ArrayRef<int64_t> shape) {
  auto spell = [](int64_t size) { return size == Parameter::dynamic ? "?" : std::to_string(size); };
  return shape.empty() ? "()" : join(map_range(shape, spell), "x");
}

uint64_t countElements(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape)
    count = SaturatingMultiply<uint64_t>(count, size);
  return count;
}

Array::Array(ScalarType type, ArrayRef<int64_t> shape)
    : type(type), shape(shape), bytes(countElements(shape) * type.bytes()) {}

uint64_t Array::bits(size_t index) const {
  uint64_t value = 0;
  std::memcpy(&value, &bytes[index * type.bytes()], type.bytes());
  return value & maskTrailingOnes<uint64_t>(type.bits);
}

void Array::setBits(size_t index, uint64_t bits) {
  bits &= maskTrailingOnes<uint64_t>(type.bits);
  std::memcpy(&bytes[index * type.bytes()], &bits, type.bytes());
}

int64_t Array::asInteger(size_t index) const {
  return type.isUnsigned || type.bits == 1 ? bits(index) : SignExtend64(bits(index), type.bits);
}

double Array::asFloat(size_t index) const {
  if (type.bits == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits(index)));
  return APFloat(semanticsOf(type), APInt(type.bits, bits(index))).convertToDouble();
}

void Array::setFloat(size_t index, double value) {
  if (type.bits == 32)
    return setBits(index, std::bit_cast<uint32_t>(static_cast<float>(value)));
  APFloat rounded(value);
  bool losesInfo = false;
  rounded.convert(semanticsOf(type), APFloat::rmNearestTiesToEven, &losesInfo);
  setBits(index, rounded.bitcastToAPInt().getZExtValue());
}

std::string Array::format(size_t index) const {
  if (!isFloat(type))
    return type.isUnsigned ? std::to_string(bits(index)) : std::to_string(asInteger(index));
  std::string text;
  raw_string_ostream(text) << llvm::format("%.*g", type.bits == 64 ? 17 : 9, asFloat(index));
  return text;
}

std::string Array::subscript(size_t index) const {
  std::vector<std::string> parts(shape.size());
  for (size_t dim = shape.size(); dim-- > 0; index /= shape[dim])
    parts[dim] = std::to_string(index % shape[dim]);
  return parts.empty() ? "" : "[" + join(parts, ", ") + "]";
}

Layout Layout::choose(const Parameter &parameter, ArrayRef<int64_t> sizes) {
  constexpr int64_t gap = 3;
  // No memory is this large, so an absurd layout stays absurd, and its sums do not overflow.
  auto bounded = [](int64_t value) { return std::clamp<int64_t>(value, INT32_MIN, INT32_MAX); };
  Layout layout{sizes, std::vector<int64_t>(sizes.size())};
  bool isDense = parameter.strides.empty();
  int64_t span = 1, below = 0;
  auto take = [&](size_t dim, int64_t stride) {
    int64_t reach = stride * std::max<int64_t>(sizes[dim] - 1, 0);
    layout.strides[dim] = stride;
    span += std::abs(reach);
    below -= std::min<int64_t>(reach, 0);
  };
  // The strides that are ours to choose step over everything that the fixed ones reach.
  for (size_t dim = 0; dim < parameter.strides.size(); ++dim)
    if (parameter.strides[dim] != Parameter::dynamic)
      take(dim, bounded(parameter.strides[dim]));
  for (size_t dim = sizes.size(); dim-- > 0;)
    if (isDense || parameter.strides[dim] == Parameter::dynamic)
      take(dim, isDense ? span : span + 1);
  layout.offset = parameter.offset == Parameter::dynamic ? below + gap : bounded(parameter.offset);
  layout.lead = std::max<int64_t>(below - layout.offset, 0);
  return layout;
}

int64_t Layout::extent() const {
  if (countElements(sizes) == 0)
    return lead + std::max<int64_t>(offset, 0);
  int64_t last = offset;
  for (auto [size, stride] : zip(sizes, strides))
    last += std::max<int64_t>(stride * (size - 1), 0);
  return lead + std::max<int64_t>(last + 1, 0);
}

void Layout::forEach(function_ref<void(size_t, int64_t)> visit) const {
  std::vector<int64_t> point(sizes.size());
  int64_t position = lead + offset;
  for (size_t index = 0, count = countElements(sizes); index < count; ++index) {
    visit(index, position);
    for (size_t dim = sizes.size(); dim-- > 0;) {
      position += strides[dim];
      if (++point[dim] < sizes[dim])
        break;
      position -= strides[dim] * sizes[dim];
      point[dim] = 0;
    }
  }
}

static bool isContiguous(const Layout &layout) {
  return layout.strides == Layout::choose({}, layout.sizes).strides;
}

void Layout::scatter(const Array &array, uint8_t *storage) const {
  int64_t width = array.type.bytes();
  if (isContiguous(*this)) {
    copy(array.bytes, storage + (lead + offset) * width);
    return;
  }
  forEach([&](size_t index, int64_t position) {
    std::memcpy(storage + position * width, &array.bytes[index * width], width);
  });
}

Array Layout::gather(ScalarType type, const uint8_t *storage) const {
  Array array(type, sizes);
  int64_t width = type.bytes();
  if (isContiguous(*this)) {
    std::copy_n(storage + (lead + offset) * width, array.bytes.size(), array.bytes.begin());
    return array;
  }
  forEach([&](size_t index, int64_t position) {
    std::memcpy(&array.bytes[index * width], storage + position * width, width);
  });
  return array;
}

} // namespace sluice::reference
