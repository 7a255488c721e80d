// A random program's memory, its frame and its log.
#include "sim/random/Generator.h"

#include "target/DmaRegisters.h"

namespace sluice::random {

using namespace iss;

constexpr uint32_t poolRegisters = 32, scratchpadAreas = 4;

Generator::Generator(const Target &target, const RandomOptions &options)
    : target(target), options(options), registerBytes(target.vector.registerBits / 8),
      areaBytes(std::max(1024U, 32 * registerBytes)), dice(options.seed), code(target.code.base) {}

static void appendElement(std::vector<uint8_t> &bytes, uint32_t value, int log) {
  for (int byte = 0; byte < 1 << log; ++byte)
    bytes.push_back(value >> 8 * byte);
}

std::vector<uint8_t> Generator::poolBytes(Pool pool, uint32_t count) {
  std::vector<uint8_t> bytes;
  while (bytes.size() < count) {
    if (pool == Floats) {
      appendElement(bytes, dice.floating(), 2);
    } else if (pool == Masks) {
      uint32_t density = dice.oneOf({0, 3, 50, 50, 97, 100});
      for (uint32_t byte = 0; byte < registerBytes; ++byte) {
        bytes.push_back(0);
        for (int bit = 0; bit < 8; ++bit)
          bytes.back() |= dice.percent(density) << bit;
      }
    } else if (pool == Small) {
      // Each quarter holds indices into a register group, at one width.
      int log = std::min<int>(4 * bytes.size() / count, 2);
      appendElement(bytes, dice.below(registerBytes >> log << dice.below(4)), log);
    } else {
      appendElement(bytes, dice.integer(8 << pool), pool);
    }
  }
  return bytes;
}

void Generator::layOutMemory() {
  std::vector<uint8_t> constants(4);
  auto next = [&] { return uint32_t(target.scratchpad.base + constants.size()); };
  tohost = target.scratchpad.base;
  for (int pool = 0; pool < PoolCount; ++pool) {
    pools[pool] = next();
    llvm::append_range(constants, poolBytes(Pool(pool), poolRegisters * registerBytes));
  }
  for (int indexLog = 0; indexLog < 3; ++indexLog) {
    for (int elementLog = 0; elementLog < 3; ++elementLog) {
      offsetPools[indexLog][elementLog] = next();
      for (uint32_t count = 8 * registerBytes >> indexLog; count; --count) {
        uint32_t offset = dice.below(dice.oneOf({16, 256, indexLog ? areaBytes / 2 : 256}));
        appendElement(constants, offset >> elementLog << elementLog, indexLog);
      }
    }
  }

  auto addAreas = [&](uint32_t base, uint32_t count) {
    std::vector<uint8_t> bytes;
    for (uint32_t index = 0; index < count; ++index) {
      areas.push_back({base + index * areaBytes});
      llvm::append_range(bytes, poolBytes(Pool(dice.below(Floats + 1)), areaBytes));
    }
    return sim::Program::Segment{base, count * areaBytes, bytes};
  };
  logNext = next();
  logEnd = target.scratchpad.base + target.scratchpad.bytes - scratchpadAreas * areaBytes;
  sim::Program::Segment work = addAreas(logEnd, scratchpadAreas);
  if (options.portable) {
    constants.resize(logEnd - target.scratchpad.base);
    llvm::append_range(constants, work.bytes);
  } else {
    data.push_back(work);
    // The first of these lies across a 4 KiB boundary, where bursts split.
    data.push_back(addAreas(target.dram.base + 0x1'0000 - areaBytes / 2, 3));
    data.push_back(addAreas(target.code.base + target.code.bytes - areaBytes, 1));
  }
  data.push_back({target.scratchpad.base, uint32_t(constants.size()), constants});
}

/// Counts the trap and skips the instruction.
void Generator::emitTrapHandler() {
  constexpr uint32_t value = Assembler::valueRegister;
  code.immediate("addi", trapCounter, trapCounter, 1);
  for (uint32_t number : {csr::mcause, csr::mtval, csr::mepc})
    code.immediate("csrrs", value, 0, number);
  code.immediate("addi", value, value, 4);
  code.immediate("csrrw", 0, value, csr::mepc);
  code.emit("mret", 0);
}

namespace linux_abi {
constexpr uint32_t a0 = 10, a2 = 12, a7 = 17;
constexpr uint32_t write = 64, exit = 93, sigaltstack = 132, sigaction = 134;
constexpr uint32_t illegalInstruction = 4, withContext = 4, onOwnStack = 0x0800'0000;
/// Where a `ucontext_t` holds the program counter, with `x1` to `x31` behind it.
constexpr uint32_t savedRegisters = 160;

static void call(Assembler &code, uint32_t number, llvm::ArrayRef<uint32_t> arguments) {
  for (auto [index, argument] : llvm::enumerate(arguments))
    code.constant(a0 + index, argument);
  code.constant(a7, number);
  code.emit("ecall", 0);
}
} // namespace linux_abi

/// Installs a signal handler that does what the trap handler does.
uint32_t Generator::emitLinuxEntry(uint32_t body) {
  using namespace linux_abi;
  uint32_t handler = code.here();
  for (auto [index, step] : {std::pair(0U, 4U), {trapCounter, 1}}) {
    code.immediate("lw", a0, a2, savedRegisters + 4 * index);
    code.immediate("addi", a0, a0, step);
    code.store("sw", a0, a2, savedRegisters + 4 * index);
  }
  code.immediate("jalr", 0, 1, 0);

  constexpr uint32_t stackBytes = 0x4000;
  // Far from the corner values: a stack pointer within it would count as already using it.
  uint32_t stackBase = target.dram.base + 0x5a'c000;
  data.push_back({stackBase, stackBytes, {0}});
  uint32_t stack = code.here();
  for (uint32_t word : {stackBase, 0U, stackBytes})
    code.emit(word);
  uint32_t action = code.here();
  for (uint32_t word : {handler, withContext | onOwnStack, 0U, 0U, 0U})
    code.emit(word);

  uint32_t entry = code.here();
  call(code, sigaltstack, {stack, 0});
  call(code, sigaction, {illegalInstruction, action, 0, 8});
  code.emit("jal", field::offsetJ(body - code.here()));
  return entry;
}

void Generator::setAllRegisters() {
  for (uint32_t index = 0; index < 32 && target.core.hasFloats; ++index) {
    code.constant(temporary, dice.floating());
    code.immediate("fmv.w.x", index, temporary, 0);
  }
  configure(anyType());
  for (uint32_t first = 0; first < 32; first += 8)
    refresh({first, 0, 3}, Pool(first / 8));
  for (uint32_t index = 1; index < 32; ++index)
    code.constant(index, dice.integer(32));
}

void Generator::emitEnding() {
  for (Area &area : areas)
    settle(area);
  // Anything that an instruction wrote and should not have shows here.
  lastDrawn = code.here();
  for (uint32_t index = 0; index < 32; ++index) {
    logScalar(std::min(index, trapCounter));
    logScalar(index, true);
    logVector({index});
  }
  code.storeConstant(tohost, 1);
  linux_abi::call(code, linux_abi::write, {1, target.scratchpad.base, target.scratchpad.bytes});
  linux_abi::call(code, linux_abi::exit, {0});
}

bool Generator::prepares(uint32_t usualChance) {
  return style == Style::Sweep || dice.percent(usualChance / (style == Style::Dense ? 3 : 1));
}

void Generator::draw(uint32_t word) {
  lastDrawn = code.here();
  code.emit(word);
  program.drawn.push_back(word);
}

/// Often one that was just used, since hazards are where pipelines go wrong.
uint32_t Generator::anyRegister(uint32_t limit) {
  uint32_t &recent = dice.pick(recentRegisters);
  if (recent >= limit || dice.percent(50))
    recent = dice.below(limit);
  return recent;
}

uint32_t Generator::registerHolding(uint32_t value) {
  uint32_t index = std::max(destination(), 1U);
  code.constant(index, value);
  return index;
}

uint32_t Generator::logAddress(uint32_t bytes, const llvm::Twine &what) {
  program.log.push_back(
      {logNext, lastDrawn, what.str(), program.drawn.back(), type.bits, lengthBound});
  code.constant(temporary, logNext);
  logNext += bytes;
  return temporary;
}

void Generator::logScalar(uint32_t index, bool isFloat) {
  if (logs())
    code.store(isFloat ? "fsw" : "sw", index,
               logAddress(4, (isFloat ? "f" : "x") + llvm::Twine(index)));
}

void Generator::logVector(const RegisterGroup &group) {
  for (uint32_t index = group.first; logs() && index < group.end(); ++index)
    code.wholeRegisters(true, index, 1, logAddress(registerBytes, "v" + llvm::Twine(index)));
}

/// Reads and clears sticky flags. That drains the vector queue, so it is rare where it can be.
void Generator::readFlags(uint32_t number) {
  if (!logs() && !dice.percent(style == Style::Dense ? 3 : 25))
    return;
  code.immediate("csrrw", Assembler::valueRegister, 0, number);
  if (logs())
    code.store("sw", Assembler::valueRegister, logAddress(4, csr::name(number)));
}

void Generator::settle(Area &area) {
  if (!area.tag)
    return;
  uint32_t tag = *area.tag;
  if (style != Style::Program || dice.percent(70)) {
    code.waitForTag(target, tag);
  } else {
    code.constant(temporary, target.dma.base);
    code.immediate("lw", Assembler::valueRegister, temporary, dma::tagCount + 4 * tag);
    code.emit("bne", field::rs1(Assembler::valueRegister) | field::offsetB(-4));
  }
  for (Area &other : areas)
    if (other.tag == tag)
      other.tag.reset();
}

Generator::Area &Generator::freeArea(bool mayBeSlow) {
  size_t choices = mayBeSlow && dice.percent(10) ? areas.size() : scratchpadAreas;
  Area *area = &areas[dice.below(choices)];
  // Leave most transfers running under the instructions that follow.
  for (int tries = 0; area->tag && tries < 3; ++tries)
    area = &areas[dice.below(choices)];
  settle(*area);
  return *area;
}

void Generator::drawOne() {
  struct Choice {
    uint32_t weight;
    void (Generator::*draw)();
  };
  uint32_t deviceOnly = !options.portable, transfers = style == Style::Dense ? 12 : 2;
  uint32_t accesses = style == Style::Dense ? 64 : 32;
  const Choice choices[] = {{84, &Generator::vectorArithmetic},
                            {accesses, &Generator::vectorMemory},
                            {24, &Generator::integerArithmetic},
                            {22, &Generator::floatArithmetic},
                            {14, &Generator::scalarMemory},
                            {8, &Generator::statusRegister},
                            {6, &Generator::controlFlow},
                            {6 * deviceOnly, &Generator::reservedVector},
                            {2, &Generator::undefinedWord},
                            {3 * deviceOnly, &Generator::machineMode},
                            {transfers * deviceOnly, &Generator::transfer}};
  for (;;) {
    const Choice &choice = dice.pick(choices);
    if (dice.percent(choice.weight))
      return (this->*choice.draw)();
  }
}

RandomProgram Generator::run() {
  layOutMemory();
  uint32_t handler = code.here();
  emitTrapHandler();
  uint32_t entry = code.here();
  code.constant(temporary, handler);
  code.immediate("csrrw", 0, temporary, csr::mtvec);
  uint32_t body = code.here();
  setAllRegisters();

  // Both leave room for the longest draw and the ending.
  int64_t codeLimit = int64_t{target.code.base} + target.code.bytes - areaBytes - 4096;
  int64_t logLimit = int64_t{logEnd} - 96 * registerBytes - 512;
  while (program.drawn.size() < options.instructions && code.here() < codeLimit &&
         logNext < logLimit)
    drawOne();
  emitEnding();

  uint32_t linuxEntry = options.portable ? emitLinuxEntry(body) : 0;
  program.elf = code.link(data, entry, tohost);
  if (options.portable)
    program.linuxElf = code.link(data, linuxEntry, tohost);
  return std::move(program);
}

llvm::Error checkRoom(const Target &target) {
  uint32_t least = std::max(32U << 10, 64 * target.vector.registerBits);
  if (target.scratchpad.bytes >= least && target.code.bytes >= least &&
      target.dram.bytes >= 8 << 20)
    return llvm::Error::success();
  return llvm::createStringError("error: random programs need " + llvm::Twine(least) +
                                 " bytes each of scratchpad and code memory, and 8 MiB of DRAM");
}

RandomProgram generate(const Target &target, const RandomOptions &options) {
  return Generator(target, options).run();
}

} // namespace sluice::random
