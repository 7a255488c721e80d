#include "sim/bringup/Coverage.h"

#include "sim/bringup/VectorClasses.h"
#include "sim/iss/VectorMemory.h"
#include "sim/random/AssemblyText.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

using namespace iss;
using llvm::StringRef;
using random::text;
using Mode = VectorAccess::Mode;

/// Two instructions meet if no more than this many lie between them.
constexpr size_t hazardWindow = 6;

constexpr StringRef units[] = {"integer", "divide", "reduce", "mask",
                               "permute", "float",  "load",   "store"};
constexpr StringRef accesses[] = {"scalar load", "scalar store", "vector load", "vector store"};
constexpr StringRef lengths[] = {"none", "part of a beat", "whole beats", "ragged", "the most"};
constexpr StringRef routes[] = {"in", "out", "copy", "code in", "code out"};

std::string scalarPoint(StringRef name) { return text("scalar instructions: {0}", name); }
std::string formPoint(const VectorOperation &operation, uint32_t form) {
  constexpr const char *operands[] = {"vector", "vector", "vector", "immediate",
                                      "scalar", "scalar", "scalar"};
  return text("vector forms: {0} of a {1}", operation.name, operands[form]);
}
std::string shapePoint(StringRef unit, VectorType type) {
  return text("units by element and group: {0} at e{1}, LMUL 2^{2}", unit, 8 << type.elementLog(),
              type.groupLog());
}
std::string lengthPoint(StringRef unit, StringRef length, bool masked) {
  return text("units by length and mask: {0}, {1}{2}", unit, length, masked ? ", masked" : "");
}
std::string modePoint(Mode mode, bool isStore, bool isSegment, int elementLog) {
  constexpr const char *names[] = {"unit-stride",    "first-only", "mask",
                                   "whole-register", "strided",    "indexed"};
  return text("vector accesses: {0} {1}{2} of e{3}", names[int(mode)], isSegment ? "segment " : "",
              isStore ? "store" : "load", 8 << elementLog);
}
std::string hazardPoint(StringRef kind, StringRef first, StringRef second) {
  return text("register hazards: {0}, {1} then {2}", kind, first, second);
}
std::string overlapPoint(StringRef first, StringRef second) {
  return text("memory hazards: {0} then {1}", first, second);
}
std::string besidePoint(StringRef access) { return text("beside a transfer: {0}", access); }
std::string routePoint(StringRef route, uint32_t rank) {
  return text("transfers: {0} of rank {1}", route, rank);
}
std::string alignmentPoint(uint32_t source, uint32_t destination) {
  return text("transfer alignments: byte {0} to byte {1}", source % 4, destination % 4);
}
std::string trapPoint(uint32_t cause) { return text("traps: cause {0}", cause); }

uint32_t setOf(const RegisterGroup &group) {
  return uint32_t(((uint64_t{1} << group.registers()) - 1) << group.first);
}

void addVectorPoints(std::vector<std::string> &points) {
  for (const VectorClass &kind : vectorClasses())
    for (const VectorOperation *operation : kind.operations)
      for (uint32_t form = 0; form < 7; ++form)
        if (operation->forms >> form & 1)
          points.push_back(formPoint(*operation, form));
  for (StringRef unit : units) {
    for (int log = unit == "float" ? 2 : 0; log < 3; ++log)
      for (int groupLog = log - 2; groupLog <= 3; ++groupLog)
        points.push_back(shapePoint(unit, VectorType::of(log, groupLog)));
    for (StringRef length : lengths)
      for (bool masked : {false, true})
        points.push_back(lengthPoint(unit, length, masked));
    for (StringRef second : units) {
      if (unit != "store")
        points.push_back(hazardPoint("read after write", unit, second));
      if (second != "store")
        points.push_back(hazardPoint("write after read", unit, second));
      if (unit != "store" && second != "store")
        points.push_back(hazardPoint("write after write", unit, second));
    }
  }
  for (int log = 0; log < 3; ++log)
    for (bool isStore : {false, true}) {
      for (Mode mode : {Mode::Unit, Mode::Strided, Mode::Indexed, Mode::FaultOnlyFirst})
        for (bool isSegment : {false, true})
          if (!isStore || mode != Mode::FaultOnlyFirst)
            points.push_back(modePoint(mode, isStore, isSegment, log));
      if (log == 0)
        points.push_back(modePoint(Mode::Mask, isStore, false, log));
      if (log == 0 || !isStore)
        points.push_back(modePoint(Mode::WholeRegister, isStore, false, log));
    }
}

} // namespace

