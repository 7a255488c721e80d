#include "sim/bringup/Runner.h"

#include "sim/bringup/Host.h"
#include "sim/random/AssemblyText.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace sluice::bringup {
namespace {

using random::text;
using Model = sim::DeviceOptions::Model;
using Status = sim::RunResult::Status;

/// The way in which the device has failed can say more than the check that it was at.
Block likelyBlock(Block checked, sim::RtlBench &bench) {
  if (std::string breakdown = bench.breakdown(); !breakdown.empty()) {
    StringRef cause = breakdown;
    if (cause.contains("control"))
      return Block::Control;
    // Handshakes and the kind of a burst are the AXI4 port's own. Its users decide the rest.
    bool isPorts = cause.contains("handshake") || cause.contains("incrementing") ||
                   cause.contains("wider than the bus");
    return isPorts ? Block::Memory : checked;
  }
  if (!bench.interrupt() || !(bench.readRegister(control::status) & control::Faulted))
    return checked;
  switch (bench.readRegister(control::faultCause)) {
  case control::BadDescriptor:
  case control::TransferInFlight:
    return Block::Dma;
  case control::TransferBusError:
    return checked == Block::Memory ? checked : Block::Dma;
  case control::VectorAddress:
    return Block::Vector;
  default:
    // A float unit can neither trap nor stall.
    return checked == Block::Float ? Block::Core : checked;
  }
}

class Run {
public:
  Run(const Test &test, const Target &target, sim::Device &device, sim::RtlBench *bench)
      : test(test), target(target), device(device), bench(bench) {}

  /// An error is a host access that the device did not serve.
  Error execute(Outcome &outcome) {
    if (!test.isHostOnly)
      for (const Segment &segment : test.image)
        if (Error error = device.write(segment.address, segment.bytes))
          return error;
    if (bench) {
      uint64_t before = bench->clockCycles();
      outcome.failure = playHost(test, *bench);
      outcome.cycles = bench->clockCycles() - before;
    }
    if (outcome.failure || test.isHostOnly)
      return Error::success();

    sim::RunResult result = runProgram();
    outcome.cycles += result.counters.cycles;
    if (bench && !bench->breakdown().empty()) {
      outcome.failure = {lastPurpose().block, lastPurpose().what, "a pass", result.fault};
      return Error::success();
    }
    if (Error error = device.read(test.mailbox, letters))
      return error;
    if (result.status == Status::Passed) {
      for (auto [index, measurement] : enumerate(test.measurements))
        outcome.measurements.push_back(
            describe(measurement, letter(mailbox::measurements + 4 * index)));
      return compareSignature().moveInto(outcome.failure);
    }
    auto check = test.checks.find(letter(mailbox::check));
    if (check != test.checks.end() && check->second.kind == Check::Kind::Outputs) {
      if (Error error = compareSignature().moveInto(outcome.failure); error || outcome.failure)
        return error;
    }
    outcome.failure = check != test.checks.end() ? failureOf(check->second) : failureOf(result);
    return Error::success();
  }

private:
  sim::RunResult runProgram() {
    sim::RunRequest request{test.entry, test.tohost, test.cycleLimit};
    if (!bench)
      return device.run(request);
    bench->start(request);
    awaitInterrupt(*bench, uint64_t{test.cycleLimit} + 20'000 + 20 * target.dram.latency);
    return bench->result();
  }

  uint32_t letter(uint32_t offset) const { return support::endian::read32le(&letters[offset]); }

  static std::string describe(const Measurement &measurement, uint32_t cycles) {
    return text("{0}: measured {1}, described as {2}", measurement.name,
                measurement.amount ? measurement.amount / std::max(cycles, 1U) : cycles,
                measurement.claim);
  }

  /// Of the code in which the run stopped.
  Purpose lastPurpose() {
    auto after = test.purposes.upper_bound(bench ? bench->readRegister(control::pc) : 0);
    return after == test.purposes.begin() ? Purpose{"the program", test.block}
                                          : std::prev(after)->second;
  }

  Failure failureOf(const sim::RunResult &result) {
    Purpose purpose = lastPurpose();
    return {purpose.block, purpose.what, "a pass",
            result.status == Status::Failed ? text("the failure code {0:x}", result.failureCode)
                                            : result.fault};
  }

  Failure failureOf(const Check &check) const {
    uint32_t actual = letter(mailbox::actual), expected = letter(mailbox::expected);
    uint32_t address = letter(mailbox::address);
    Failure failure{check.purpose.block, check.purpose.what, text("{0:x8}", expected),
                    text("{0:x8}", actual)};
    if (check.kind == Check::Kind::Range) {
      failure.expected = check.highest == expected ? std::to_string(expected)
                                                   : text("{0} to {1}", expected, check.highest);
      failure.actual = std::to_string(actual);
    } else if (check.kind == Check::Kind::Trap) {
      failure = {failure.block, failure.what + ": " + check.describe(0), "a trap", "none"};
    } else if (check.kind != Check::Kind::Value) {
      // A broken core can leave any address.
      failure.what += ": " + (check.describe && check.described.contains(address)
                                  ? check.describe(address)
                                  : text("the word at {0:x8}", address));
    }
    return failure;
  }

  Expected<std::optional<Failure>> compareSignature() {
    for (const Segment &segment : test.signature) {
      std::vector<uint8_t> bytes(segment.bytes.size());
      if (Error error = device.read(segment.address, bytes))
        return error;
      size_t at = (std::ranges::mismatch(bytes, segment.bytes).in1 - bytes.begin()) & ~size_t{3};
      if (at < bytes.size())
        return Failure{test.block, text("the signature's word at {0:x8}", segment.address + at),
                       text("{0:x8}", support::endian::read32le(&segment.bytes[at])),
                       text("{0:x8}", support::endian::read32le(&bytes[at]))};
    }
    return std::nullopt;
  }

  const Test &test;
  const Target &target;
  sim::Device &device;
  sim::RtlBench *bench;
  std::array<uint8_t, mailbox::bytes> letters{};
};

} // namespace

bool keepsTime(const sim::DeviceOptions &options) {
  return options.model == Model::Rtl || options.model == Model::SystemC;
}

Expected<Outcome> runTest(const Test &test, const Target &target, const sim::DeviceOptions &options,
                          const std::string &lineCoveragePath) {
  if (!test.skipped.empty())
    return Outcome{test.skipped};
  if (!test.host.empty() && options.model != Model::Rtl)
    return Outcome{"it needs the pins of the control port, which only --sim rtl has"};
  if (test.isTimed && !keepsTime(options))
    return Outcome{"the instruction-set simulator keeps no time"};

  std::unique_ptr<sim::Device> device;
  sim::RtlBench *bench = nullptr;
  if (options.model == Model::Rtl) {
    auto made =
        sim::RtlBench::create(target, {.wave = options.wave,
                                       .fileList = options.rtlFileList,
                                       .disturbance = test.disturbance,
                                       .lineCoveragePath = lineCoveragePath,
                                       .powerUpSeed = int(1 + test.disturbance.seed % INT32_MAX)});
    if (!made)
      return made.takeError();
    bench = made->get();
    device = std::move(*made);
  } else if (Error error = sim::createDevice(target, options).moveInto(device)) {
    return error;
  }
  Outcome outcome;
  if (Error error = Run(test, target, *device, bench).execute(outcome))
    outcome.failure = {Block::Control, "loading the program or reading its results",
                       "the control port to serve each access", toString(std::move(error))};
  if (outcome.failure && bench)
    outcome.failure->block = likelyBlock(outcome.failure->block, *bench);
  return outcome;
}

} // namespace sluice::bringup
