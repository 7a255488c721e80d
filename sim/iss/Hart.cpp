#include "sim/iss/Hart.h"

#include "sim/iss/Disassemble.h"
#include "sim/iss/VectorMemory.h"
#include "sim/iss/VectorOperation.h"
#include "target/DmaRegisters.h"
#include "target/Xdma.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using Status = sluice::sim::RunResult::Status;

namespace sluice::iss {

static_assert(std::endian::native == std::endian::little, "registers and memories are host bytes");

constexpr uint32_t cacheEntries = 1 << 13;

/// The models have one ISA, of which a description may promise only a part.
static bool isInIsa(Instruction instruction, const Target &target) {
  constexpr uint32_t floatVector = 1, floatScalar = 5;
  if (instruction.isVectorArithmetic() &&
      is_contained({floatVector, floatScalar}, instruction.funct3()))
    return target.vector.hasFloats;
  if (instruction.isVectorMemory() || instruction.opcode() == opcode::vector)
    return target.vector.hasIntegers;
  return target.core.hasFloats ||
         !is_contained({opcode::loadFloat, opcode::storeFloat, opcode::floating, opcode::fmadd,
                        opcode::fmsub, opcode::fnmsub, opcode::fnmadd},
                       instruction.opcode());
}

Decoded Hart::decode(Instruction instruction) const {
  Decoded decoded{instruction};
  decoded.operation = findVectorOperation(instruction);
  decoded.execute = [](Hart &hart, Decoded &self) { hart.illegal(self); };
  if (sanitizer && !isInIsa(instruction, target))
    decoded.execute = [](Hart &hart, Decoded &) {
      hart.objects("an instruction that is not in " + hart.target.core.isa);
    };
  else if (instruction.opcode() == xdma::opcode && target.dma.binding == Target::Dma::Binding::Xdma)
    decoded.execute = XdmaUnit::execute;
  else if (instruction.isVectorMemory())
    decoded.execute = executeVectorMemory;
  else if (decoded.operation)
    decoded.execute = executeVectorArithmetic;
  else if (const ScalarDefinition *definition = findScalarDefinition(instruction))
    decoded.execute = definition->execute;
  return decoded;
}

Hart::Hart(const Target &target, const sim::DeviceOptions &options)
    : target(target), registerBytes(target.vector.registerBits / 8), memory(target),
      dma(this->target, memory, options.transferSeed), vectorRegisters(32 * registerBytes),
      results(8 * registerBytes), broadcast(8 * registerBytes), program(options.program),
      code(memory.find(target.code.base, target.code.bytes)), cache(cacheEntries, decode({})) {
  if (options.sanitizer.enabled)
    sanitizer.emplace(this->target, options, [this](uint32_t at) { return describe(at); });
}

void Hart::start(const sim::RunRequest &request) {
  static_cast<ControlState &>(*this) = {};
  pc = request.entry;
  tohost = request.tohost;
  transferLimit = stepLimit = request.cycleLimit ? request.cycleLimit : UINT64_MAX;
  outcome.reset();
  dma.reset();
  xdma.reset();
  if (sanitizer)
    sanitizer->reset();
}

[[gnu::always_inline]] inline void Hart::execute() {
  nextPc = pc + 4;
  const uint8_t *bytes = nullptr;
  if (uint32_t offset = pc - target.code.base; offset < target.code.bytes) [[likely]] {
    bytes = code + offset;
  } else if (isInDram(pc)) {
    bytes = memory.find(pc, 4);
    ++directAccesses;
  }
  if (bytes) [[likely]] {
    // Comparing words makes stores to code need no invalidation.
    uint32_t word = support::endian::read32le(bytes);
    Decoded &decoded = cache[pc / 4 % cacheEntries];
    if (decoded.word != word) [[unlikely]]
      decoded = decode({word});
    decoded.execute(*this, decoded);
  } else {
    raise(Cause::FetchFault, pc);
  }
  pc = nextPc;
  ++steps;
}

void Hart::run(uint64_t budget) {
  for (budget = std::min(budget, stepLimit - steps); budget && !outcome; --budget)
    execute();
  if (!outcome && steps >= stepLimit)
    timeOut();
  dma.letTimePass(steps);
}

Effects Hart::step() {
  Effects recorded{pc};
  if (const uint8_t *bytes = memory.find(pc, 4))
    recorded.instruction.word = support::endian::read32le(bytes);
  uint32_t oldFlags = fp.flags, oldSaturation = vxsat;
  effects = &recorded;
  run(1);
  effects = nullptr;
  if (recorded.csrs.empty() && fp.flags != oldFlags)
    recorded.csrs.push_back(csr::fflags);
  if (recorded.csrs.empty() && vxsat != oldSaturation)
    recorded.csrs.push_back(csr::vxsat);
  return recorded;
}

sim::RunResult Hart::result() const {
  sim::RunResult ended = *outcome;
  ended.counters.instructions = steps - traps;
  ended.counters.dmaBytes = dma.bytesMoved();
  ended.counters.directAccesses = directAccesses;
  return ended;
}

static Error outsideMemories(uint32_t address, size_t bytes) {
  return createStringError(
      formatv("the {0} bytes at {1:x8} are not in one of the device's memories", bytes, address));
}

Error Hart::hostWrite(uint32_t address, ArrayRef<uint8_t> bytes) {
  uint8_t *to = memory.find(address, bytes.size());
  if (!to)
    return outsideMemories(address, bytes.size());
  copy(bytes, to);
  if (sanitizer)
    sanitizer->hostWrote(address, bytes.size());
  return Error::success();
}

Error Hart::hostRead(uint32_t address, MutableArrayRef<uint8_t> bytes) const {
  const uint8_t *from = memory.find(address, bytes.size());
  if (!from)
    return outsideMemories(address, bytes.size());
  std::copy_n(from, bytes.size(), bytes.begin());
  return Error::success();
}

std::string Hart::describe(uint32_t address) const {
  std::string text = formatv("pc {0:x8}", address);
  if (const uint8_t *bytes = memory.find(address, 4))
    text += " `" + disassemble(support::endian::read32le(bytes)) + "`";
  if (auto line = program ? program->sourceLine(address) : std::nullopt)
    text += " (" + *line + ")";
  return text;
}

void Hart::record(const Access &access, bool isStore, const void *bytes) {
  if (!effects)
    return;
  for (uint32_t offset = 0; offset < access.bytes; offset += access.elementBytes) {
    Effects::Element element{access.address + offset, access.elementBytes};
    std::memcpy(&element.value, static_cast<const uint8_t *>(bytes) + offset, element.bytes);
    (isStore ? effects->stores : effects->loads).push_back(element);
  }
}

void Hart::observe(Access access, bool isStore, const uint8_t *bytes) {
  if (isInDram(access.address))
    directAccesses += access.bytes / access.elementBytes;
  record(access, isStore, bytes);
  if (sanitizer)
    objects(sanitizer->access(access, isStore, pc));
}

bool Hart::reachesDmaRegister(uint32_t address, uint32_t bytes, Cause misaligned, Cause unmapped) {
  if (bytes == 4 && address % 4 == 0 && address - target.dma.base < dma::windowBytes &&
      target.dma.binding != Target::Dma::Binding::Xdma)
    return true;
  raise(address % bytes ? misaligned : unmapped, address);
  return false;
}

std::optional<uint32_t> Hart::loadOutsideMemory(uint32_t address, uint32_t bytes) {
  if (!reachesDmaRegister(address, bytes, Cause::LoadMisaligned, Cause::LoadFault))
    return std::nullopt;
  uint32_t offset = address - target.dma.base;
  uint32_t value = dma.readRegister(offset);
  if (offset >= dma::tagCount) {
    if (offset < dma::tagWait)
      value = timedValue.value_or(value);
    if (sanitizer && value == 0)
      sanitizer->sawTagFinish(DmaEngine::tagAt(offset));
  }
  record({address, bytes, bytes}, false, &value);
  return value;
}

void Hart::storeOutsideMemory(uint32_t address, uint32_t bytes, uint32_t value) {
  if (!reachesDmaRegister(address, bytes, Cause::StoreMisaligned, Cause::StoreFault))
    return;
  record({address, bytes, bytes}, true, &value);
  uint32_t offset = address - target.dma.base;
  std::optional<sim::Transfer> transfer = dma.writeRegister(offset, value);
  if (transfer &&
      admitTransfer(*transfer, dma.findFlaw(*transfer, 1 + (offset - dma::start1d) / 4)))
    dma.start(*transfer);
}

bool Hart::admitTransfer(const sim::Transfer &transfer, const Report &flaw) {
  if (effects)
    effects->transfer = transfer;
  if (flaw) {
    fault(formatv("bad DMA descriptor: {0} in {1}", *flaw, toString(transfer)),
          Cause::BadDescriptor, 0, transfer.tag);
    return false;
  }
  // No engine moves a row in less than a cycle, or more than this many bytes in one.
  uint64_t rowCycles = divideCeil(transfer.rowBytes, target.scratchpad.banks * 4);
  if (SaturatingMultiply(rowCount(transfer), rowCycles) > transferLimit) {
    timeOut();
    return false;
  }
  return !sanitizer || !objects(sanitizer->start(transfer, pc));
}

bool Hart::jump(uint32_t address) {
  if (address % 4) {
    raise(Cause::FetchMisaligned, address);
    return false;
  }
  nextPc = address;
  return true;
}

static std::string explain(Cause cause, uint32_t value) {
  switch (cause) {
  case Cause::FetchMisaligned:
    return formatv("jump to the misaligned address {0:x8}", value);
  case Cause::FetchFault:
    return "fetch from outside code memory and DRAM";
  case Cause::IllegalInstruction:
    return formatv("illegal instruction {0:x8}", value);
  case Cause::Breakpoint:
    return "breakpoint";
  case Cause::LoadMisaligned:
    return formatv("misaligned load from {0:x8}", value);
  case Cause::LoadFault:
    return formatv("load from the unmapped address {0:x8}", value);
  case Cause::StoreMisaligned:
    return formatv("misaligned store to {0:x8}", value);
  case Cause::StoreFault:
    return formatv("store to the unmapped address {0:x8}", value);
  default:
    return "environment call";
  }
}

void Hart::raise(Cause cause, uint32_t value) {
  ++traps;
  mepc = pc;
  mcause = cause;
  mtval = value;
  interruptsWereEnabled = std::exchange(interruptsEnabled, false);
  nextPc = mtvec;
  if (effects)
    effects->trap = {mcause, mtval};
  if (!mtvec)
    fault(explain(cause, value), cause, value);
}

void Hart::fault(const Twine &words, uint32_t cause, uint32_t value, uint32_t tag) {
  nextPc = pc;
  if (outcome)
    return;
  outcome = {Status::Faulted, 0, (words + ", at " + describe(pc)).str()};
  stop = {cause, value, tag};
}

void Hart::timeOut() {
  fault("the watchdog expired", Cause::Watchdog);
  outcome->status = Status::TimedOut;
}

bool Hart::objects(const Report &sanitizerReport) {
  if (sanitizerReport)
    fault(*sanitizerReport, sanitizerCause);
  return sanitizerReport.has_value();
}

void Hart::finish(uint32_t value) {
  if (sanitizer && objects(sanitizer->end()))
    return;
  if (dma.isBusy() || xdma.isBusy())
    return fault("the program ended with a transfer in flight", Cause::TransferInFlight);
  if (outcome)
    return;
  outcome = {value == 1 ? Status::Passed : Status::Failed, value >> 1};
  stop.value = value;
  nextPc = pc;
}

} // namespace sluice::iss
