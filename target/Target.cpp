#include "target/Target.h"

#include "target/DmaRegisters.h"
#include "target/Xdma.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/RISCVISAInfo.h"

#include <toml++/toml.h>

#include <set>

namespace sluice {
namespace {

constexpr uint32_t formatVersion = 1;
constexpr uint32_t page = 4096;

struct Profile {
  llvm::StringRef name, text;
};
constexpr Profile profiles[] = {
#include "target/Profiles.inc"
};

llvm::Error errorAt(llvm::StringRef file, toml::source_position at, const llvm::Twine &cause) {
  return llvm::createStringError(llvm::formatv("{0}:{1}:{2}: error: ", file, at.line, at.column) +
                                 cause);
}

bool overlap(MemoryRegion a, MemoryRegion b) { return a.contains(b.base) || b.contains(a.base); }

/// Reads keys from a description and keeps the first mistake.
class Reader {
public:
  Reader(const toml::table &root, llvm::StringRef file) : root(root), file(file) {}

  std::string text(const std::string &key) {
    const toml::node *node = find(key);
    if (node && !node->is_string())
      fail(*node, "'" + key + "' must be a string");
    return node ? node->value_or("") : "";
  }

  uint32_t number(const std::string &key, uint32_t least, uint32_t most) {
    const toml::node *node = find(key);
    std::optional<int64_t> value = node ? node->value_exact<int64_t>() : std::nullopt;
    if (value && *value >= least && *value <= most)
      return *value;
    if (node)
      fail(*node, llvm::formatv("'{0}' must be an integer from {1} to {2}", key, least, most));
    return least;
  }

  uint32_t powerOfTwo(const std::string &key, uint32_t least, uint32_t most) {
    uint32_t value = number(key, least, most);
    if (!llvm::isPowerOf2_32(value))
      fail(*find(key), "'" + key + "' must be a power of two");
    return value;
  }

  bool has(const std::string &key) {
    known.insert(key);
    return root.at_path(key).node() != nullptr;
  }

  /// Records a mistake in the value of a key that was read before.
  void refuse(const std::string &key, const llvm::Twine &cause) {
    if (const toml::node *node = find(key))
      fail(*node, ("'" + key + "' " + cause).str());
  }

  void region(const std::string &table, MemoryRegion &region) {
    uint32_t bytes = number(table + ".bytes", page, 1U << 30);
    if (bytes % page)
      refuse(table + ".bytes", "must be a multiple of " + llvm::Twine(page));
    region = place(table, bytes);
  }

  /// Adds a table's range of addresses to the memory map.
  MemoryRegion place(const std::string &table, uint32_t bytes) {
    std::string key = table + ".base";
    MemoryRegion region{number(key, 0, UINT32_MAX), bytes};
    uint64_t end = uint64_t{region.base} + bytes;
    if (region.base % 4)
      refuse(key, "must be a multiple of 4");
    if (end > uint64_t{1} << 32)
      refuse(key, "puts the end of [" + table + "] beyond 32 bits");
    for (const auto &[name, other] : memoryMap)
      if (overlap(region, other))
        refuse(key, llvm::formatv("makes [{0}] overlap [{1}], which has {2} bytes from {3:x8}",
                                  table, name, other.bytes, other.base));
    memoryMap.emplace_back(table, region);
    return region;
  }

  /// The first page from `wanted` on that is in no memory. Three memories cannot fill them all.
  uint32_t freePage(uint32_t wanted) const {
    MemoryRegion region{llvm::alignDown(wanted, page), page};
    while (!region.base || llvm::any_of(llvm::make_second_range(memoryMap),
                                        [&](MemoryRegion other) { return overlap(region, other); }))
      region.base += page;
    return region.base;
  }

  bool hasFailed() const { return !mistake.empty(); }

  llvm::Error firstMistake() const {
    return hasFailed() ? errorAt(file, mistakeAt, mistake) : llvm::Error::success();
  }

  /// A misspelt key is missing too, but its own line says more.
  void refuseUnknownKeys() {
    std::string earlier = std::exchange(mistake, "");
    refuseUnknownKeys(root, "");
    if (!hasFailed())
      mistake = earlier;
  }

private:
  const toml::node *find(const std::string &key) {
    known.insert(key);
    const toml::node *node = root.at_path(key).node();
    if (!node) {
      const toml::node *table = root.get(llvm::StringRef(key).split('.').first);
      fail(table ? *table : root, "missing key '" + key + "'");
    }
    return node;
  }

  void refuseUnknownKeys(const toml::table &table, const std::string &prefix) {
    for (const auto &[name, node] : table) {
      std::string key = prefix + std::string(name.str());
      if (node.is_table())
        refuseUnknownKeys(*node.as_table(), key + ".");
      else if (!known.contains(key))
        fail(node, "unknown key '" + key + "'" + suggestion(key));
    }
  }

  std::string suggestion(llvm::StringRef key) const {
    constexpr unsigned slips = 2;
    for (const std::string &candidate : known)
      if (!root.at_path(candidate) && key.edit_distance_insensitive(candidate) <= slips)
        return "; did you mean '" + candidate + "'?";
    return "";
  }

  void fail(const toml::node &node, std::string cause) {
    if (hasFailed())
      return;
    mistake = std::move(cause);
    mistakeAt = node.source().begin;
  }

