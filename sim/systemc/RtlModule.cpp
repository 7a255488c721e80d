// The Verilator model behind AXI transactors. Its clock runs only while it has work.
#include "sim/systemc/AxiBridge.h"
#include "sim/systemc/DeviceModule.h"
#include "sim/verilator/AxiChecker.h"
#include "sim/verilator/ControlTransaction.h"
#include "sim/verilator/ModelCache.h"
#include "sim/verilator/TraceAdapter.h"

namespace sluice::systemc {
namespace {

class RtlModule final : public DeviceModule {
public:
  SC_HAS_PROCESS(RtlModule);
  RtlModule(const sc_core::sc_module_name &name, const Target &target, sim::RtlOptions options,
            const Time &period, std::unique_ptr<sim::RtlModel> verilated)
      : DeviceModule(name, period), options(std::move(options)), model(std::move(verilated)),
        bridge(target.dram.bytesPerCycle,
               [this](auto &...call) { return dram->nb_transport_fw(call...); }),
        checker(target.dram.bytesPerCycle) {
    SC_METHOD(tick);
    sensitive << wake;
    dont_initialize();
  }

  std::string diagnosis() const override {
    if (!model->complaint.empty())
      return model->complaint;
    return checker.violation().empty() ? "" : "AXI protocol violation on " + checker.violation();
  }

private:
  bool accessControl(bool isWrite, uint32_t address,
                     llvm::MutableArrayRef<uint8_t> bytes) override {
    bool starts = isWrite && address == control::command && bytes[0] & control::Start && !running;
    if (starts && options.observer) {
      trace = std::make_unique<sim::TraceAdapter>(*options.observer);
      model->trace = trace.get();
    }
    auto current = isWrite ? sim::ControlTransaction::write(address, bytes)
                           : sim::ControlTransaction::read(address, bytes);
    transaction = &current;
    startsRun = starts;
    wake.notify(sc_core::SC_ZERO_TIME);
    wait(transactionDone);
    return current.failure().empty();
  }

  tlm::tlm_sync_enum backward(Payload &payload, tlm::tlm_phase &phase, Time &delay) override {
    return bridge.requester.backward(payload, phase, delay);
  }

  void tick() {
    if (!transaction && !running)
      return;
    if (transaction)
      transaction->drive(model->control);
    bridge.drive(model->dram);
    checker.check(model->dram, model->control);
    bridge.advance(model->dram);
    if (running && cycle >= options.wave.firstCycle && cycle <= options.wave.lastCycle)
      model->recordWave(earlierCycles + cycle);
    cycle += running;
    model->tick();

    if (transaction && transaction->isDone()) {
      transaction = nullptr;
      transactionDone.notify(period / 2);
      if (startsRun) {
        running = true;
        earlierCycles += std::exchange(cycle, 1);
      }
    }
    if (running && model->interrupt) {
      running = false;
      checker.checkDrained();
    }
    if (interrupt.read() != model->interrupt)
      interrupt.write(model->interrupt);
    next_trigger(period);
  }

  sim::RtlOptions options;
  std::unique_ptr<sim::RtlModel> model;
  AxiBridge bridge;
  sim::AxiChecker checker;
  std::unique_ptr<sim::TracePorts> trace;

  sim::ControlTransaction *transaction = nullptr;
  sc_core::sc_event wake, transactionDone;
  bool startsRun = false, running = false;
  uint64_t cycle = 0, earlierCycles = 0;
};

} // namespace

llvm::Expected<std::unique_ptr<DeviceModule>>
createRtlModule(const char *name, const Target &target, const sim::DeviceOptions &options,
                const Time &period, sim::Observer *observer) {
  sim::RtlOptions rtl{.wave = options.wave, .observer = observer, .fileList = options.rtlFileList};
  auto model = sim::openRtlModel(target, rtl);
  if (!model)
    return model.takeError();
  return std::make_unique<RtlModule>(name, target, rtl, period, std::move(*model));
}

} // namespace sluice::systemc
