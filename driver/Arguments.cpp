#include "driver/Arguments.h"

#include "sim/reference/Npy.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <random>

using namespace mlir;
using namespace sluice::reference;

namespace sluice::driver {
namespace {

/// The device computes indices in 32 bits.
constexpr int64_t indexLimit = int64_t{1} << 28;
/// A prime, so that no vector length or tile divides it.
constexpr int64_t usualSize = 37;
constexpr int64_t largestGuess = 1 << 16;

/// Where random integers come from, once the whole range has made the source fault.
constexpr std::pair<int64_t, int64_t> tameRanges[] = {{1, 100}, {1, 7}, {0, 1}, {1, 1}, {0, 0}};

bool fits(ArrayRef<int64_t> shape, ArrayRef<int64_t> declared) {
  return shape.size() == declared.size() &&
         llvm::all_of_zip(shape, declared, [](int64_t size, int64_t wanted) {
           return wanted == Parameter::dynamic || size == wanted;
         });
}

std::optional<std::vector<int64_t>> parseShape(StringRef word) {
  std::vector<int64_t> shape;
  for (StringRef size : llvm::split(word, 'x'))
    if (size.getAsInteger(10, shape.emplace_back()) || shape.back() < 0)
      return std::nullopt;
  return shape;
}

std::optional<Array> parseLiteral(StringRef word, ScalarType type) {
  Array value(type, {});
  word.consume_front("+");
  if (isFloat(type)) {
    APFloat number(semanticsOf(type));
    auto status =
        llvm::expectedToOptional(number.convertFromString(word, APFloat::rmNearestTiesToEven));
    if (!status || (*status & APFloat::opOverflow))
      return std::nullopt;
    value.setBits(0, number.bitcastToAPInt().getZExtValue());
    return value;
  }
  if (type.bits == 1 && (word == "true" || word == "false"))
    word = word == "true" ? "1" : "0";
  bool isNegative = word.consume_front("-");
  uint64_t magnitude = 0;
  if (word.getAsInteger(word.consume_front_insensitive("0x") ? 16 : 10, magnitude) ||
      magnitude > (isNegative ? uint64_t{1} << (type.bits - 1) : llvm::maxUIntN(type.bits)))
    return std::nullopt;
  value.setBits(0, isNegative ? -magnitude : magnitude);
  return value;
}

FailureOr<Array> readArray(const Port &port, StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return port.refuse() << "needs a .npy file, and '" << path
                         << "' cannot be read: " << file.getError().message();
  llvm::Expected<Array> array = parseNpy((*file)->getBuffer(), port.parameter.type);
  if (!array)
    return port.refuse() << "is given '" << path << "', which " << toString(array.takeError());
  return std::move(*array);
}

LogicalResult checkIndices(const Port &port, const Array &value) {
  if (value.type.kind != ScalarType::Kind::Index && !port.limit)
    return success();
  int64_t limit = std::min(port.limit.value_or(indexLimit), indexLimit);
  for (size_t index = 0; index < value.size(); ++index)
    if (value.asInteger(index) > limit || value.asInteger(index) < -limit)
      return port.refuse() << "is given " << value.format(index) << ", and must be within +-"
                           << limit << " for the device's 32-bit indices to hold what comes of it";
  return success();
}

void randomise(Array &array, std::mt19937_64 &random, unsigned tameness) {
  for (size_t index = 0, size = array.size(); index < size; ++index) {
    uint64_t bits = random();
    if (isFloat(array.type)) {
      // No value is near zero, so that no term of a sum is small enough to go missing unseen.
      double magnitude = 0.25 + 0.75 * std::ldexp(double(bits >> 11), -53);
      array.setFloat(index, (bits & 1) && tameness < 2 ? -magnitude : magnitude);
    } else if (tameness > 0) {
      auto [low, high] = tameRanges[tameness - 1];
      array.setBits(index, low + bits % (high - low + 1));
    } else {
      array.setBits(index, array.type.kind == ScalarType::Kind::Index ? bits % largestGuess : bits);
    }
  }
}

} // namespace

LogicalResult Arguments::parseWord(Entry &entry, StringRef word) const {
  const Port &port = *entry.port;
  const Parameter &parameter = port.parameter;
  if (!parameter.isArray && !word.ends_with_insensitive(".npy")) {
    entry.value = parseLiteral(word, parameter.type);
    if (!entry.value)
      return port.refuse() << "needs a number that fits " << nameOf(parameter.type) << ", not '"
                           << word << "'";
  } else if (auto shape = parseShape(word)) {
    entry.shape = *shape;
  } else {
    entry.value = readArray(port, word);
    if (!entry.value)
      return failure();
    entry.shape = entry.value->shape;
  }
  if (!fits(entry.shape, parameter.sizes))
    return port.refuse() << "has shape " << formatShape(parameter.sizes) << ", but '" << word
                         << "' has shape " << formatShape(entry.shape);
  if (llvm::any_of(entry.shape, [](int64_t size) { return size > indexLimit; }))
    return port.refuse() << "is given shape " << formatShape(entry.shape)
                         << ", and the device takes no size beyond " << indexLimit;
  return entry.value ? checkIndices(port, *entry.value) : success();
}

FailureOr<Arguments> Arguments::parse(const Kernel &kernel, ArrayRef<std::string> words,
                                      uint64_t dramBytes) {
  if (words.size() > kernel.arguments.size())
    return emitError(kernel.location())
           << "@" << kernel.entry << " takes " << kernel.arguments.size() << " arguments, and "
           << words.size() << " were given";
  Arguments arguments;
  arguments.dramBytes = dramBytes;
  for (auto [number, port] : llvm::enumerate(kernel.arguments)) {
    Entry &entry = arguments.entries.emplace_back(Entry{&port, {}, port.parameter.sizes});
    entry.grown.resize(entry.shape.size());
    if (number < words.size() && words[number] != "_" &&
        failed(arguments.parseWord(entry, words[number])))
      return failure();
  }
  for (const Entry &entry : arguments.entries) {
    std::vector<int64_t> shape = arguments.chooseShape(entry);
    uint64_t room = dramBytes / entry.port->parameter.type.bytes();
    if (countElements(shape) > room ||
        uint64_t(Layout::choose(entry.port->parameter, shape).extent()) > room)
      return entry.port->refuse() << "of shape " << formatShape(shape) << " does not fit the "
                                  << dramBytes << " bytes of DRAM";
  }
  return arguments;
}

LogicalResult Arguments::requireData() const {
  for (const Entry &entry : entries)
    if (!entry.value)
      return entry.port->refuse() << "needs "
                                  << (entry.port->parameter.isArray ? "a .npy file" : "a number")
                                  << ": give all " << entries.size()
                                  << " arguments, or use 'sluice check' for random data";
  return success();
}

LogicalResult Arguments::requireRoom() const {
  uint64_t left = dramBytes;
  for (const Entry &entry : entries) {
    const Parameter &parameter = entry.port->parameter;
    if (!parameter.isArray || entry.port->inScratchpad)
      continue;
    uint64_t bytes =
        Layout::choose(parameter, chooseShape(entry)).extent() * parameter.type.bytes();
    if (bytes > left)
      return entry.port->refuse() << "takes " << bytes << " bytes, and the arrays before it leave "
                                  << left << " of the DRAM";
    left -= bytes;
  }
  return success();
}

LogicalResult Arguments::requireShapes() const {
  for (const Entry &entry : entries) {
    const Parameter &parameter = entry.port->parameter;
    if (llvm::is_contained(entry.shape, Parameter::dynamic))
      return entry.port->refuse() << "needs a shape, such as 64x48, to be specialized for";
    if (!parameter.isArray && !isFloat(parameter.type) && !entry.value)
      return entry.port->refuse() << "needs a number to be specialized for";
  }
  return success();
}

/// The smallest size that the user gave, so that loops over a chosen size stay inside it.
int64_t Arguments::defaultSize() const {
  std::optional<int64_t> smallest;
  auto consider = [&](int64_t size) {
    if (size >= 0)
      smallest = std::min(size, smallest.value_or(size));
  };
  for (const Entry &entry : entries) {
    for (auto [size, declared] : llvm::zip(entry.shape, entry.port->parameter.sizes))
      if (declared == Parameter::dynamic)
        consider(size);
    if (entry.port->isSize && entry.value && entry.value->asInteger(0) <= largestGuess)
      consider(entry.value->asInteger(0));
  }
  return smallest.value_or(usualSize);
}

std::vector<int64_t> Arguments::chooseShape(const Entry &entry) const {
  std::vector<int64_t> shape = entry.shape;
  for (auto [size, grown] : llvm::zip(shape, entry.grown))
    if (size == Parameter::dynamic)
      size = std::max(grown, defaultSize());
  return shape;
}

std::vector<Array> Arguments::make(uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::vector<Array> values;
  for (const Entry &entry : entries) {
    if (entry.value) {
      values.push_back(*entry.value);
      continue;
    }
    Array &value = values.emplace_back(entry.port->parameter.type, chooseShape(entry));
    if (entry.port->isSize && tameness < 2)
      value.setBits(0, defaultSize());
    else
      randomise(value, random, tameness);
  }
  return values;
}

bool Arguments::grow(const SourceFault::Overrun &overrun) {
  Entry &entry = entries[overrun.argument];
  if (entry.shape[overrun.dimension] != Parameter::dynamic || overrun.subscript >= largestGuess)
    return false;
  int64_t size = chooseShape(entry)[overrun.dimension];
  entry.grown[overrun.dimension] = std::max(overrun.subscript + 1, 2 * size);
  constexpr uint64_t shareOfDram = 16;
  return overrun.subscript >= size &&
         countElements(chooseShape(entry)) * entry.port->parameter.type.bytes() <=
             dramBytes / shareOfDram;
}

bool Arguments::avoid(const SourceFault &fault) {
  if (fault.overrun && grow(*fault.overrun))
    return true;
  for (Entry &entry : entries)
    llvm::fill(entry.grown, 0);
  bool isAnyRandom = llvm::any_of(entries, [](const Entry &entry) { return !entry.value; });
  if (!isAnyRandom || tameness == std::size(tameRanges))
    return false;
  ++tameness;
  return true;
}

} // namespace sluice::driver
