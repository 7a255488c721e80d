#include "target/Target.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/RISCVISAInfo.h"

#include <toml++/toml.h>

#include <set>

namespace sluice {
namespace {

constexpr uint32_t formatVersion = 1;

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

  bool has(const std::string &key) const { return root.at_path(key).node() != nullptr; }

  /// Records a mistake in the value of a key that was read before.
  void refuse(const std::string &key, const llvm::Twine &cause) {
    if (const toml::node *node = find(key))
      fail(*node, ("'" + key + "' " + cause).str());
  }

  void region(const std::string &table, MemoryRegion &region) {
    region.base = number(table + ".base", 0, UINT32_MAX);
    region.bytes = powerOfTwo(table + ".bytes", 4096, 1U << 30);
  }

  llvm::Error finish() {
    refuseUnknownKeys(root, "");
    return mistake.empty() ? llvm::Error::success() : errorAt(file, mistakeAt, mistake);
  }

private:
  const toml::node *find(const std::string &key) {
    known.insert(key);
    const toml::node *node = root.at_path(key).node();
    if (!node)
      fail(root, "missing key '" + key + "'");
    return node;
  }

  void refuseUnknownKeys(const toml::table &table, const std::string &prefix) {
    for (const auto &[name, node] : table) {
      std::string key = prefix + std::string(name.str());
      if (node.is_table())
        refuseUnknownKeys(*node.as_table(), key + ".");
      else if (!known.contains(key))
        fail(node, "unknown key '" + key + "'");
    }
  }

  void fail(const toml::node &node, std::string cause) {
    if (!mistake.empty())
      return;
    mistake = std::move(cause);
    mistakeAt = node.source().begin;
  }

  const toml::table &root;
  llvm::StringRef file;
  std::set<std::string> known;
  std::string mistake;
  toml::source_position mistakeAt{};
};

void readIsa(Reader &read, Target &target) {
  auto isa = llvm::RISCVISAInfo::parseArchString(target.core.isa, false);
  if (!isa)
    return read.refuse("core.isa", "is not a RISC-V ISA: " + llvm::toString(isa.takeError()));
  if ((*isa)->getXLen() != 32 || !(*isa)->hasExtension("i") || !(*isa)->hasExtension("m"))
    return read.refuse("core.isa", "must start with rv32im");
  if ((*isa)->getMinVLen() > target.vector.registerBits)
    return read.refuse("core.isa", "promises longer registers than 'vector.register_bits'");
  target.core.hasFloats = (*isa)->hasExtension("f");
  target.vector.hasIntegers = (*isa)->hasExtension("zve32x");
  target.vector.hasFloats = (*isa)->hasExtension("zve32f");
}

/// Every one of these keys is optional.
void readDmaLimits(Reader &read, Target::Dma &dma) {
  if (read.has("dma.binding")) {
    std::string binding = read.text("dma.binding");
    if (binding == "call")
      dma.binding = Target::Dma::Binding::Call;
    else if (binding != "registers")
      read.refuse("dma.binding", "must be \"registers\" or \"call\"");
  }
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
  read.number("format", formatVersion, formatVersion);
  target.name = read.text("name");
  target.core.isa = read.text("core.isa");
  target.core.floatLatency = read.number("core.float_latency", 1, 32);
  target.vector.registerBits = read.powerOfTwo("vector.register_bits", 128, 4096);
  target.vector.datapathBits =
      read.powerOfTwo("vector.datapath_bits", 64, target.vector.registerBits);
  target.vector.queueDepth = read.number("vector.queue_depth", 1, 64);
  readIsa(read, target);
  read.region("code", target.code);
  read.region("scratchpad", target.scratchpad);
  target.scratchpad.banks = read.powerOfTwo("scratchpad.banks", 4, 256);
  target.dma.base = read.number("dma.base", 0, UINT32_MAX);
  target.dma.rank = read.number("dma.rank", 1, 3);
  target.dma.tags = read.number("dma.tags", 1, 64);
  target.dma.queueDepth = read.number("dma.queue_depth", 1, 256);
  target.dma.burstsInFlight = read.number("dma.bursts_in_flight", 1, 256);
  target.dma.descriptorCycles = read.number("dma.descriptor_cycles", 0, 1000);
  target.dma.rowCycles = read.number("dma.row_cycles", 0, 1000);
  readDmaLimits(read, target.dma);
  read.region("dram", target.dram);
  target.dram.bytesPerCycle = read.powerOfTwo("dram.bytes_per_cycle", 4, 128);
  target.dram.latency = read.number("dram.latency", 1, 100'000);
  if (llvm::Error error = read.finish())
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
