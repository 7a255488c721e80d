#include "sim/bringup/Builder.h"

#include "sim/iss/Disassemble.h"
#include "sim/iss/IssDevice.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace sluice::bringup {

using namespace random::field;

namespace {

constexpr uint32_t s8 = 24, s9 = 25, t3 = 28, t4 = 29, t5 = 30, t6 = 31;

/// More cycles than an instruction takes on a working device, its direct accesses aside.
uint64_t mostCycles(const iss::Hart &hart, const iss::Effects &effects, uint64_t latency) {
  const Target::Dma &dma = hart.target.dma;
  if (const auto &transfer = effects.transfer) {
    uint64_t rows = iss::rowCount(*transfer), bytes = rows * transfer->rowBytes;
    uint64_t bursts = 2 * rows + bytes / 1024;
    return dma.descriptorCycles + latency * (1 + bursts / dma.burstsInFlight) + bytes +
           rows * (dma.rowCycles + hart.target.dram.bytesPerCycle);
  }
  if (effects.instruction.isVectorMemory())
    return 8 + effects.loads.size() + effects.stores.size() + hart.vl;
  return effects.instruction.isVectorArithmetic() ? 24 + 4 * hart.vl : 5;
}

} // namespace

Builder::Builder(const Target &target, uint64_t seed, Block block)
    : target(target), dice(seed), code(0), seed(seed) {
  test.block = purpose.block = block;
  test.disturbance.seed = seed;
  moveTo(target.code.base);
}

void Builder::moveTo(uint32_t address, std::optional<uint32_t> tohost) {
  origin = address;
  code = random::Assembler(origin);
  code.emit("jal", 0);
  test.mailbox = code.here();
  test.tohost = tohost.value_or(test.mailbox + mailbox::tohost);
  add(std::vector<uint32_t>(mailbox::bytes / 4));
  emitRoutines();
  test.entry = code.here();
  code.patch(origin, offsetJ(test.entry - origin));
  if (!tohost)
    setUpRegisters();
}

/// Each is called with its return address in `t4`.
void Builder::emitRoutines() {
  std::string fail =
      text("9: li s8, {0}; sw t4, {1}(s8); sw t5, {2}(s8); sw t6, {3}(s8); sw t3, {4}(s8)\n"
           "ori t4, t4, 1; li s8, {5}; sw t4, (s8); 1: j 1b\n",
           test.mailbox, mailbox::check, mailbox::actual, mailbox::expected, mailbox::address,
           test.tohost);
  std::string words = "8: lw t5, (t3); lw t6, (s8); bne t5, t6, 9b\n"
                      "addi t3, t3, 4; addi s8, s8, 4; bne t3, s9, 8b; jr t4\n";
  const char *fours = "1: lw t5, (t3); lw t6, (s8); lw s10, 4(t3); lw s11, 4(s8); bne t5, t6, 8b\n"
                      "lw t5, 8(t3); lw t6, 8(s8); bne s10, s11, 8b\n"
                      "lw s10, 12(t3); lw s11, 12(s8); bne t5, t6, 8b; bne s10, s11, 8b\n"
                      "addi t3, t3, 16; addi s8, s8, 16; bne t3, s9, 1b; jr t4";
  failure = code.here();
  compareWords = failure + 4 * random::assemble(fail).size();
  compareFours = failure + 4 * random::assemble(fail + words).size();
  add(fail + words + fours);
}

void Builder::add(StringRef assembly) {
  auto [entry, isNew] = assembled.try_emplace(assembly);
  if (isNew)
    entry->second = random::assemble(assembly);
  add(entry->second);
}

void Builder::add(ArrayRef<uint32_t> words) {
  for (uint32_t word : words)
    code.emit(word);
}

void Builder::setUpRegisters() {
  (*this)("li s0, {0}; li s1, {1}; li s2, {2}; li s7, 0", target.scratchpad.base, target.dram.base,
          target.dma.base);
}

void Builder::begin(std::string what, std::optional<Block> block) {
  test.purposes[code.here()] = purpose = {std::move(what), block.value_or(test.block)};
}

void Builder::skip(const std::string &why) {
  if (test.skipped.empty())
    test.skipped = why;
}

uint32_t Builder::within(MemoryRegion memory, uint32_t offset, const char *name) {
  if (offset >= memory.bytes)
    skip(text("it needs more than {0} bytes of {1}", memory.bytes, name));
  return memory.base + offset;
}

void Builder::place(uint32_t address, ArrayRef<uint32_t> words) {
  random::Assembler piece(address);
  for (uint32_t word : words)
    piece.emit(word);
  place(piece.segment());
}

uint32_t Builder::noise(uint32_t address, uint32_t bytes) {
  std::vector<uint32_t> words(divideCeil(bytes, 4));
  std::ranges::generate(words, [&] { return dice.word(); });
  place(address, words);
  return address;
}

void Builder::leaveBlank(Blank blank, uint32_t reg) {
  blanks[code.here()] = blank;
  code.emit("lui", rd(reg));
  code.immediate("addi", reg, reg, 0);
}

