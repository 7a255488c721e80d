// The first stage: the control port by itself, and then the least that a core can do.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"
#include "sim/verilator/ControlRegisters.h"

namespace sluice::bringup {
namespace {

using namespace control;

constexpr uint32_t writable[] = {bootAddress, tohostAddress, watchdog, watchdog + 4};
constexpr uint32_t registersEnd = counters + 8 * CounterCount;

uint32_t merged(uint32_t old, uint32_t value, uint32_t strobes) {
  for (int byte = 0; byte < 4; ++byte)
    if (strobes >> byte & 1)
      old ^= (old ^ value) & 0xffU << 8 * byte;
  return old;
}

void writeEachSetOfBytes(Builder &b, uint32_t address) {
  uint32_t held = 0;
  b.hostWrites(address, held);
  for (uint32_t strobes = 0; strobes < 16; ++strobes) {
    b.hostWrites(address, ~held, strobes);
    b.hostReads(address, held = merged(held, ~held, strobes));
  }
}

void registers(Builder &b) {
  const Target &target = b.target;
  b.test.isHostOnly = true;
  const std::tuple<const char *, uint32_t, uint32_t> constants[] = {
      {"identity", identity, identityValue},
      {"vector.register_bits", registerBits, target.vector.registerBits},
      {"vector.datapath_bits", datapathBits, target.vector.datapathBits},
      {"code.bytes", codeBytes, target.code.bytes},
      {"scratchpad.bytes", scratchpadBytes, target.scratchpad.bytes},
      {"scratchpad.banks", banks, target.scratchpad.banks},
      {"dram.bytes_per_cycle", busBytes, target.dram.bytesPerCycle},
      {"dma.tags", tags, target.dma.tags}};
  for (auto [name, address, value] : constants) {
    b.begin(text("the device's {0}", name));
    b.hostReads(address, value);
    b.hostWrites(address, ~value);
    b.hostReads(address + address / 4 % 4, value);
  }

  b.begin("writing the registers");
  for (uint32_t address : writable)
    writeEachSetOfBytes(b, address);
  for (uint32_t flip : {0U, ~0U, 0U}) {
    for (uint32_t address : writable)
      b.hostWrites(address, address * 0x9e37'79b9 ^ flip);
    for (uint32_t address : writable)
      b.hostReads(address, address * 0x9e37'79b9 ^ flip);
  }

  b.begin("addresses that the port does not have");
  std::vector<uint32_t> holes = {registersEnd,
                                 codeWindow - 4,
                                 scratchpadWindow - 4,
                                 ~3U,
                                 scratchpadWindow + target.scratchpad.bytes,
                                 codeWindow + target.code.bytes};
  for (uint32_t bit = 0x100; bit; bit *= 2)
    for (uint32_t start : {bootAddress, codeWindow, scratchpadWindow})
      holes.push_back(start + bit);
  for (uint32_t address : holes) {
    if (address < registersEnd || address - codeWindow < target.code.bytes ||
        address - scratchpadWindow < target.scratchpad.bytes)
      continue;
    b.host(HostStep::RefusedRead, address);
    b.host(HostStep::RefusedWrite, address, 0, 15);
  }

  b.begin("reads and writes in flight together, with a slow host");
  for (int round = 0; round < 8; ++round) {
    uint32_t value = b.dice.word();
    b.host(HostStep::Overlap, 0, 4 * std::size(writable));
    for (uint32_t address : writable) {
      auto [name, constant, expected] = b.dice.pick(constants);
      b.hostWrites(address, value + address);
      b.hostReads(constant, expected);
      b.host(HostStep::RefusedWrite, registersEnd, 0, 15);
      b.host(HostStep::RefusedRead, registersEnd);
    }
    for (uint32_t address : writable)
      b.hostReads(address, value + address);
  }
  b.hostReads(status, 0);
}

void reset(Builder &b) {
  b.test.isHostOnly = true;
  b.begin("the registers after reset");
  b.host(HostStep::Line, 0, 0);
  b.hostReads(bootAddress, b.target.code.base);
  for (uint32_t address = tohostAddress; address < registersEnd; address += 4)
    if (address <= faultTag || address >= counters)
      b.hostReads(address, 0);
}

void window(Builder &b, uint32_t base, uint32_t bytes) {
  b.test.isHostOnly = true;
  // Down from the top, which keeps clear of the program.
  uint32_t top = base + bytes - 4;
  b.begin("the bytes of a word");
  writeEachSetOfBytes(b, top);
  b.begin("each address line");
  for (uint32_t flip : {0U, ~0U}) {
    for (uint32_t bit = 2; bit <= bytes / 2; bit *= 2)
      b.hostWrites(top - (bit & ~3U), bit * 0x9e37'79b9 ^ flip);
    b.host(HostStep::Overlap, 0, llvm::Log2_32(bytes) - 1);
    for (uint32_t bit = 2; bit <= bytes / 2; bit *= 2)
      b.hostReads(top - (bit & ~3U), bit * 0x9e37'79b9 ^ flip);
  }
}

void commands(Builder &b) {
  b.test.isHostOnly = true;
  b.begin("a command without its byte strobe");
  b.hostWrites(command, Start | Halt, 14);
  b.begin("a read of the command register, behind writes that would be commands");
  for (int round = 0; round < 4; ++round)
    b.hostWrites(identity, Start | Halt);
  b.hostReads(command, 0);
  b.hostReads(status, 0);
  for (uint32_t boot : {b.target.code.base, b.dram(0), 0x5555'5555U, 0xaaaa'aaaaU}) {
    b.begin("a halted start");
    b.hostWrites(bootAddress, boot);
    b.hostWrites(command, Start | Halt);
    b.hostReads(status, Running, ~uint32_t{Halted});
    b.host(HostStep::Line, 0, 0);
    b.begin("a core that waits at its boot address", Block::Core);
    b.hostReads(pc, boot);
    b.begin("an idle vector unit, which lets the device halt",
            b.target.vector.hasIntegers ? Block::Vector : Block::Core);
    b.hostReads(status, Running | Halted);
    b.begin("an abort");
    b.hostWrites(command, Abort);
    b.hostReads(status, Faulted, Faulted);
    b.begin("an idle DMA engine, which has nothing to drain", Block::Dma);
    b.hostAwaits();
    b.begin("an abort");
    b.hostSeesFault(Aborted, 0);
    b.hostReads(pc, boot);
    b.hostReads(faultTag, 0);
    b.hostReads(result, 0);
    b.host(HostStep::Line, 0, 1);
  }
  b.begin("acknowledging the interrupt");
  b.hostWrites(command, Acknowledge);
  b.hostIdles(4);
  b.host(HostStep::Line, 0, 0);
  b.hostReads(status, Done | Faulted);
}

void endings(Builder &b) {
  for (uint32_t value : {0xaaaa'aaabU, 0x5555'5554U}) {
    b.begin("stores to tohost that do not end a run, and one that does", Block::Core);
    uint32_t last = 0;
    b.hostStarts(b.scenario([&] {
      b("li a0, {0}; li a1, {1}; sw zero, (a0); sh a1, (a0); sb a1, (a0); sw a1, 4(a0)\n"
        "slt a2, a0, a1; lw a2, (a0); sw a1, (a0)",
        b.test.tohost, value);
      last = b.code.here() - 4;
    }));
    b.hostAwaits();
    b.hostReads(result, value);
    b.begin("the registers after a run");
    b.hostReads(status, Done);
    b.hostReads(pc, last);
    b.hostReads(faultCause, 0);
  }

  uint32_t straight = b.scenario([&] { b.add(".rept 200; nop; .endr"); });
  for (uint32_t limit : {2, 77}) {
    b.begin("the watchdog");
    b.host(HostStep::Start, straight, limit);
    b.hostSeesFault(Watchdog, 0);
    b.hostReads(counters + 8 * Cycles, limit);
    b.hostReads(counters + 8 * Cycles + 4, 0);
    b.hostReads(counters + 8 * Instructions, limit - 1);
    b.hostReads(result, 0);
  }
  b.begin("the watchdog's upper half, and no watchdog");
  for (uint32_t upper : {1U, 1U << 31, 0U}) {
    b.hostWrites(watchdog, upper ? 5 : 0);
    b.hostWrites(watchdog + 4, upper);
    b.hostWrites(command, Start);
    b.hostSeesPass();
  }
}

void stepping(Builder &b) {
  constexpr uint32_t length = 300;
  uint32_t first = b.code.here() + 4;
  b.hostStarts(b.scenario([&] { b(".rept {0}; nop; .endr", length); }), /*halted=*/true);
  uint32_t instructions = (b.code.here() - first) / 4;
  b.begin("single steps");
  for (uint32_t step = 0; step < 6; ++step) {
    b.hostIdles(8);
    b.hostReads(status, Running | Halted);
    b.hostReads(counters + 8 * Instructions, step);
    b.hostReads(counters + 8 * Cycles, 2 * step);
    b.hostReads(pc, first + 4 * step);
    b.hostWrites(command, Step);
  }
  b.begin("resuming and halting, and a start during a run");
  b.hostWrites(command, Resume);
  b.hostReads(status, Running);
  b.hostWrites(command, Start);
  b.hostWrites(command, Halt);
  b.hostIdles(2 * length);
  b.hostReads(status, Running | Halted);
  b.host(HostStep::Line, 0, 0);
  b.hostWrites(command, Resume);
  b.hostSeesPass();
  b.hostReads(counters + 8 * Instructions, instructions);
  for (uint32_t counter = VectorArithmetic; counter < CounterCount; ++counter)
    b.hostReads(counters + 8 * counter, 0);
  b.begin("a start after a halt");
  b.hostWrites(command, Halt);
}

} // namespace

void addControlTests(Suite &suite) {
  auto add = [&](const char *name, Block block, void (*write)(Builder &)) {
    suite.add(Stage::Control, name, block, Nothing, write);
  };
  add("registers", Block::Control, registers);
  // Each test powers up with bits of its own, and half of all would hide a missing reset.
  for (int round = 1; round <= 8; ++round)
    suite.add(Stage::Control, text("reset-{0}", round), Block::Control, Nothing, reset);
  add("code-window", Block::Memory, [](Builder &b) { window(b, codeWindow, b.target.code.bytes); });
  add("scratchpad-window", Block::Memory,
      [](Builder &b) { window(b, scratchpadWindow, b.target.scratchpad.bytes); });
  add("commands", Block::Control, commands);
  add("boot", Block::Core, [](Builder &) {});
  add("endings", Block::Control, endings);
  add("stepping", Block::Control, stepping);
}

} // namespace sluice::bringup
