// Transfers that race with the core, the vector unit and the host.
#include "sim/bringup/Tests.h"
#include "sim/bringup/Windows.h"
#include "sim/verilator/ControlRegisters.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

/// Rounds of transfers on all routes at once. `work` keeps the core or the vector unit busy on the
/// words from `a0`, and leaves its results in the 512 bytes from `a1`.
void race(Builder &b, Memory busy, const std::function<void()> &work) {
  Windows windows(b);
  uint32_t own = b.noise(b.scratchpad(0x3000), 0x1000);
  uint32_t read = busy == Memory::Scratchpad ? own : windows.source(busy);
  for (int round = 0; round < 4; ++round) {
    b.begin("transfers beside other work");
    for (uint32_t at = 0; at < Windows::bytes; at += 512) {
      bool usesCode = busy == Memory::Code && at % 1024;
      for (Route route : {usesCode                 ? codeIn
                          : (at / 512 + round) % 2 ? copy
                                                   : in,
                          usesCode ? codeOut : out}) {
        Transfer transfer = windows.draw(at, 512);
        if (round % 2)
          transfer = {transfer.source % 1024, at + b.dice.below(8), 500, {}, transfer.tag};
        windows.start(route, transfer);
      }
      b("li a0, {0}; li a1, {1}", read, own + 0xe00);
      work();
    }
    windows.waitForAll();
    b.begin("work beside transfers", Block::Memory);
    b.checkMemory(own + 0xe00, 512);
    b.begin("transfers beside other work");
    windows.check(Memory::Scratchpad);
    windows.check(Memory::Dram);
  }
}

void scalarRace(Builder &b, Memory busy) {
  race(b, busy, [&] {
    b("li a2, {0}; 1: lw a3, (a0); lw a4, (a1); lw a5, 4(a0); add a4, a4, a3; sw a4, (a1)\n"
      "sb a5, 9(a1); {1}; addi a0, a0, 12; addi a1, a1, 4; addi a2, a2, -1; bnez a2, 1b",
      busy == Memory::Dram ? 2 : 24,
      busy == Memory::Dram ? "sw a4, 64(s1); lw a4, 64(s1); sw a4, 256(a1)" : "");
  });
}

void vectorRace(Builder &b, Memory busy) {
  uint32_t bankRow = 4 * b.target.scratchpad.banks;
  race(b, busy, [&] {
    uint32_t stride = b.dice.oneOf({0, 4, 4, 12, bankRow / 2, bankRow});
    uint32_t length = std::min(busy == Memory::Dram ? 2U : 32U, 2048 / std::max(stride, 4U));
    b("li a2, {0}; vsetvli zero, a2, e32, m8, tu, mu; li a3, {1}; addi a0, a0, {2}; li a2, {3}\n"
      "1: vlse32.v v8, (a0), a3; vle32.v v16, (a1); vlse32.v v24, (a0), a3; lw a4, (a0)\n"
      "lw a5, 400(a1); add a5, a5, a4; sw a5, 400(a1); vadd.vv v16, v16, v8\n"
      "vadd.vv v16, v16, v24; vse32.v v16, (a1); addi a2, a2, -1; bnez a2, 1b",
      length, stride, stride < 16 ? 4 * b.dice.below(64) : 0, busy == Memory::Dram ? 1 : 4);
  });
}

/// A direct access in each of the first cycles of a transfer, on the channels that it uses.
void directMeetings(Builder &b) {
  Windows windows(b);
  uint32_t own = b.noise(b.dram(0x100), 64);
  for (auto [route, access] :
       {std::pair{out, "sw"}, {out, "lw"}, {codeOut, "sw"}, {in, "lw"}, {in, "sw"}}) {
    b.begin(text("a direct {0} as a transfer starts ({1})", access, route.name));
    for (uint32_t delay = 0; delay < 8; ++delay) {
      b("li a0, {0}; li a2, {1}", own + 8 * delay, b.dice.word());
      windows.start(route, {b.dice.below(1024), 256 * delay, 40, {{{delay % 2 ? 5U : 1, 48, 48}}}});
      b(".rept {0}; nop; .endr; {1} a2, (a0)", delay, access);
      b.add("lw a3, (a0); add a2, a2, a3");
      b.check("a2");
    }
    windows.finish(route);
  }
}

/// Each transfer's last word is looked at as soon as its wait ends.
void heldBanks(Builder &b) {
  Windows windows(b);
  uint32_t own = b.noise(b.scratchpad(0x3000), 0x1000), banks = b.target.scratchpad.banks;
  for (int round = 0; round < 18; ++round) {
    Route route = std::array{in, copy, out}[round % 3];
    uint32_t length = 64 * b.dice.between(1, 10), at = round / 3 % 3 * 640;
    uint32_t last = windows.destination(route.to) + at + length - 4;
    b.begin("a transfer whose banks the vector unit holds");
    windows.start(route, {b.dice.below(1024), at, length});
    b("vsetvli a2, zero, e8, m8, tu, mu; li a0, {0}; li a1, {1}; li a3, {2}\n"
      ".rept 3; vlse8.v v8, (a0), a3; .endr; lw a2, {3}(s2); lw a2, (a1)",
      own + 4 * (b.dice.percent(50) ? last / 4 % banks : b.dice.below(banks)), last,
      b.target.vector.registerBits <= 1024 ? b.dice.oneOf({0, 0, 1}) : 0, dma::tagWait);
    b.check("a2");
    windows.finish(route, at, at + length);
  }
}

