// Puts a verilated `sluice_top` behind `RtlModel`. Verilator's own makefile compiles this file into
// each model library; the project's build only embeds its text.
#include "RtlModel.h"
#include "Vsluice_top.h"

#if VM_TRACE
#include "verilated_fst_c.h"
#endif

#if VM_COVERAGE
#include "verilated_cov.h"
#endif

#include <cstring>
#include <filesystem>
#include <optional>
#include <string>

namespace sluice::sim {
namespace {

thread_local RtlModel *evaluating = nullptr;

void complain(const char *tasks, const char *file, int line) {
  if (evaluating->complaint.empty())
    evaluating->complaint = std::string("the RTL ran ") + tasks + " at " +
                            std::filesystem::path(file).filename().string() + ":" +
                            std::to_string(line);
}

template <typename Top>
constexpr bool traces = requires(Top top) { top.trace_retire_o; };
template <typename Top>
constexpr bool showsActivity = traces<Top> && requires(Top top) { top.trace_running_o; };

template <typename Top>
void reportTrace(const Top &top, TracePorts &trace) {
  for (size_t port = 0; port < std::size(top.trace_scalar_o); ++port)
    if (uint64_t write = top.trace_scalar_o[port]; write >> 38)
      trace.writeScalar(write >> 32 & 63, write, port != 0);
  for (size_t port = 0; port < std::size(top.trace_row_o); ++port)
    if (top.trace_row_valid_o >> port & 1)
      trace.writeRow(top.trace_serial_o[std::min<size_t>(port, 2)], top.trace_row_o[port],
                     reinterpret_cast<const uint8_t *>(&top.trace_row_data_o[port]),
                     sizeof top.trace_row_data_o[port]);
  for (size_t word = 0; word < std::size(top.trace_word_address_o); ++word)
    if (top.trace_word_valid_o >> word & 1)
      trace.storeVector(top.trace_word_serial_o, top.trace_word_address_o[word],
                        top.trace_word_data_o[word], top.trace_word_bytes_o[word]);
  for (size_t port = 0; port < std::size(top.trace_serial_o); ++port)
    if (top.trace_finish_o >> port & 1)
      trace.finishVector(top.trace_serial_o[port]);
  if (top.trace_store_bytes_o)
    trace.storeScalar(top.trace_store_address_o, top.trace_store_data_o, top.trace_store_bytes_o);
  if (top.trace_transfer_o)
    trace.transfer(top.trace_descriptor_o.data());
  if (top.trace_retire_o)
    trace.retire(top.trace_pc_o, top.trace_instruction_o, top.trace_destination_o);
  if (top.trace_trap_o)
    trace.trap(top.trace_pc_o, top.trace_cause_o, top.trace_value_o);
}

template <typename Top>
void reportActivity(const Top &top, const DramPins &dram, TracePorts &trace) {
  for (size_t port = 0; port < std::size(top.trace_done_tag_o); ++port)
    if (top.trace_done_o >> port & 1)
      trace.finishTransfer(top.trace_done_tag_o[port], port == 1);
  trace.cycle({.arithmeticBusy = bool(top.trace_arithmetic_busy_o),
               .memoryBusy = bool(top.trace_memory_busy_o),
               .vectorQueued = bool(top.trace_vector_queued_o),
               .dmaStall = bool(top.trace_dma_stall_o),
               .bankStall = bool(top.trace_bank_stall_o),
               .busRead = dram.r.fires(),
               .busWrite = dram.w.fires(),
               .pc = top.trace_pc_o,
               .arithmeticSerial = top.trace_head_serial_o,
               .arithmeticBits = top.trace_head_bits_o});
}

template <typename Top>
class Model final : public RtlModel {
public:
  explicit Model(int powerUpSeed) : top(configured(context, powerUpSeed)) {
    evaluating = this;
    top.eval();
    readOutputs();
  }
  ~Model() override {
    evaluating = this;
    top.final();
#if VM_COVERAGE
    if (!coveragePath.empty())
      context.coveragep()->write(coveragePath.c_str());
#endif
  }

  void tick() override {
    if constexpr (traces<Top>)
      if (trace)
        reportTrace(top, *trace);
    if constexpr (showsActivity<Top>)
      if (trace && top.trace_running_o)
        reportActivity(top, dram, *trace);
    evaluating = this;
    driveInputs();
    evaluate(false);
    evaluate(true);
    waveCycle.reset();
    readOutputs();
  }