std::vector<std::string> coveragePoints(const Target &target) {
  std::vector<std::string> points;
  for (const ScalarDefinition &definition : scalarDefinitions())
    if (StringRef(definition.name) != "mret")
      points.push_back(scalarPoint(definition.name));
  addVectorPoints(points);
  for (StringRef first : accesses) {
    points.push_back(besidePoint(first));
    for (StringRef second : accesses)
      if (first.ends_with("store") || second.ends_with("store"))
        points.push_back(overlapPoint(first, second));
  }
  for (StringRef route : routes)
    for (uint32_t rank = 1; rank <= target.dma.rank; ++rank)
      points.push_back(routePoint(route, rank));
  for (uint32_t pair = 0; pair < 16; ++pair)
    points.push_back(alignmentPoint(pair / 4, pair));
  for (uint32_t cause : {0, 2, 3, 4, 5, 6, 7, 11})
    points.push_back(trapPoint(cause));
  llvm::sort(points);
  points.erase(llvm::unique(points), points.end());
  return points;
}

CoverageWatch::Use CoverageWatch::seeVector(const Hart &hart, Instruction instruction) {
  Use use{.reads = instruction.masked()};
  if (instruction.isVectorMemory()) {
    VectorAccess access(instruction, hart.vtype);
    use.unit = access.isStore ? "store" : "load";
    (access.isStore ? use.reads : use.writes) |= setOf(access.data);
    if (access.mode == Mode::Indexed)
      use.reads |= setOf(access.indices);
    points.insert(
        modePoint(access.mode, access.isStore, access.data.fields > 1, access.data.elementLog));
    // These ignore the type, and most of them only prepare operands.
    if (access.mode == Mode::WholeRegister)
      return use;
  } else {
    const VectorOperation &operation = *findVectorOperation(instruction);
    use.unit = classOf(operation).unit;
    for (auto [position, group] : llvm::enumerate(operation.groups(instruction, hart.vtype)))
      (position ? use.reads : use.writes) |= group ? setOf(*group) : 0;
    points.insert(formPoint(operation, instruction.funct3()));
  }
  uint32_t beat = hart.target.vector.datapathBits / 8 >> hart.vtype.elementLog();
  size_t length = hart.vl == 0                                          ? 0
                  : hart.vl == hart.vtype.maxLength(hart.registerBytes) ? 4
                  : hart.vl < beat                                      ? 1
                  : hart.vl % beat                                      ? 3
                                                                        : 2;
  points.insert(shapePoint(use.unit, hart.vtype));
  points.insert(lengthPoint(use.unit, lengths[length], instruction.masked()));
  if (hart.vl == 0)
    use.reads = use.writes = 0;
  return use;
}

void CoverageWatch::seeTransfer(const Target &target, const sim::Transfer &transfer) {
  if (!rowCount(transfer))
    return;
  bool leaves = target.dram.contains(transfer.destination);
  size_t route = target.code.contains(transfer.source)   ? 3 + leaves
                 : target.dram.contains(transfer.source) ? 0
                                                         : 2 - leaves;
  points.insert(routePoint(routes[route], transfer.outer[1].count > 1   ? 3
                                          : transfer.outer[0].count > 1 ? 2
                                                                        : 1));
  points.insert(alignmentPoint(transfer.source, transfer.destination));
  tagsInFlight.insert(transfer.tag);
}

void CoverageWatch::see(const Hart &hart, const Effects &effects) {
  const Target &target = hart.target;
  Instruction instruction = effects.instruction;
  bool isCall = effects.trap && effects.trap->cause != control::IllegalInstruction;
  if (const ScalarDefinition *definition = findScalarDefinition(instruction);
      definition && (!effects.trap || isCall))
    points.insert(scalarPoint(definition->name));
  if (effects.trap) {
    points.insert(trapPoint(effects.trap->cause));
    return interrupt();
  }
  if (effects.transfer)
    seeTransfer(target, *effects.transfer);

  Use use = instruction.isVector() ? seeVector(hart, instruction) : Use{};
  for (const auto &element : llvm::concat<const Effects::Element>(effects.loads, effects.stores)) {
    if (uint32_t offset = element.address - target.dma.base; offset < dma::windowBytes) {
      if (offset >= dma::tagWait)
        tagsInFlight.erase(DmaEngine::tagAt(offset));
      continue;
    }
    use.access = accesses[2 * instruction.isVector() + !effects.stores.empty()];
    use.low = std::min<uint64_t>(use.low, element.address);
    use.high = std::max<uint64_t>(use.high, uint64_t{element.address} + element.bytes);
  }
  if (!use.access.empty() && !tagsInFlight.empty())
    points.insert(besidePoint(use.access));
  for (const Use &earlier : recent) {
    for (auto [kind, shared] : {std::pair{"read after write", earlier.writes & use.reads},
                                {"write after read", earlier.reads & use.writes},
                                {"write after write", earlier.writes & use.writes}})
      if (shared)
        points.insert(hazardPoint(kind, earlier.unit, use.unit));
    if (earlier.low < use.high && use.low < earlier.high)
      points.insert(overlapPoint(earlier.access, use.access));
  }
  recent.push_back(use);
  if (recent.size() > hazardWindow + 1)
    recent.pop_front();
}

} // namespace sluice::bringup
