// The device in a platform of one's own: `sluice-embed PROGRAM.elf [iss]`.
#include "sim/systemc/DeviceModule.h"
#include "sim/systemc/Interconnect.h"
#include "sim/systemc/TlmDriver.h"

using namespace sc_core;
using namespace sluice;

namespace {

const llvm::ExitOnError orExit;
constexpr uint64_t controlBase = uint64_t{1} << 32;

/// A loosely timed memory. Its socket turns the device's non-blocking calls into blocking ones.
struct Memory : sc_module {
  Memory(const sc_module_name &name, size_t size) : sc_module(name), bytes(size) {
    socket.register_b_transport(this, &Memory::access);
    socket.register_get_direct_mem_ptr(this, &Memory::share);
  }

  void access(tlm::tlm_generic_payload &payload, sc_time &delay) {
    if (payload.get_address() + payload.get_data_length() > bytes.size())
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    uint8_t *data = payload.get_data_ptr(), *cells = &bytes[payload.get_address()];
    const uint8_t *enables = payload.get_byte_enable_ptr();
    for (unsigned at = 0; at < payload.get_data_length(); ++at) {
      if (payload.is_read())
        data[at] = cells[at];
      else if (!enables || enables[at % payload.get_byte_enable_length()])
        cells[at] = data[at];
    }
    delay += sc_time(20, SC_NS);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  bool share(tlm::tlm_generic_payload &, tlm::tlm_dmi &region) {
    region.allow_read_write();
    region.set_dmi_ptr(bytes.data());
    region.set_end_address(bytes.size() - 1);
    return true;
  }

  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<uint8_t> bytes;
};

/// A host processor, whose software is a function.
struct Processor : sc_module {
  SC_HAS_PROCESS(Processor);
  explicit Processor(const sc_module_name &name) : sc_module(name) {
    SC_THREAD(run);
    set_stack_size(systemc::threadStackBytes);
  }
  void run() { software(); }

  tlm_utils::simple_initiator_socket<Processor> socket{"socket"};
  std::function<void()> software;
};

} // namespace

int sc_main(int argc, char **argv) {
  if (argc < 2 || argc > 3 || (argc == 3 && llvm::StringRef(argv[2]) != "iss")) {
    llvm::errs() << "usage: sluice-embed PROGRAM.elf [iss]\n";
    return 1;
  }
  const Target target = orExit(loadTarget("base"));
  const sim::Program program = orExit(sim::Program::fromFile(argv[1]));
  const sc_time period(2, SC_NS);
  using Model = sim::DeviceOptions::Model;
  sim::DeviceOptions options{.model = argc == 3 ? Model::Iss : Model::Rtl, .program = &program};

  auto device = orExit(systemc::DeviceModule::create("dsp", target, options, period));
  Memory memory("memory", target.dram.bytes);
  Processor processor("processor");
  systemc::Interconnect bus("bus");
  sc_signal<bool> interrupt("interrupt");

  processor.socket.bind(bus.initiators);
  device->dram.bind(bus.initiators);
  bus.map(memory.socket, target.dram.base, target.dram.bytes);
  bus.map(device->control, controlBase, uint64_t{1} << 32);
  device->interrupt.bind(interrupt);

  systemc::TlmDriver driver(target, {processor.socket, controlBase, interrupt, period,
                                     [&] { return device->diagnosis(); }});
  sim::RunResult result;
  processor.software = [&] {
    orExit(program.loadInto(driver, target));
    result = driver.run(program.request(/*cycleLimit=*/100'000'000));
  };
  sc_start();

  bool passed = result.status == sim::RunResult::Status::Passed;
  llvm::outs() << (passed ? "passed" : "failed") << " after " << result.counters.cycles
               << " cycles, at " << sc_time_stamp().to_string() << " " << result.fault << "\n";
  return passed ? 0 : 2;
}