/// A direct store must wait for the data of every write that has begun, however many there are.
void storesBehindWrites(Builder &b) {
  Windows windows(b);
  uint32_t own = b.noise(b.dram(0x100), 4);
  for (uint32_t bursts = 1; bursts <= std::min(b.target.dma.burstsInFlight, 64U); bursts *= 2) {
    b.begin(text("a direct store behind {0} writes", bursts));
    uint32_t skew = b.dice.below(256);
    windows.start(out, {skew, Windows::bytes - 1024, 1024});
    windows.start(out, {skew, 0, 8, {{{bursts - 1, 8, 8}}}});
    b("li a0, {0}; li a2, {1}; .rept {2}; nop; .endr; sw a2, (a0); lw a2, (a0)", own, b.dice.word(),
      bursts);
    b.check("a2");
    windows.finish(out, 0, 8 * bursts);
  }
}

/// A write beyond the host's windows is refused, and must not reach what lies that far behind a
/// memory.
void hostBeyondWindows(Builder &b) {
  const Target &target = b.target;
  Windows windows(b);
  b.begin("the host's writes beyond its windows, during a run");
  b.hostStarts(b.scenario([&] {
    windows.start(copy, {0, 0, 64});
    windows.waitForAll();
    b("lw a1, {0}(s2); li a0, 200; 1: addi a0, a0, -1; bnez a0, 1b\n"
      "lw a2, {0}(s2); beq a1, a2, 2f; ebreak; 2:",
      dma::source);
  }));
  b.hostIdles(100);
  for (uint32_t address :
       {target.dma.base + dma::source, target.dma.base + dma::start1d, target.dram.base})
    for (uint32_t beyond : {control::codeWindow + address - target.code.base,
                            control::scratchpadWindow + address - target.scratchpad.base})
      if (beyond - control::codeWindow >= target.code.bytes &&
          beyond - control::scratchpadWindow >= target.scratchpad.bytes &&
          beyond >= control::codeWindow)
        b.host(HostStep::RefusedWrite, beyond, 0, 15);
  b.hostSeesPass();
  b.hostReads(control::counters + 8 * control::DmaBytes,
              std::min(64U, target.dma.maxRowBytes) & -target.dma.alignment);
  b.hostReads(control::counters + 8 * control::BusBeats, 0);
}

void eachBankHeld(Builder &b) {
  Windows windows(b);
  uint32_t row = 4 * b.target.scratchpad.banks, own = b.noise(b.scratchpad(0x3000), row);
  if (row > Windows::bytes / 2)
    return b.skip("the scratchpad has too many banks");
  for (uint32_t at = 0; at < row; at += 4) {
    b.begin(text("a copy while the vector unit holds bank {0}", at / 4));
    holdBank(b, own + at, 2);
    windows.start(copy, {b.dice.below(1024), 0, row});
    windows.finish(copy, 0, row);
  }
}

/// All rows lie in a bank that the vector unit holds, so the engine backs up into the bus.
void crowdedBank(Builder &b) {
  Windows windows(b);
  auto row = int32_t(4 * b.target.scratchpad.banks);
  uint32_t own = b.noise(b.scratchpad(0x3000), 4), far = b.noise(b.dram(0x100), 8);
  for (Route route : routes) {
    b.begin(text("direct loads beside a transfer ({0}) that waits for its bank", route.name));
    holdBank(b, own, b.target.vector.queueDepth);
    // One side is spread over the banks, so that the other holds it up.
    Transfer transfer{0, 0, 1, {{{Windows::bytes / row, row, row}, {4, 1, 1}}}};
    if (route.to == Memory::Scratchpad) {
      transfer.source = b.dice.below(512);
      transfer.outer[0].sourceStride = 4;
    }
    windows.start(route, transfer);
    b("li a0, {0}; .rept 20; nop; .endr; lw a2, (a0); lw a3, 4(a0); sub a2, a2, a3", far);
    b.check("a2");
    windows.finish(route);
  }
}

} // namespace

void addRaceTests(Suite &suite) {
  for (auto [name, busy] : {std::pair{"scratchpad", Memory::Scratchpad},
                            {"code", Memory::Code},
                            {"dram", Memory::Dram}}) {
    auto scalar = [=](Builder &b) { scalarRace(b, busy); };
    Block block = busy == Memory::Scratchpad ? Block::Dma : Block::Memory;
    suite.addDrawn(Stage::Races, text("core-in-{0}", name), block, Engine, scalar);
    suite.addDrawn(Stage::Races, text("vector-in-{0}", name), block, Engine | Vectors,
                   [=](Builder &b) { vectorRace(b, busy); });
    if (busy == Memory::Dram)
      suite.addDrawn(Stage::Races, "core-in-dram-stalled", block, Engine, stalled(scalar));
  }
  suite.addDrawn(Stage::Races, "direct-meetings", Block::Memory, Engine, directMeetings);
  suite.addDrawn(Stage::Races, "direct-meetings-stalled", Block::Memory, Engine,
                 stalled(directMeetings));
  suite.addDrawn(Stage::Races, "held-banks", Block::Dma, Engine | Vectors, heldBanks);
  suite.addDrawn(Stage::Races, "stores-behind-writes", Block::Memory, Engine, storesBehindWrites);
  suite.add(Stage::Races, "host-beyond-its-windows", Block::Dma, Engine, hostBeyondWindows);
  suite.addDrawn(Stage::Races, "each-bank-held", Block::Dma, Engine | Vectors, eachBankHeld);
  suite.addDrawn(Stage::Races, "crowded-bank", Block::Dma, Engine | Vectors, crowdedBank);
}

} // namespace sluice::bringup
