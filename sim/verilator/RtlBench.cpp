#include "sim/verilator/RtlBench.h"

#include "sim/verilator/ModelCache.h"
#include "sim/verilator/TraceAdapter.h"

namespace sluice::sim {
namespace {

constexpr uint64_t progressInterval = 1 << 14;

} // namespace

RtlBench::RtlBench(Target target, RtlOptions options, std::unique_ptr<RtlModel> model,
                   DramModel dram)
    : Driver(std::move(target)), options(std::move(options)), model(std::move(model)),
      dram(std::move(dram)), checker(this->target.dram.bytesPerCycle) {}

llvm::Expected<std::unique_ptr<RtlBench>> RtlBench::create(const Target &target,
                                                           const RtlOptions &options) {
  auto model = openRtlModel(target, options);
  if (!model)
    return model.takeError();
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
  if (!model->complaint.empty())
    return model->complaint;
  return checker.violation().empty() ? controlFailure
                                     : "AXI protocol violation on " + checker.violation();
}

llvm::Error RtlBench::health() const {
  std::string cause = breakdown();
  return cause.empty() ? llvm::Error::success() : llvm::createStringError("error: " + cause);
}

void RtlBench::complete(ControlTransaction transaction) {
  while (controlFailure.empty() && !transaction.isDone()) {
    transaction.drive(model->control);
    tick();
  }
  if (controlFailure.empty())
    controlFailure = transaction.failure();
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
  if (options.observer)
    trace = std::make_unique<TraceAdapter>(*options.observer);
  model->trace = trace.get();
  // The response to a write comes in the first cycle after the write takes effect, which for a
  // start is the run's cycle 0.
  launch(request, halted);
  earlierCycles += std::exchange(cycle, 1);
  running = true;
}

RunResult RtlBench::result() {
  RunResult result = readResult(interrupt());
  if (interrupt())
    checker.checkDrained();
  if (std::string cause = breakdown(); !cause.empty()) {
    result.status = RunResult::Status::Faulted;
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
    if (!aborted && (!checker.violation().empty() || !model->complaint.empty() ||
                     (options.observer && options.observer->wantsStop()))) {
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
