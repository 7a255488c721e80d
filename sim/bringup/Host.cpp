#include "sim/bringup/Host.h"

#include "sim/random/AssemblyText.h"
#include "sim/random/Values.h"

namespace sluice::bringup {
namespace {

using random::text;

/// The cycles for which a working port may keep an access waiting.
constexpr int accessPatience = 2000;

/// A batch of accesses on the five channels. A slow host holds each channel back at random.
class Accesses {
public:
  Accesses(llvm::ArrayRef<HostStep> steps, sim::RtlBench &bench, random::Dice &dice)
      : bench(bench), pins(bench.controlPins()), dice(dice), isSlow(steps.size() > 1) {
    for (const HostStep &step : steps)
      (step.kind == HostStep::Write || step.kind == HostStep::RefusedWrite ? writes : reads)
          .push_back(&step);
  }

  std::optional<Failure> run() {
    for (int idle = 0; !failure && (written < writes.size() || read < reads.size()); ++idle) {
      if (idle == accessPatience)
        return unanswered(*(written < writes.size() ? writes[written] : reads[read]));
      bool sentAddress = offer(pins.aw, addresses, writes, [](auto &step) { return step.address; });
      bool sentData = offer(pins.w, data, writes, [](auto &step) {
        return sim::axi::LiteWriteData{step.value, uint8_t(step.mask)};
      });
      bool sentRead = offer(pins.ar, requests, reads, [](auto &step) { return step.address; });
      pins.b.ready = !isSlow || dice.percent(25);
      pins.r.ready = !isSlow || dice.percent(25);
      if (pins.b.fires() && written < writes.size())
        judge(*writes[written++], pins.b.payload, 0), idle = 0;
      if (pins.r.fires() && read < reads.size())
        judge(*reads[read++], pins.r.payload.response, pins.r.payload.data), idle = 0;
      bench.tick();
      pins.aw.valid &= !sentAddress;
      pins.w.valid &= !sentData;
      pins.ar.valid &= !sentRead;
    }
    pins.b.ready = pins.r.ready = true;
    return failure;
  }

private:
  template <typename Payload, typename Make>
  bool offer(sim::Channel<Payload> &channel, size_t &next, llvm::ArrayRef<const HostStep *> steps,
             Make payloadOf) {
    if (!channel.valid && next < steps.size() && (!isSlow || dice.percent(60))) {
      channel.valid = true;
      channel.payload = payloadOf(*steps[next++]);
    }
    return channel.fires();
  }

  static Failure failed(const HostStep &step, Block block, std::string expected,
                        std::string actual) {
    return {block, text("{0}: the control port at {1:x}", step.purpose.what, step.address),
            std::move(expected), std::move(actual)};
  }

  static Failure unanswered(const HostStep &step) {
    return failed(step, step.address < control::codeWindow ? Block::Control : step.purpose.block,
                  "a response", "none");
  }

  void judge(const HostStep &step, uint8_t response, uint32_t value) {
    bool isRefused = step.kind == HostStep::RefusedRead || step.kind == HostStep::RefusedWrite;
    if (uint8_t wanted = isRefused ? sim::axi::slaveError : sim::axi::okay; response != wanted)
      failure = failed(step, Block::Control, text("response {0}", int{wanted}),
                       text("response {0}", int{response}));
    else if (step.kind == HostStep::Read && (value ^ step.value) & step.mask)
      failure = failed(step, step.purpose.block, text("{0:x8}", step.value),
                       text("{0:x8}", value & step.mask));
  }

  sim::RtlBench &bench;
  sim::ControlPins &pins;
  random::Dice &dice;
  bool isSlow;
  std::vector<const HostStep *> writes, reads;
  size_t addresses = 0, data = 0, requests = 0, written = 0, read = 0;
  std::optional<Failure> failure;
};

} // namespace

bool awaitInterrupt(sim::RtlBench &bench, uint64_t cycles) {
  for (; cycles && !bench.interrupt() && bench.assertions().violation().empty(); --cycles)
    bench.tick();
  return bench.interrupt();
}

std::optional<Failure> playHost(const Test &test, sim::RtlBench &bench) {
  random::Dice dice(test.disturbance.seed);
  for (llvm::ArrayRef steps = test.host; !steps.empty();) {
    const HostStep &step = steps.consume_front();
    auto failed = [&](std::string expected, std::string actual) {
      return Failure{step.purpose.block, step.purpose.what, std::move(expected), std::move(actual)};
    };
    std::optional<Failure> failure;
    switch (step.kind) {
    case HostStep::Idle:
      for (uint32_t cycle = 0; cycle < step.value; ++cycle)
        bench.tick();
      break;
    case HostStep::Await:
      if (!awaitInterrupt(bench, step.value))
        failure = failed("the interrupt", text("none within {0} cycles", step.value));
      else if (size_t bursts = bench.assertions().burstsInFlight())
        failure = failed("an idle bus at the interrupt", text("{0} bursts in flight", bursts));
      break;
    case HostStep::Line:
      if (bench.interrupt() != bool(step.value))
        failure =
            failed(text("the interrupt line at {0}", step.value), text("{0}", 1 - step.value));
      break;
    case HostStep::Start:
      bench.start({step.address, test.tohost, step.value}, step.mask);
      break;
    case HostStep::Overlap:
      failure = Accesses(steps.take_front(step.value), bench, dice).run();
      steps = steps.drop_front(step.value);
      break;
    default:
      failure = Accesses(step, bench, dice).run();
    }
    if (std::string cause = bench.breakdown(); !cause.empty())
      failure = failed("both ports to keep their protocols", cause);
    if (failure)
      return failure;
  }
  return std::nullopt;
}

} // namespace sluice::bringup
