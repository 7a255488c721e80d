#include "sim/reference/Npy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace sluice::reference {
namespace {

constexpr StringLiteral magic = "\x93NUMPY";

struct Dtype {
  char kind = 0;
  unsigned bytes = 0;

  /// NumPy has no bfloat16: such an array travels as its bits.
  static Dtype of(ScalarType type, bool isUnsigned) {
    if (type.kind == ScalarType::Kind::Float)
      return {'f', type.bytes()};
    if (type.bits == 1)
      return {'b', 1};
    return {isUnsigned || isFloat(type) ? 'u' : 'i', type.bytes()};
  }

  bool holds(ScalarType type) const {
    if (bytes != type.bytes())
      return false;
    bool isRaw = kind == 'V' && type.kind == ScalarType::Kind::BrainFloat;
    return isRaw || kind == of(type, false).kind || kind == of(type, true).kind;
  }

  std::string name() const {
    std::string bits = std::to_string(bytes * 8);
    switch (kind) {
    case 'b':
      return "bool";
    case 'i':
      return "int" + bits;
    case 'u':
      return "uint" + bits;
    case 'f':
      return "float" + bits;
    case 'c':
      return "complex" + bits;
    default:
      return std::string("dtype '") + kind + "'";
    }
  }
};

struct Header {
  Dtype dtype;
  bool isBigEndian = false;
  bool isFortran = false;
  std::vector<int64_t> shape;
};

/// The groups that `pattern` finds in the value of `key`, in a Python dictionary; empty if none.
SmallVector<StringRef> findValue(StringRef dictionary, StringRef key, StringRef pattern) {
  SmallVector<StringRef> groups;
  Regex(("['\"]" + key + "['\"] *: *" + pattern).str()).match(dictionary, &groups);
  return groups;
}

Expected<Header> parseHeader(StringRef text) {
  if (!findValue(text, "descr", "\\[").empty())
    return createStringError("holds records; save one field as an array of its own");
  auto descr = findValue(text, "descr", "['\"]([<>|=]?)([a-zA-Z])([0-9]*)");
  auto order = findValue(text, "fortran_order", "(True|False)");
  auto shape = findValue(text, "shape", "\\(([^)]*)\\)");
  if (descr.empty() || order.empty() || shape.empty())
    return createStringError("has a damaged header");

  Header header{{descr[2].front()}, descr[1] == ">", order[1] == "True"};
  to_integer(descr[3], header.dtype.bytes, 10);
  for (StringRef size : split(shape[1], ',')) {
    size = size.trim().rtrim('L');
    if (!size.empty() && (size.getAsInteger(10, header.shape.emplace_back()) || size[0] == '-'))
      return createStringError("has a damaged shape");
  }
  return header;
}

/// Takes the header's text off the front of `contents`.
Expected<StringRef> takeHeader(StringRef &contents) {
  if (contents.starts_with("PK"))
    return createStringError("is a .npz archive; save each array with numpy.save");
  if (!contents.consume_front(magic))
    return createStringError("is not a .npy file");
  constexpr size_t versionBytes = 2;
  if (contents.size() >= versionBytes + sizeof(uint32_t)) {
    unsigned version = static_cast<uint8_t>(contents[0]);
    if (version < 1 || version > 3)
      return createStringError("has .npy version %u, and only 1 to 3 are known", version);
    const char *field = contents.data() + versionBytes;
    size_t length =
        version == 1 ? support::endian::read16le(field) : support::endian::read32le(field);
    contents = contents.drop_front(versionBytes + (version == 1 ? 2 : 4));
    if (length <= contents.size()) {
      StringRef text = contents.take_front(length);
      contents = contents.drop_front(length);
      return text;
    }
  }
  return createStringError("is cut off in its header");
}

/// The file's integers fill their bytes, and the array's have zeros above their own bits.
Expected<Array> narrowIntegers(Array array) {
  Array wide = array;
  wide.type.bits = 8 * array.type.bytes();
  for (size_t index = 0; index < array.size(); ++index) {
    if (!isIntN(array.type.bits, wide.asInteger(index)) &&
        !isUIntN(array.type.bits, wide.bits(index)))
      return createStringError("holds " + wide.format(index) + ", a number of more than " +
                               Twine(array.type.bits) + " bits");
    array.setBits(index, wide.bits(index));
  }
  return array;
}

} // namespace

Expected<Array> parseNpy(StringRef contents, ScalarType type) {
  Expected<StringRef> text = takeHeader(contents);
  if (!text)
    return text.takeError();
  Expected<Header> header = parseHeader(*text);
  if (!header)
    return header.takeError();
  if (!header->dtype.holds(type)) {
    std::string wanted = Dtype::of(type, type.isUnsigned).name();
    return createStringError("holds " + header->dtype.name() + " where " + nameOf(type) +
                             " is wanted; save it as " + wanted +
                             (type.kind == ScalarType::Kind::BrainFloat ? " bit patterns" : ""));
  }
  uint64_t bytes = SaturatingMultiply<uint64_t>(countElements(header->shape), type.bytes());
  if (bytes > contents.size())
    return createStringError("is cut off: shape " + formatShape(header->shape) + " takes " +
                             Twine(bytes) + " bytes, and there are " + Twine(contents.size()));

  Array array(type, header->shape);
  if (bytes != 0) {
    Layout layout = Layout::choose({}, header->shape);
    if (header->isFortran) {
      layout.strides = Layout::choose({}, to_vector(reverse(header->shape))).strides;
      std::ranges::reverse(layout.strides);
    }
    array = layout.gather(type, contents.bytes_begin());
  }
  array.type.isUnsigned = header->dtype.kind == 'u' && !isFloat(type);
  if (header->isBigEndian)
    for (auto element = array.bytes.begin(); element != array.bytes.end(); element += type.bytes())
      std::reverse(element, element + type.bytes());
  if (type.bits == 1)
    for (uint8_t &byte : array.bytes)
      byte = byte != 0;
  else if (type.bits < 8 * type.bytes())
    return narrowIntegers(std::move(array));
  return array;
}

std::string printNpy(const Array &array) {
  Dtype dtype = Dtype::of(array.type, array.type.isUnsigned);
  std::string header = std::string("{'descr': '") + (dtype.bytes == 1 ? '|' : '<') + dtype.kind +
                       std::to_string(dtype.bytes) + "', 'fortran_order': False, 'shape': (";
  for (int64_t size : array.shape)
    header += std::to_string(size) + ", ";
  header += "), }";
  constexpr size_t prefixBytes = magic.size() + 4, alignment = 64;
  header.resize(alignTo(prefixBytes + header.size() + 1, alignment) - prefixBytes - 1, ' ');
  header += '\n';

  // An integer that does not fill its bytes is extended to them.
  Array wide = array;
  wide.type.bits = dtype.bytes * 8;
  if (wide.type.bits != array.type.bits)
    for (size_t index = 0; index < array.size(); ++index)
      wide.setBits(index, array.asInteger(index));

  std::string versionAndLength = {1, 0, static_cast<char>(header.size() & 0xff),
                                  static_cast<char>(header.size() >> 8)};
  return magic.str() + versionAndLength + header + toStringRef(wide.bytes).str();
}

} // namespace sluice::reference