void Builder::call(uint32_t routine, Check check) {
  constexpr uint32_t reach = 1 << 20;
  if (code.here() - routine >= reach)
    skip("its code is longer than a jump reaches");
  code.emit("jal", rd(t4) | offsetJ((routine - code.here()) % (2 * reach)));
  if (check.purpose.what.empty())
    check.purpose = purpose;
  test.checks[code.here()] = std::move(check);
}

void Builder::fail(Check::Kind kind) { call(failure, {kind}); }

void Builder::check(StringRef reg) {
  (*this)("addi t5, {0}, 0; add s7, s7, t5", reg);
  leaveBlank({Blank::Kind::Value}, t6);
  add("beq t5, t6, .+8");
  fail(Check::Kind::Value);
}

void Builder::checkMemory(uint32_t address, uint32_t bytes,
                          std::function<std::string(uint32_t)> describe) {
  code.constant(t3, address);
  code.constant(s9, address + bytes);
  leaveBlank({Blank::Kind::Table, {address, bytes}}, s8);
  call(bytes % 16 ? compareWords : compareFours,
       {.kind = Check::Kind::Word, .describe = std::move(describe), .described = {address, bytes}});
  outputs.push_back({address, bytes});
}

void Builder::compareOutputs() { call(compareFours, {Check::Kind::Outputs}); }

void Builder::expect(StringRef reg, uint32_t lowest, uint32_t highest) {
  (*this)("addi t5, {0}, 0", reg);
  blanks[code.here()] = {Blank::Kind::Timed, {lowest}};
  code.constant(t6, lowest);
  code.constant(s8, highest - lowest);
  add("sub t3, t5, t6; bgeu s8, t3, .+8");
  call(failure, {.kind = Check::Kind::Range, .highest = highest});
}

void Builder::measure(StringRef reg, Measurement measurement) {
  uint32_t offset = mailbox::measurements + 4 * test.measurements.size();
  if (offset >= mailbox::bytes)
    reportFatalInternalError("the mailbox has no room for another measurement");
  (*this)("li t3, {0}; sw {1}, (t3)", test.mailbox + offset, reg);
  test.measurements.push_back(std::move(measurement));
}

void Builder::catchTraps() {
  (*this)("li s3, 0; jal t3, 2f\n"
          "csrr s4, mcause; csrr s5, mepc; csrr s6, mtval; slli t3, s4, 16; add s3, s3, t3\n"
          "addi s3, s3, 1; addi t3, s5, 8\n"
          "li t4, {0}; bne s4, t4, 1f; mv t3, ra; 1: csrw mepc, t3; mret\n"
          "2: csrw mtvec, t3",
          uint32_t{control::FetchFault});
}

void Builder::mustTrap(uint32_t word) {
  code.emit(word);
  call(failure, {Check::Kind::Trap, purpose, 0, [word](uint32_t) {
                   return text("`{0}` ({1:x8})", iss::disassemble(word), word);
                 }});
}

void Builder::transfer(sim::Transfer transfer) {
  const Target::Dma &dma = target.dma;
  transfer.tag %= dma.tags;
  transfer.source &= -dma.alignment;
  transfer.destination &= -dma.alignment;
  transfer.rowBytes = std::min(transfer.rowBytes, dma.maxRowBytes) & -dma.alignment;
  unsigned rank = 1;
  for (unsigned level = 0; level + 1 < dma.rank; ++level) {
    auto &[count, source, destination] = transfer.outer[level];
    source -= source % int32_t(dma.alignment);
    destination -= destination % int32_t(dma.alignment);
    count = std::min(count, dma.maxCount);
    if (uint32_t(std::max(std::abs(source), std::abs(destination))) > dma.maxStride)
      transfer.outer[level] = {};
    if (count != 1)
      rank = level + 2;
  }
  code.startTransfer(target, transfer, rank);
}

uint32_t Builder::scenario(function_ref<void()> write) {
  uint32_t jump = code.here();
  code.emit("jal", 0);
  setUpRegisters();
  write();
  code.storeConstant(test.tohost, 1);
  code.patch(jump, offsetJ(code.here() - jump));
  return jump + 4;
}

void Builder::host(HostStep::Kind kind, uint32_t address, uint32_t value, uint32_t mask) {
  test.host.push_back({kind, address, value, mask, purpose});
}

void Builder::hostStarts(uint32_t entry, bool halted) {
  host(HostStep::Start, entry, scenarioCycles(), halted);
}

void Builder::hostSeesPass() {
  hostAwaits();
  hostReads(control::status, control::Done);
  hostReads(control::result, 1);
}

void Builder::hostSeesFault(uint32_t cause, uint32_t value) {
  hostAwaits();
  hostReads(control::status, control::Done | control::Faulted);
  hostReads(control::faultCause, cause);
  hostReads(control::faultValue, value);
}

