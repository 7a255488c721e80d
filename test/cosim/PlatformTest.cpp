// The SystemC platform. A process elaborates once, so all tests share one set of modules.
#include "sim/systemc/Platform.h"
#include "sim/random/Values.h"
#include "test/iss/ProgramFixture.h"

namespace sluice::test {
namespace {

using namespace systemc;
using namespace tlm;
using Model = sim::DeviceOptions::Model;

/// A checker between two sockets that a test works by hand.
struct Probe : sc_core::sc_module {
  explicit Probe(const sc_core::sc_module_name &name) : sc_module(name) {
    initiator.bind(checker.in);
    checker.out.bind(target);
    initiator.register_nb_transport_bw(this, &Probe::accept);
    target.register_nb_transport_fw(this, &Probe::accept);
  }
  tlm_sync_enum accept(Payload &, tlm_phase &, Time &) { return TLM_ACCEPTED; }

  Packet &request(size_t bytes = 4) {
    Packet &packet = Packet::create(TLM_READ_COMMAND, 0, bytes);
    held.emplace_back(&packet, [](Packet *done) { done->release(); });
    forward(packet, BEGIN_REQ);
    return packet;
  }
  void forward(Payload &payload, tlm_phase phase, Time delay = {}) {
    initiator->nb_transport_fw(payload, phase, delay);
  }
  void backward(Payload &payload, tlm_phase phase, Time delay = {}) {
    target->nb_transport_bw(payload, phase, delay);
  }
  Packet &respond(Packet &packet) {
    packet.set_response_status(TLM_OK_RESPONSE);
    backward(packet, BEGIN_RESP);
    return packet;
  }

  tlm_utils::simple_initiator_socket<Probe> initiator{"initiator"};
  tlm_utils::simple_target_socket<Probe> target{"target"};
  ProtocolChecker checker{"checker"};
  std::vector<std::shared_ptr<Packet>> held;
};

struct Misuse {
  const char *rule;
  void (*commit)(Probe &);
};

const Misuse misuses[] = {
    {"", [](Probe &p) { p.forward(p.respond(p.request()), END_RESP), p.respond(p.request()); }},
    {"a request has no data", [](Probe &p) { p.request(0); }},
    {"a request begins before the last", [](Probe &p) { p.request(), p.request(); }},
    {"a response begins before", [](Probe &p) { p.respond(p.request()), p.respond(p.request()); }},
    {"out of order", [](Probe &p) { p.forward(p.request(), END_RESP); }},
    {"wrong side", [](Probe &p) { p.forward(p.request(), END_REQ); }},
    {"no status", [](Probe &p) { p.backward(p.request(), BEGIN_RESP); }},
    {"modified",
     [](Probe &p) {
       Packet &packet = p.request();
       packet.set_write();
       p.respond(packet);
     }},
    {"time runs backwards",
     [](Probe &p) {
       Packet &packet = p.request();
       p.backward(packet, END_REQ, Time(5, sc_core::SC_NS));
       p.respond(packet);
     }},
};

enum Slot : size_t { Rtl, SecondRtl, Iss };

struct SystemC : ProgramFixture {
  static void SetUpTestSuite() {
    for (size_t count = std::size(misuses); count; --count)
      probes.emplace_back(sc_core::sc_gen_unique_name("probe"));
    platform = cantFail(Platform::create(llvm::cantFail(loadTarget("base")),
                                         {{Model::Rtl}, {Model::Rtl}, {Model::Iss}}));
  }
  static void TearDownTestSuite() {
    platform.reset();
    probes.clear();
  }
  void SetUp() override { platform->configure({}); }
  void TearDown() override {
    for (const ProtocolChecker &checker : platform->checkers())
      EXPECT_EQ(checker.violation(), "");
  }

