#include "sim/verilator/RtlBench.h"

#include "sim/verilator/ControlRegisters.h"
#include "sim/verilator/ModelCache.h"
#include "sim/verilator/TraceAdapter.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

namespace sluice::sim {
namespace {

/// How long a broken device may ignore the control port, or take to drain the bus.
constexpr uint64_t patience = 1 << 20;
constexpr uint64_t progressInterval = 1 << 14;

std::string describeFault(uint32_t cause, uint32_t pc, uint32_t value, uint32_t tag) {
  auto words = [&]() -> const char * {
    switch (cause) {
    case control::FetchMisaligned:
      return "misaligned instruction address {1:x8} at pc {0:x8}";
    case control::FetchFault:
      return "instruction fetch from unmapped address {1:x8}";
    case control::IllegalInstruction:
      return "illegal instruction {1:x8} at pc {0:x8}";
    case control::Breakpoint:
      return "breakpoint at pc {0:x8}";
    case control::LoadMisaligned:
      return "misaligned load from {1:x8} at pc {0:x8}";
    case control::LoadFault:
      return "load from unmapped address {1:x8} at pc {0:x8}";
    case control::StoreMisaligned:
      return "misaligned store to {1:x8} at pc {0:x8}";
    case control::StoreFault:
      return "store to unmapped address {1:x8} at pc {0:x8}";
    case control::EnvironmentCall:
      return "environment call at pc {0:x8}";
    case control::VectorAddress:
      return "vector access to misaligned or unmapped address {1:x8} at pc {0:x8}";
    case control::AccessBusError:
      return "bus error on a direct access to {1:x8} at pc {0:x8}";
    case control::BadDescriptor:
      return "bad descriptor with tag {2}, started at pc {0:x8}: address {1:x8}";
    case control::TransferInFlight:
      return "the program ended at pc {0:x8} with a transfer in flight; the last had tag {2}";
    case control::TransferBusError:
      return "bus error at {1:x8} in a transfer with tag {2}";
    case control::Watchdog:
      return "the watchdog expired at pc {0:x8}";
    case control::Aborted:
      return "aborted at pc {0:x8}";
    default:
      return "unknown cause {3} at pc {0:x8}";
    }
  };
  return llvm::formatv(/*Validate=*/false, words(), pc, value, tag, cause);
}

} // namespace

RtlBench::RtlBench(Target target, RtlOptions options, std::unique_ptr<RtlModel> model,
                   DramModel dram)
    : target(std::move(target)), options(std::move(options)), model(std::move(model)),
      dram(std::move(dram)), checker(this->target.dram.bytesPerCycle) {
  this->model->reset = true;
  this->model->tick();
  this->model->tick();
  this->model->reset = false;
  this->model->control.b.ready = this->model->control.r.ready = true;
}

llvm::Expected<std::unique_ptr<RtlBench>> RtlBench::create(const Target &target,
                                                           const RtlOptions &options) {
  const std::string &wave = options.wave.path;
  // Refuse before the wait for a model.
  if (!wave.empty()) {
    std::error_code code;
    llvm::raw_fd_ostream probe(wave, code);
    if (code)
      return llvm::createStringError(wave + ": error: " + code.message());
  }
  auto model = loadRtlModel(target, options.fileList, !wave.empty());
  if (!model)
    return model.takeError();
  if (!wave.empty() && !(*model)->openWave(wave.c_str()))
    return llvm::createStringError(wave + ": error: cannot write the waveform");
  if (options.observer && !(*model)->hasTracePorts())
    return llvm::createStringError(options.fileList +
                                   ": error: lockstep and traces need the top's trace ports");
  auto dram = DramModel::create(target.dram, options.disturbance);
  if (!dram)
    return dram.takeError();
  return std::unique_ptr<RtlBench>(
      new RtlBench(target, options, std::move(*model), std::move(*dram)));
}

void RtlBench::tick() {
  dram.drive(model->dram);
  checker.check(model->dram, model->control);
  dram.advance(model->dram);
  if (running) {
    if (cycle >= options.wave.firstCycle && cycle <= options.wave.lastCycle)
      model->recordWave(earlierCycles + cycle);
    ++cycle;
  }
  model->tick();
  running &= !model->interrupt;
}

std::string RtlBench::breakdown() const {
  return checker.violation().empty() ? controlFailure
                                     : "AXI protocol violation on " + checker.violation();
}

llvm::Error RtlBench::health() const {
  std::string cause = breakdown();
  return cause.empty() ? llvm::Error::success() : llvm::createStringError("error: " + cause);
}

bool RtlBench::awaitControl(uint64_t &idleCycles) {
  if (++idleCycles > patience)
    controlFailure = "the control port does not answer";
  if (!controlFailure.empty())
    return false;
  tick();
  return true;
}

void RtlBench::writeControl(uint32_t address, llvm::ArrayRef<uint8_t> bytes) {
  ControlPins &pins = model->control;
  uint32_t skip = address % 4, words = (skip + bytes.size() + 3) / 4;
  uint32_t addressed = 0, sent = 0, answered = 0;
  for (uint64_t idle = 0; answered < words;) {
    pins.aw.valid = addressed < words;
    pins.aw.payload = address - skip + 4 * addressed;
    pins.w.valid = sent < words;
    pins.w.payload = {};
    for (uint32_t i = 0; i < 4; ++i)
      if (uint32_t at = 4 * sent + i - skip; at < bytes.size()) {
        pins.w.payload.data |= uint32_t{bytes[at]} << 8 * i;
        pins.w.payload.strobes |= 1 << i;
      }
    addressed += pins.aw.fires();
    sent += pins.w.fires();
    if (pins.b.fires()) {
      if (pins.b.payload != axi::okay)
        controlFailure = llvm::formatv("the control port refused a write at {0:x8}", address);
      ++answered;
      idle = 0;
    }
    if (!awaitControl(idle))
      break;
  }
  pins.aw.valid = pins.w.valid = false;
}

void RtlBench::readControl(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) {
  ControlPins &pins = model->control;
  uint32_t skip = address % 4, words = (skip + bytes.size() + 3) / 4;
  uint32_t addressed = 0, answered = 0;
  for (uint64_t idle = 0; answered < words;) {
    pins.ar.valid = addressed < words;
    pins.ar.payload = address - skip + 4 * addressed;
    addressed += pins.ar.fires();
    if (pins.r.fires()) {
      if (pins.r.payload.response != axi::okay)
        controlFailure = llvm::formatv("the control port refused a read at {0:x8}", address);
      for (uint32_t i = 0; i < 4; ++i)
        if (uint32_t at = 4 * answered + i - skip; at < bytes.size())
          bytes[at] = pins.r.payload.data >> 8 * i;
      ++answered;
      idle = 0;
    }
    if (!awaitControl(idle))
      break;
  }
  pins.ar.valid = false;
}

void RtlBench::writeRegister(uint32_t offset, uint32_t value) {
  uint8_t bytes[4];
  llvm::support::endian::write32le(bytes, value);
  writeControl(offset, bytes);
}

uint32_t RtlBench::readRegister(uint32_t offset) {
  uint8_t bytes[4] = {};
  readControl(offset, bytes);
  return llvm::support::endian::read32le(bytes);
}

llvm::Expected<uint32_t> RtlBench::controlAddress(uint32_t address, size_t length) const {
  if (target.code.contains(address, length))
    return control::codeWindow + (address - target.code.base);
  if (target.scratchpad.contains(address, length))
    return control::scratchpadWindow + (address - target.scratchpad.base);
  return llvm::createStringError(
      llvm::formatv("error: the {0} bytes at {1:x8} are not within one of the device's memories",
                    length, address));
}

llvm::Error RtlBench::write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) {
  if (target.dram.contains(address, bytes.size())) {
    llvm::copy(bytes, dram.at(address));
    return llvm::Error::success();
  }
  auto window = controlAddress(address, bytes.size());
  if (!window)
    return window.takeError();
  writeControl(*window, bytes);
  return health();
}

