// A test bench: the RTL, its DRAM and the protocol assertions on one clock, with a host that
// reaches the device through the control port alone.
#pragma once

#include "sim/Driver.h"
#include "sim/verilator/AxiChecker.h"
#include "sim/verilator/ControlTransaction.h"
#include "sim/verilator/DramModel.h"

namespace sluice::sim {

class RtlBench final : public Driver {
public:
  static llvm::Expected<std::unique_ptr<RtlBench>> create(const Target &target,
                                                          const RtlOptions &options);

  llvm::Error write(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override;
  llvm::Error read(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override;
  RunResult run(const RunRequest &request) override;

  // The steps of `run`, for a caller that halts, steps or aborts in between.
  void start(const RunRequest &request, bool halted = false);
  void tick();
  bool interrupt() const { return model->interrupt; }
  RunResult result();

  /// Why the design, its control port or its bus can no longer be trusted; empty while they can.
  std::string breakdown() const;
  const AxiChecker &assertions() const { return checker; }
  /// For a caller that is the host itself, between the bench's own accesses.
  ControlPins &controlPins() { return model->control; }
  uint64_t clockCycles() const { return checker.edges(); }

private:
  RtlBench(Target target, RtlOptions options, std::unique_ptr<RtlModel> model, DramModel dram);

  void writeControl(uint32_t address, llvm::ArrayRef<uint8_t> bytes) override {
    complete(ControlTransaction::write(address, bytes));
  }
  void readControl(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) override {
    complete(ControlTransaction::read(address, bytes));
  }
  void complete(ControlTransaction transaction);
  llvm::Error health() const;

  RtlOptions options;
  std::unique_ptr<RtlModel> model;
  DramModel dram;
  AxiChecker checker;
  std::unique_ptr<TracePorts> trace;
  std::string controlFailure;

  bool running = false;
  uint64_t cycle = 0;         ///< Of this run.
  uint64_t earlierCycles = 0; ///< Of the runs before it, which share the waveform's time axis.
};

} // namespace sluice::sim