  bool hasTracePorts() const override { return traces<Top>; }
  bool hasActivityPorts() const override { return showsActivity<Top>; }

  bool openWave([[maybe_unused]] const char *path) override {
#if VM_TRACE
    top.trace(&wave, 99);
    wave.open(path);
    return wave.isOpen();
#else
    return false;
#endif
  }

  void recordWave(uint64_t cycle) override { waveCycle = cycle; }
  void keepCoverage(const char *path) override { coveragePath = path; }

private:
  static VerilatedContext *configured(VerilatedContext &context, int powerUpSeed) {
    context.randReset(powerUpSeed ? 2 : 0);
    context.randSeed(powerUpSeed);
    context.threads(1);
    context.traceEverOn(VM_TRACE);
    return &context;
  }

  void evaluate(bool clock) {
    top.clk_i = clock;
    top.eval();
#if VM_TRACE
    if (waveCycle)
      wave.dump(2 * *waveCycle + clock);
#endif
  }

  void driveInputs() {
    top.rst_ni = !reset;
    top.control_awvalid_i = control.aw.valid;
    top.control_awaddr_i = control.aw.payload;
    top.control_wvalid_i = control.w.valid;
    top.control_wdata_i = control.w.payload.data;
    top.control_wstrb_i = control.w.payload.strobes;
    top.control_bready_i = control.b.ready;
    top.control_arvalid_i = control.ar.valid;
    top.control_araddr_i = control.ar.payload;
    top.control_rready_i = control.r.ready;
    top.dram_awready_i = dram.aw.ready;
    top.dram_wready_i = dram.w.ready;
    top.dram_bvalid_i = dram.b.valid;
    top.dram_bid_i = dram.b.payload.id;
    top.dram_bresp_i = dram.b.payload.response;
    top.dram_arready_i = dram.ar.ready;
    top.dram_rvalid_i = dram.r.valid;
    top.dram_rid_i = dram.r.payload.id;
    top.dram_rresp_i = dram.r.payload.response;
    top.dram_rlast_i = dram.r.payload.last;
    std::memcpy(&top.dram_rdata_i, dram.r.payload.data.data(), sizeof top.dram_rdata_i);
  }

  void readOutputs() {
    interrupt = top.interrupt_o;
    control.aw.ready = top.control_awready_o;
    control.w.ready = top.control_wready_o;
    control.b.valid = top.control_bvalid_o;
    control.b.payload = top.control_bresp_o;
    control.ar.ready = top.control_arready_o;
    control.r.valid = top.control_rvalid_o;
    control.r.payload = {top.control_rdata_o, top.control_rresp_o};
    dram.aw.valid = top.dram_awvalid_o;
    dram.aw.payload = {top.dram_awaddr_o, top.dram_awid_o, top.dram_awlen_o, top.dram_awsize_o,
                       top.dram_awburst_o};
    dram.ar.valid = top.dram_arvalid_o;
    dram.ar.payload = {top.dram_araddr_o, top.dram_arid_o, top.dram_arlen_o, top.dram_arsize_o,
                       top.dram_arburst_o};
    dram.w.valid = top.dram_wvalid_o;
    dram.w.payload.strobes = top.dram_wstrb_o;
    dram.w.payload.last = top.dram_wlast_o;
    std::memcpy(dram.w.payload.data.data(), &top.dram_wdata_o, sizeof top.dram_wdata_o);
    dram.b.ready = top.dram_bready_o;
    dram.r.ready = top.dram_rready_o;
  }

  VerilatedContext context;
  Top top;
  std::optional<uint64_t> waveCycle;
  std::string coveragePath;
#if VM_TRACE
  VerilatedFstC wave;
#endif
};

} // namespace
} // namespace sluice::sim

// Verilator's own versions of these two end the process.
void vl_finish(const char *file, int line, const char *) {
  sluice::sim::complain("$finish", file, line);
}
void vl_stop(const char *file, int line, const char *) {
  sluice::sim::complain("$stop, $error or $fatal", file, line);
}

[[gnu::visibility("default")]] sluice::sim::RtlModel *sluiceCreateRtlModel(int powerUpSeed) {
  return new sluice::sim::Model<Vsluice_top>(powerUpSeed);
}