void Builder::fill(uint32_t address, uint32_t value, iss::Hart &hart) {
  code.patch(address, (value + 0x800) & ~0xfffU);
  code.patch(address + 4, immediateI(value));
  std::memcpy(hart.memory.find(address, 8), &code.contents()[(address - origin) / 4], 8);
}

/// Behind the code while there is room, and then in DRAM, where a check is slow.
std::optional<uint32_t> Builder::placeTable(uint32_t bytes) {
  MemoryRegion &room = bytes <= freeCode.bytes ? freeCode : freeDram;
  if (bytes > room.bytes)
    return std::nullopt;
  room = {room.base + bytes, room.bytes - bytes};
  return room.base - bytes;
}

Error Builder::runOnSimulator() {
  auto device = iss::IssDevice::create(target, {.sanitizer = {.enabled = sanitizes}});
  if (!device)
    return device.takeError();
  iss::Hart &hart = (*device)->hart;
  // A test that relied on what registers hold at power-up would now fail everywhere.
  random::Dice garbage(~seed);
  std::ranges::generate(hart.vectorRegisters, [&] { return garbage.word(); });
  for (uint32_t index = 0; index < 32; ++index) {
    hart.setX(index, garbage.word());
    hart.setF(index, garbage.word());
  }
  for (const Segment &segment : flatten(data))
    if (Error error = hart.hostWrite(segment.address, segment.bytes))
      return error;
  cantFail(hart.hostWrite(origin, code.segment().bytes));

  uint64_t latency = target.dram.latency + test.disturbance.extraLatency + 20, cycles = 1000;
  hart.start({test.entry, test.tohost, /*cycleLimit=*/1ULL << 31});
  while (!hart.isStopped()) {
    if (auto found = blanks.find(hart.pc); found != blanks.end()) {
      auto [kind, source] = found->second;
      if (kind == Blank::Kind::Timed) {
        hart.x[t5] = source.base;
      } else if (kind == Blank::Kind::Value) {
        fill(hart.pc, hart.x[t5], hart);
      } else if (std::optional<uint32_t> address = placeTable(source.bytes)) {
        std::vector<uint8_t> bytes(source.bytes);
        if (Error error = hart.hostRead(source.base, bytes))
          return error;
        cantFail(hart.hostWrite(*address, bytes));
        place({*address, source.bytes, std::move(bytes)});
        fill(hart.pc, *address, hart);
      } else {
        skip("its expected values fit neither code memory nor DRAM");
        return Error::success();
      }
      if (kind != Blank::Kind::Timed)
        blanks.erase(found);
    }
    iss::Effects effects = hart.step();
    cycles += mostCycles(hart, effects, latency);
    if (watch)
      watch(hart, effects);
    // A stream that was cut down may loop for ever.
    if (test.cycleLimit && hart.steps > test.cycleLimit)
      return createStringError("the program does not end on the simulator");
  }
  if (sim::RunResult result = hart.result(); result.status != sim::RunResult::Status::Passed)
    return createStringError(text(
        "the program fails on the simulator: {0}",
        result.fault.empty() ? "at " + hart.describe(2 * result.failureCode - 4) : result.fault));

  cycles = (cycles + hart.directAccesses * latency) * 100 / (100 - test.disturbance.stallPercent);
  test.cycleLimit = std::min<uint64_t>(cycles, INT32_MAX);
  std::vector<Segment> ranges;
  ranges.reserve(outputs.size());
  for (MemoryRegion output : outputs)
    ranges.push_back({output.base, output.bytes});
  test.signature = flatten(ranges);
  for (Segment &segment : test.signature)
    cantFail(hart.hostRead(segment.address, segment.bytes));
  return Error::success();
}

Expected<Test> Builder::finish() {
  begin("the end of the program", purpose.block);
  (*this)("li t5, {0}; sw s7, (t5)", test.mailbox + mailbox::checksum);
  outputs.push_back({test.mailbox + mailbox::checksum, 4});
  code.storeConstant(test.tohost, 1);
  add("j .");

  uint64_t codeEnd = uint64_t{target.code.base} + target.code.bytes;
  for (const Segment &segment : data) {
    uint64_t end = uint64_t{segment.address} + segment.memoryBytes;
    if (target.code.contains(segment.address) && end > origin)
      codeEnd = std::min<uint64_t>(codeEnd, segment.address);
    if (!target.code.contains(segment.address, segment.memoryBytes) &&
        !target.scratchpad.contains(segment.address, segment.memoryBytes) &&
        !target.dram.contains(segment.address, segment.memoryBytes))
      skip("its data does not fit the memories");
  }
  if (code.here() > codeEnd)
    skip(text("it needs more than {0} bytes of code memory", target.code.bytes));
  if (!test.skipped.empty())
    return std::move(test);
  freeCode = {code.here(), uint32_t(codeEnd - code.here())};
  // Clear of the powers of two, which address tests use.
  freeDram = {target.dram.base + target.dram.bytes / 8 * 5, target.dram.bytes / 8};

  if (Error error = runOnSimulator())
    return error;
  place(code.segment());
  test.image = flatten(data);
  return std::move(test);
}

} // namespace sluice::bringup