  static constexpr uint32_t tiles = 24, rows = 5, rowBytes = 603, tileBytes = rows * rowBytes;
  uint32_t output(size_t slot) const { return array + 0x10'0001 * (slot + 1); }

  /// Moves tiles through two buffers in turn, reversing the order of each tile's rows.
  void assembleStream(size_t slot) {
    code = random::Assembler(target.code.base);
    for (uint32_t tile = 0; tile <= tiles; ++tile) {
      uint32_t side = tile % 2, other = 1 - side;
      if (tile < tiles) {
        wait(side);
        start({array + tile * tileBytes, buffer + side * tileBytes, tileBytes, {}, side});
      }
      if (tile > 0) {
        wait(other);
        start({buffer + other * tileBytes,
               output(slot) + tile * tileBytes - rowBytes,
               rowBytes,
               {{{rows, rowBytes, -int32_t{rowBytes}}}},
               other});
      }
    }
    loadWord(array);
    wait(0);
    wait(1);
    link();
  }

  // These run on the host's thread.

  void prepareStream(size_t slot, sim::Device &on) {
    assembleStream(slot);
    input.resize(tiles * tileBytes);
    random::Dice dice(1);
    std::ranges::generate(input, [&] { return dice.word(); });
    cantFail(program->loadInto(on, target));
    cantFail(on.write(array, input));
    cantFail(on.write(output(slot), std::vector<uint8_t>(input.size())));
  }
  bool isStreamed(size_t slot) {
    std::vector<uint8_t> actual(input.size()), expected;
    cantFail(platform->driver(slot).read(output(slot), actual));
    for (uint32_t row = 0; row < tiles * rows; ++row) {
      uint32_t source = row - row % rows + (rows - 1 - row % rows);
      llvm::append_range(expected, llvm::ArrayRef(input).slice(source * rowBytes, rowBytes));
    }
    return actual == expected;
  }
  /// Checks the result, and gives the cycles.
  uint64_t stream(size_t slot) {
    prepareStream(slot, platform->driver(slot));
    sim::RunResult result = platform->driver(slot).run(program->request(1'000'000));
    EXPECT_TRUE(passed(result));
    EXPECT_TRUE(isStreamed(slot));
    return result.counters.cycles;
  }

  std::vector<uint8_t> input;
  static inline std::deque<Probe> probes;
  static inline std::unique_ptr<Platform> platform;
};

TEST_F(SystemC, CyclesAreWithinTwoPercentOfThePlainHarness) {
  auto plain = cantFail(sim::createDevice(target, {}));
  prepareStream(Rtl, *plain);
  auto cycles = double(plain->run(program->request()).counters.cycles);
  platform->execute([&] { EXPECT_NEAR(stream(Rtl), cycles, 0.02 * cycles); });
  for (const ProtocolChecker &checker : platform->checkers()) {
    EXPECT_EQ(checker.inFlight(), 0U);
    if (checker.basename() == std::string("device0_dram_checker"))
      EXPECT_GT(checker.completed(), tiles * rows);
  }
}

TEST_F(SystemC, SlowerDramChangesOnlyTheCycles) {
  platform->execute([&] {
    auto with = [&](sim::PlatformOptions settings) {
      platform->configure(settings);
      return stream(Rtl);
    };
    uint64_t usual = with({});
    EXPECT_LT(with({.dramLatency = 1}), usual);
    EXPECT_GT(with({.dramLatency = 2000}), 2000 * tiles);
    EXPECT_GT(with({.dramBytesPerCycle = 4}), 2 * tiles * tileBytes / 4);
    EXPECT_GT(with({.trafficPercent = 75}), 2 * usual);
  });
}

TEST_F(SystemC, DevicesShareTheBandwidth) {
  platform->execute([&] {
    for (size_t slot : {Rtl, SecondRtl, Iss})
      prepareStream(slot, platform->driver(slot));
    for (size_t slot : {Rtl, SecondRtl, Iss})
      platform->driver(slot).start(program->request());
    uint64_t longest = 0;
    for (size_t slot : {Rtl, SecondRtl, Iss}) {
      ASSERT_TRUE(platform->driver(slot).awaitInterrupt(1'000'000));
      sim::RunResult result = platform->driver(slot).result();
      EXPECT_TRUE(passed(result));
      EXPECT_TRUE(isStreamed(slot));
      longest = std::max(longest, result.counters.cycles);
    }
    EXPECT_GT(longest, 2 * 2 * tiles * tileBytes / target.dram.bytesPerCycle);
  });
}

TEST_F(SystemC, AnAbortWithTransfersInFlightIsFollowedByARightRun) {
  platform->execute([&] {
    TlmDriver &driver = platform->driver(Rtl);
    auto inFlight = [&] {
      return llvm::any_of(platform->checkers(), [](auto &checker) { return checker.inFlight(); });
    };
    for (uint64_t cycles : {60, 700, 3333}) {
      prepareStream(Rtl, driver);
      driver.start(program->request());
      ASSERT_FALSE(driver.awaitInterrupt(cycles));
      ASSERT_TRUE(inFlight());
      driver.abort();
      EXPECT_FALSE(inFlight());
      EXPECT_TRUE(faulted(driver.result(), {"aborted"}));
      EXPECT_FALSE(isStreamed(Rtl));
      stream(Rtl);
    }
  });
}

TEST_F(SystemC, BothModelsHaltStepAbortAndTimeOutAlike) {
  code.emit("wfi", 0);
  code.emit("jal", 0);
  link();
  platform->execute([&] {
    for (size_t slot : {Rtl, Iss}) {
      TlmDriver &driver = platform->driver(slot);
      EXPECT_EQ(driver.readRegister(control::identity), control::identityValue);
      EXPECT_EQ(driver.readRegister(control::scratchpadBytes), target.scratchpad.bytes);
      cantFail(program->loadInto(driver, target));
      driver.start(program->request(), /*halted=*/true);
      EXPECT_FALSE(driver.awaitInterrupt(20));
      EXPECT_EQ(driver.readRegister(control::status), control::Running | control::Halted);
      driver.writeRegister(control::command, control::Step);
      EXPECT_FALSE(driver.awaitInterrupt(20));
      EXPECT_EQ(driver.readRegister(control::pc), target.code.base + 4);
      EXPECT_EQ(driver.readCounters().instructions, 1U);
      driver.writeRegister(control::command, control::Resume);
      driver.abort();
      EXPECT_TRUE(faulted(driver.result(), {"aborted"}));
      EXPECT_EQ(driver.run(program->request(500)).status, Status::TimedOut);
    }
  });
}

TEST_F(SystemC, TheSimulatorsSanitizerReportsThroughTheDriver) {
  start({array, buffer, 8});
  loadWord(buffer);
  link();
  platform->execute([&] {
    cantFail(program->loadInto(platform->driver(Iss), target));
    EXPECT_TRUE(faulted(platform->driver(Iss).run(program->request()), {"a buffer in flight"}));
  });
}

TEST_F(SystemC, TheCheckerFiresOnEachBrokenRule) {
  platform->execute([&] {
    for (auto [misuse, probe] : llvm::zip_equal(misuses, probes)) {
      misuse.commit(probe);
      llvm::StringRef violation = probe.checker.violation();
      EXPECT_TRUE(*misuse.rule ? violation.contains(misuse.rule) : violation.empty())
          << misuse.rule << ": " << violation.str();
    }
  });
  EXPECT_NE(toString(Platform::create(target, {}).takeError()), "");
}

} // namespace
} // namespace sluice::test
