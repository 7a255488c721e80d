// The scratchpad, code memory and the core's own way to DRAM.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Tests.h"
#include "sim/verilator/ControlRegisters.h"

namespace sluice::bringup {
namespace {

/// One pass of a march: at each word in turn, a read of the background or of its inverse and then
/// a write of the opposite.
struct Element {
  bool reads, writes, findsInverse, descends;
};
constexpr Element matsPlus[] = {
    {false, true, true, false}, {true, true, false, false}, {true, true, true, true}};
constexpr Element marchC[] = {{false, true, true, false}, {true, true, false, false},
                              {true, true, true, false},  {true, true, false, true},
                              {true, true, true, true},   {true, false, false, false}};

/// `words` is a multiple of 4.
void march(Builder &b, uint32_t first, uint32_t words, int stride, bool isFull) {
  int unrolled = words % 16 == 0 && 16 * stride <= 2048 ? 16 : 4 * stride <= 2048 ? 4 : 1;
  std::vector<uint32_t> backgrounds = {0x5555'5555};
  if (isFull)
    backgrounds.insert(backgrounds.end(), {0, 0x3333'3333, 0x0f0f'0f0f, 0x00ff'00ff, 0xffff});
  for (uint32_t background : backgrounds)
    for (Element element : isFull ? llvm::ArrayRef(marchC) : llvm::ArrayRef(matsPlus)) {
      int step = element.descends ? -stride : stride;
      uint32_t from = element.descends ? first + (words - 1) * stride : first;
      b.code.constant(10, from);
      b.code.constant(11, from + words * step);
      b.code.constant(12, unrolled * step);
      b.code.constant(31, element.findsInverse ? ~background : background);
      std::string loop = "not a3, t6; 1:", exits;
      for (int word = 0; word < unrolled; ++word) {
        loop += element.reads ? text("lw t5, {0}(a0);", word * step) : "";
        loop += element.writes ? text("sw a3, {0}(a0);", word * step) : "";
        loop += element.reads ? text("bne t5, t6, 1{0}f;", word) : "";
        exits += element.reads ? text("1{0}: addi t3, a0, {1}; j 2f;", word, word * step) : "";
      }
      b("{0} add a0, a0, a2; bne a0, a1, 1b; j 2f+4; {1} 2:", loop, exits);
      b.fail();
    }
}

void scratchpadBanks(Builder &b, uint32_t firstBank, uint32_t count, bool isFull) {
  const Target::Scratchpad &memory = b.target.scratchpad;
  for (uint32_t bank = firstBank; bank < firstBank + count; ++bank) {
    b.begin(text("a march over bank {0} of the scratchpad", bank));
    march(b, memory.base + 4 * bank, memory.bytes / 4 / memory.banks, 4 * memory.banks, isFull);
  }
}

/// The program stands in the other half.
void codeHalf(Builder &b, uint32_t half, bool isFull) {
  uint32_t bytes = b.target.code.bytes / 2;
  b.moveTo(b.target.code.base + (1 - half) * bytes);
  b.begin("a march over code memory");
  march(b, b.target.code.base + half * bytes, bytes / 4, 4, isFull);
  if (half && b.code.here() + 64 > b.target.code.base + bytes)
    b.skip("it needs more code memory");
}

/// Each word holds a value of its own, so a wrong address line makes two of them meet.
void distinctWords(Builder &b, llvm::ArrayRef<uint32_t> addresses) {
  for (uint32_t flip : {0U, ~0U}) {
    for (uint32_t address : addresses)
      b.code.storeConstant(address, address * 0x9e37'79b9 ^ flip);
    for (uint32_t address : addresses) {
      b.code.constant(28, address);
      b.code.constant(31, address * 0x9e37'79b9 ^ flip);
      b.add("lw t5, (t3); beq t5, t6, .+8");
      b.fail();
    }
  }
}

/// Down from the top, which keeps clear of the program.
void addressLines(Builder &b, MemoryRegion memory) {
  std::vector<uint32_t> addresses;
  for (uint32_t bit = 2; bit <= memory.bytes / 2; bit *= 2)
    addresses.push_back(memory.base + memory.bytes - 4 - (bit & ~3U));
  b.begin("each address line");
  distinctWords(b, addresses);
}

void byteLanes(Builder &b, uint32_t first, uint32_t words) {
  b.begin("each byte of a word");
  b.noise(first, 4 * words);
  for (int at = 0; at < 4; ++at) {
    b("li a0, {0}; li a1, {1}; 1: lbu a2, {2}(a0); not a2, a2; sb a2, {2}(a0)\n"
      "addi a0, a0, 4; bne a0, a1, 1b",
      first, first + 4 * words, at);
    b.checkMemory(first, 4 * words);
  }
}

void scratchpadAddresses(Builder &b) {
  const Target::Scratchpad &memory = b.target.scratchpad;
  addressLines(b, memory);
  uint32_t rowBytes = 4 * memory.banks;
  b.begin("each address line of each bank");
  // Each word gets its own address.
  for (const char *visit : {"sw t3, (t3)", "lw t5, (t3); mv t6, t3; bne t5, t6, 3f"}) {
    b("li a0, 0; li a2, {0}; li a3, {1}; 1: add t3, s0, a0; add a1, t3, a2\n"
      "2: {2}; addi t3, t3, 4; bne t3, a1, 2b\n"
      "slli a0, a0, 1; bnez a0, 4f; mv a0, a2; 4: bltu a0, a3, 1b; j 3f+4; 3:",
      rowBytes, memory.bytes, visit);
    b.fail();
  }
  byteLanes(b, memory.base, 1);
  byteLanes(b, memory.base + memory.bytes - rowBytes, memory.banks);
}

void codeAddresses(Builder &b) {
  const MemoryRegion &memory = b.target.code;
  addressLines(b, memory);
  byteLanes(b, memory.base + memory.bytes - 16, 4);
  b.begin("fetches along each address line");
  for (uint32_t bit = 4; bit <= memory.bytes / 2; bit *= 2) {
    uint32_t address = memory.base + memory.bytes - 8 - (bit & ~4U);
    b.code.storeConstant(address, random::assemble(text("li a2, {0}", std::countr_zero(bit)))[0]);
    b.code.storeConstant(address + 4, random::assemble("ret")[0]);
    b("fence.i; li a0, {0}; jalr a0", address);
    b.check("a2");
  }
  b.begin("an instruction rewritten just ahead of fence.i", Block::Core);
  b("li a1, {0}; auipc a0, 0; sw a1, 12(a0); fence.i; li a2, 0", random::assemble("li a2, 77")[0]);
  b.check("a2");
}

void directAccesses(Builder &b) {
  const Target::Dram &dram = b.target.dram;
  // Words that the host put there, since a load alone would not notice a store's wrong address.
  for (uint32_t bit = 2; bit < dram.bytes; bit *= 2) {
    b.begin(text("a load from {0:x} into DRAM", bit & ~3U));
    b("li a0, {0}; lw a2, (a0)", b.noise(dram.base + (bit & ~3U), 4));
    b.check("a2");
  }
  byteLanes(b, dram.base + dram.bytes - 4, 1);
  addressLines(b, dram);
  b.begin("each byte lane of the bus");
  uint32_t area = b.noise(b.dram(0x600), dram.bytesPerCycle);
  for (uint32_t at = 0; at < dram.bytesPerCycle; at += 4)
    b("li a0, {0}; li a1, {1}; {2} a1, {3}(a0)", area + at, b.dice.word(), at % 8 ? "sb" : "sh",
      at % 8 ? at / 8 * 2 % 4 + 1 : at / 4 % 4);
  b.checkMemory(area, dram.bytesPerCycle);
}

void codeInDram(Builder &b) {
  b.noise(b.scratchpad(0), 16);
  b.noise(b.dram(0x200), 16);
  b.place(b.dram(0x400),
          random::assemble("li a1, 2; li a2, 5; 1: lw a3, 0x200(s1); add a2, a2, a3\n"
                           "sw a2, 0x204(s1); divu a2, a2, a1; lw a3, (s0); sb a2, 4(s0)\n"
                           "addi a1, a1, -1; bnez a1, 1b; ret"));
  b.begin("a routine in DRAM");
  b.add("jalr 0x400(s1)");
  b.check("a2");
  b.checkMemory(b.scratchpad(0), 16);
  b.checkMemory(b.dram(0x204), 4);
}

/// An instruction from DRAM must hold still while it waits. Between them, these have each bit of
/// the fields that a load uses set and clear.
void waitingInDram(Builder &b) {
  uint32_t data = b.noise(b.dram(0x200), 16);
  b.place(b.dram(0x500), random::assemble("lbu a0, 0x555(s5); ret; lh s5, -0x556(a0); ret"));
  b.begin("instructions from DRAM that take many cycles");
  b("li s5, {0}; jalr 0x500(s1)", data - 0x555);
  b.check("a0");
  b("li a0, {0}; jalr 0x508(s1)", data + 4 + 0x556);
  b.check("s5");
}

/// With every bit of the program counter that DRAM has set.
void codeAtTheTopOfDram(Builder &b) {
  std::vector<uint32_t> routine = random::assemble(
      "auipc a2, 0; jal a3, 1f; nop; 1: jalr a4, 16(a2); fence.i; ecall; nop; ret");
  uint32_t address = b.target.dram.base + b.target.dram.bytes - 4 * routine.size();
  b.place(address, routine);
  b.catchTraps();
  b.begin("a routine at the top of DRAM", Block::Core);
  b("li a0, {0}; jalr a0", address);
  for (const char *reg : {"a2", "a3", "a4", "s5"})
    b.check(reg);
}

/// The core counts in one memory while the host uses both, until the host tells it to stop.
void hostBesideCore(Builder &b) {
  const Target &target = b.target;
  uint32_t codeTop = target.code.bytes - 256;
  b.noise(target.code.base + codeTop, 256);
  for (uint32_t counter : {target.scratchpad.base + 4, target.code.base + codeTop + 4}) {
    b.begin("the host's accesses during a run");
    b.hostWrites(control::scratchpadWindow, 0);
    // Some of its accesses wait for an operand, and one stands behind a jump and must not run.
    b.hostStarts(b.scenario([&] {
      b("li a0, {0}; li a1, 0; 1: addi a1, a1, 1; sw a1, (a0); lw a2, (a0); sw a2, (a0)\n"
        "sw a0, 124(s0); lw a4, 124(s0); lw a4, (a4); j 4f; lw a1, (s0); 4: lw a3, (s0)\n"
        "bne a1, a2, 2f; bne a1, a4, 2f; beqz a3, 1b; j 3f; 2: ebreak; 3:",
        counter);
    }));
    for (auto kind : {HostStep::Write, HostStep::Read}) {
      b.host(HostStep::Overlap, 0, 48);
      for (uint32_t word = 2; word < 26; ++word)
        for (uint32_t window : {control::scratchpadWindow, control::codeWindow + codeTop})
          b.host(kind, window + 4 * word, (window + word + counter) * 0x9e37'79b9,
                 kind == HostStep::Write ? 15 : ~0U);
    }
    b.hostWrites(control::scratchpadWindow, 1);
    b.hostSeesPass();
  }
}

} // namespace

void addMemoryTests(Suite &suite) {
  auto add = [&](const std::string &name, std::function<void(Builder &)> write) {
    suite.add(Stage::Memory, name, Block::Memory, Nothing, std::move(write));
  };
  add("scratchpad-addresses", scratchpadAddresses);
  add("code-addresses", codeAddresses);
  add("direct-accesses", directAccesses);
  add("direct-accesses-stalled", [](Builder &b) {
    b.test.disturbance.stallPercent = 60;
    byteLanes(b, b.dram(0xff8), 4);
    codeInDram(b);
  });
  add("code-in-dram", [](Builder &b) {
    codeInDram(b);
    waitingInDram(b);
    codeAtTheTopOfDram(b);
  });
  add("host-beside-core", hostBesideCore);
  bool isFull = suite.options.isFull;
  uint32_t banks = suite.target.scratchpad.banks, group = isFull ? 1 : 4;
  for (uint32_t bank = 0; bank < banks; bank += group)
    add(isFull ? text("march-bank-{0}", bank) : text("march-banks-{0}-{1}", bank, bank + group - 1),
        [=](Builder &b) { scratchpadBanks(b, bank, group, isFull); });
  add("march-code-low", [=](Builder &b) { codeHalf(b, 0, isFull); });
  add("march-code-high", [=](Builder &b) { codeHalf(b, 1, isFull); });
}

} // namespace sluice::bringup
