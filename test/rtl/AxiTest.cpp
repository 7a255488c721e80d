// Every protocol assertion fires on the traffic that breaks it, and none on the traffic before.
#include "sim/verilator/AxiChecker.h"

#include <gtest/gtest.h>

namespace sluice::sim {
namespace {

struct Axi : testing::Test {
  AxiChecker checker{16};
  DramPins dram;
  ControlPins control;
  static constexpr axi::Address twoBeats{0x8000'0fe0, 0, 1, 4, axi::incrementing};

  template <typename Payload>
  void send(Channel<Payload> &channel, Payload payload, bool ready = true) {
    EXPECT_EQ(checker.violation(), "");
    channel = {true, ready, payload};
    checker.check(dram, control);
    channel.valid = false;
  }
  void expect(const char *words) {
    EXPECT_NE(checker.violation().find(words), std::string::npos) << checker.violation();
    checker = AxiChecker(16);
  }
};

TEST_F(Axi, LegalTrafficPasses) {
  send(dram.w, {.strobes = 0xffff});
  send(dram.aw, twoBeats, false);
  send(dram.aw, twoBeats);
  send(dram.w, {.strobes = 1, .last = true});
  send(dram.b, {});
  send(dram.ar, twoBeats);
  send(dram.r, {});
  send(dram.r, {.last = true});
  checker.checkDrained();
  EXPECT_EQ(checker.violation(), "");
}

TEST_F(Axi, AnOfferMustHoldUntilItsHandshake) {
  send(dram.ar, twoBeats, false);
  checker.check(dram, control);
  expect("AR at clock edge 1: valid fell");
  send(dram.w, {.data = {1}}, false);
  send(dram.w, {.data = {2}});
  expect("W at clock edge 1: the payload changed");
  send(control.aw, 4U, false);
  send(control.aw, 8U);
  expect("control AW");
}

TEST_F(Axi, BurstsMustBeWellFormed) {
  send(dram.ar, {0x8000'0ff0, 0, 1, 4, axi::incrementing});
  expect("4 KiB");
  send(dram.aw, {0x8000'0000, 0, 0, 5, axi::incrementing});
  expect("wider than the bus");
  send(dram.aw, {0x8000'0000, 0, 0, 4, 3});
  expect("not incrementing");
}

TEST_F(Axi, BeatsMustMatchTheirBurst) {
  send(dram.aw, twoBeats);
  send(dram.w, {.last = true});
  expect("W at clock edge 1: last");
  send(dram.aw, {0x8000'0004, 1, 0, 2, axi::incrementing});
  send(dram.w, {.strobes = 0x1f0, .last = true});
  expect("strobe");
  send(dram.ar, twoBeats);
  send(dram.r, {.last = true});
  expect("R at clock edge 1: last");
}

TEST_F(Axi, ResponsesNeedARequest) {
  send(dram.ar, twoBeats);
  send(dram.r, {.id = 1});
  expect("data came for no read");
  send(dram.aw, twoBeats);
  send(dram.b, {});
  expect("a response came before");
  send(control.aw, 0U);
  send(control.b, axi::okay);
  expect("control B");
  send(control.r, {});
  expect("control R");
}

TEST_F(Axi, ARunMustLeaveNoBurst) {
  send(dram.ar, twoBeats);
  checker.checkDrained();
  expect("unfinished");
}

} // namespace
} // namespace sluice::sim