llvm::Error RtlBench::read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) {
  if (target.dram.contains(address, bytes.size())) {
    std::copy_n(dram.at(address), bytes.size(), bytes.begin());
    return llvm::Error::success();
  }
  auto window = controlAddress(address, bytes.size());
  if (!window)
    return window.takeError();
  readControl(*window, bytes);
  return health();
}

void RtlBench::start(const RunRequest &request, bool halted) {
  writeRegister(control::command, control::Acknowledge);
  writeRegister(control::bootAddress, request.entry);
  writeRegister(control::tohostAddress, request.tohost);
  writeRegister(control::watchdog, request.cycleLimit);
  writeRegister(control::watchdog + 4, request.cycleLimit >> 32);
  if (options.observer)
    trace = std::make_unique<TraceAdapter>(*options.observer);
  model->trace = trace.get();
  // The response to a write comes in the first cycle after the write takes effect, which for a
  // start is the run's cycle 0.
  writeRegister(control::command, halted ? control::Start | control::Halt : control::Start);
  earlierCycles += std::exchange(cycle, 1);
  running = true;
}

Counters RtlBench::readCounters() {
  auto counter = [&](uint32_t index) {
    uint8_t bytes[8] = {};
    readControl(control::counters + 8 * index, bytes);
    return llvm::support::endian::read64le(bytes);
  };
  return {.cycles = counter(control::Cycles),
          .instructions = counter(control::Instructions),
          .vectorArithmeticCycles = counter(control::VectorArithmetic),
          .vectorMemoryCycles = counter(control::VectorMemory),
          .tagStallCycles = counter(control::TagStalls),
          .bankConflicts = counter(control::BankConflicts),
          .dmaBytes = counter(control::DmaBytes),
          .directAccesses = counter(control::DirectAccesses),
          .busCycles = counter(control::BusBeats)};
}