  const toml::table &root;
  llvm::StringRef file;
  std::set<std::string> known;
  std::vector<std::pair<std::string, MemoryRegion>> memoryMap;
  std::string mistake;
  toml::source_position mistakeAt{};
};

/// Gives the register length that the ISA promises.
uint32_t readIsa(Reader &read, Target &target) {
  target.core.isa = read.text("core.isa");
  auto isa = llvm::RISCVISAInfo::parseArchString(target.core.isa, false);
  if (!isa) {
    read.refuse("core.isa", "is not a RISC-V ISA: " + llvm::toString(isa.takeError()));
    return 0;
  }
  if ((*isa)->getXLen() != 32 || !(*isa)->hasExtension("i") || !(*isa)->hasExtension("m"))
    read.refuse("core.isa", "must start with rv32im");
  target.core.hasFloats = (*isa)->hasExtension("f");
  target.vector.hasIntegers = (*isa)->hasExtension("zve32x");
  target.vector.hasFloats = (*isa)->hasExtension("zve32f");
  return (*isa)->getMinVLen();
}

void readVector(Reader &read, Target::Vector &vector, uint32_t promisedBits) {
  constexpr uint32_t fewestBits = 128;
  if (!vector.hasIntegers && !read.has("vector")) {
    // The models have a vector unit all the same.
    vector.registerBits = vector.datapathBits = fewestBits;
    vector.queueDepth = 2;
    return;
  }
  vector.registerBits = read.powerOfTwo("vector.register_bits", fewestBits, 4096);
  vector.datapathBits = read.powerOfTwo("vector.datapath_bits", 64, vector.registerBits);
  vector.queueDepth = read.number("vector.queue_depth", 1, 64);
  if (promisedBits > vector.registerBits)
    read.refuse("core.isa", "promises longer registers than 'vector.register_bits'");
}

void readDma(Reader &read, Target::Dma &dma) {
  using Binding = Target::Dma::Binding;
  std::string binding = read.has("dma.binding") ? read.text("dma.binding") : "registers";
  if (binding == "call")
    dma.binding = Binding::Call;
  else if (binding == "xdma")
    dma.binding = Binding::Xdma;
  else if (binding != "registers")
    read.refuse("dma.binding", R"(must be "registers", "call" or "xdma")");
  if (dma.binding == Binding::Registers)
    dma.base = read.place("dma", dma::windowBytes).base;
  else // Only the reference engine has registers then, and they may be anywhere.
    dma.base = read.freePage(read.has("dma.base") ? read.number("dma.base", 0, UINT32_MAX) : 0);
  dma.rank = read.number("dma.rank", 1, 3);
  if (dma.binding == Binding::Xdma && dma.rank > xdma::rank)
    read.refuse("dma.rank", "must be 1 or 2 for Xdma");
  dma.tags = read.number("dma.tags", 1, 64);
  dma.queueDepth = read.number("dma.queue_depth", 1, 256);
  dma.burstsInFlight = read.number("dma.bursts_in_flight", 1, 256);
  dma.descriptorCycles = read.number("dma.descriptor_cycles", 0, 1000);
  dma.rowCycles = read.number("dma.row_cycles", 0, 1000);
  if (read.has("dma.alignment"))
    dma.alignment = read.powerOfTwo("dma.alignment", 1, 64);
  if (read.has("dma.max_row_bytes"))
    dma.maxRowBytes = read.number("dma.max_row_bytes", dma.alignment, Target::Dma::unlimited);
  if (read.has("dma.max_count"))
    dma.maxCount = read.number("dma.max_count", 1, Target::Dma::unlimited);
  if (read.has("dma.max_stride"))
    dma.maxStride = read.number("dma.max_stride", 1, Target::Dma::unlimited);
}

llvm::Expected<Target> parseTarget(llvm::StringRef text, llvm::StringRef file) {
  toml::table root;
  try {
    root = toml::parse(std::string_view(text));
  } catch (const toml::parse_error &error) {
    return errorAt(file, error.source().begin, error.description());
  }

  Reader read(root, file);
  Target target;
  if (!read.has("format") || root["format"].value_exact<int64_t>() != formatVersion)
    read.refuse("format", llvm::formatv("must be {0} for this version of Sluice", formatVersion));
  if (read.hasFailed())
    return read.firstMistake();
  target.name = read.text("name");
  uint32_t promisedBits = readIsa(read, target);
  target.core.floatLatency = read.number("core.float_latency", 1, 32);
  readVector(read, target.vector, promisedBits);
  read.region("code", target.code);
  read.region("scratchpad", target.scratchpad);
  target.scratchpad.banks = read.powerOfTwo("scratchpad.banks", 4, 256);
  read.region("dram", target.dram);
  target.dram.bytesPerCycle = read.powerOfTwo("dram.bytes_per_cycle", 4, 128);
  target.dram.latency = read.number("dram.latency", 1, 100'000);
  readDma(read, target.dma);
  read.refuseUnknownKeys();
  if (llvm::Error error = read.firstMistake())
    return error;
  return target;
}

} // namespace

llvm::Expected<Target> loadTarget(llvm::StringRef nameOrPath) {
  for (const Profile &profile : profiles)
    if (profile.name == nameOrPath)
      return parseTarget(profile.text, profile.name);
  auto file = llvm::MemoryBuffer::getFile(nameOrPath);
  if (!file)
    return llvm::createStringError(nameOrPath + ": error: " + file.getError().message() +
                                   "; a target is base, tiny, wide or a TOML file");
  return parseTarget((*file)->getBuffer(), nameOrPath);
}

} // namespace sluice