RunResult RtlBench::result() {
  using Status = RunResult::Status;
  RunResult result{.counters = readCounters()};
  if (!interrupt()) {
    result.status = Status::TimedOut;
    result.fault = "the device does not stop";
  } else if (readRegister(control::status) & control::Faulted) {
    uint32_t cause = readRegister(control::faultCause);
    result.status = cause == control::Watchdog ? Status::TimedOut : Status::Faulted;
    result.fault =
        describeFault(cause, readRegister(control::pc), readRegister(control::faultValue),
                      readRegister(control::faultTag));
  } else if (uint32_t value = readRegister(control::result); value != 1) {
    result.status = Status::Failed;
    result.failureCode = value >> 1;
  }
  if (interrupt())
    checker.checkDrained();
  if (std::string cause = breakdown(); !cause.empty()) {
    result.status = Status::Faulted;
    result.fault = cause;
  }
  return result;
}

RunResult RtlBench::run(const RunRequest &request) {
  start(request);
  uint64_t deadline =
      request.cycleLimit ? llvm::SaturatingAdd(request.cycleLimit, patience) : UINT64_MAX;
  bool aborted = false;
  while (!interrupt() && cycle < deadline && controlFailure.empty()) {
    tick();
    if (!aborted &&
        (!checker.violation().empty() || (options.observer && options.observer->wantsStop()))) {
      writeRegister(control::command, control::Abort);
      aborted = true;
      deadline = cycle + patience;
    }
    if (request.progress && cycle % progressInterval == 0)
      request.progress(cycle);
  }
  return result();
}

llvm::Expected<std::unique_ptr<Device>> createRtlDevice(const Target &target,
                                                        const RtlOptions &options) {
  return RtlBench::create(target, options);
}

} // namespace sluice::sim
