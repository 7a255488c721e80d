#include "sim/systemc/TlmDriver.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace tlm;

namespace sluice::systemc {

void TlmDriver::transport(tlm_command command, uint64_t address, ArrayRef<uint8_t> bytes) {
  if (bytes.empty())
    return;
  Payload payload;
  // A payload has one pointer for both directions; a target does not change a write's data.
  prepare(payload, command, address, const_cast<uint8_t *>(bytes.data()), bytes.size());
  Time delay;
  connection.bus->b_transport(payload, delay);
  sc_core::wait(delay);
  if (payload.is_response_error() && busFailure.empty())
    busFailure =
        formatv("the host's access to {0:x} got {1}", address, payload.get_response_string());
}

void TlmDriver::writeControl(uint32_t address, ArrayRef<uint8_t> bytes) {
  transport(TLM_WRITE_COMMAND, connection.controlBase + address, bytes);
}

void TlmDriver::readControl(uint32_t address, MutableArrayRef<uint8_t> bytes) {
  transport(TLM_READ_COMMAND, connection.controlBase + address, bytes);
}

Error TlmDriver::accessMemory(tlm_command command, uint32_t address, ArrayRef<uint8_t> bytes) {
  if (target.dram.contains(address, bytes.size()))
    transport(command, address, bytes);
  else if (auto window = controlAddress(address, bytes.size()))
    transport(command, connection.controlBase + *window, bytes);
  else
    return window.takeError();
  if (busFailure.empty())
    return Error::success();
  return createStringError("error: " + std::exchange(busFailure, ""));
}

Error TlmDriver::write(uint32_t address, ArrayRef<uint8_t> bytes) {
  return accessMemory(TLM_WRITE_COMMAND, address, bytes);
}

Error TlmDriver::read(uint32_t address, MutableArrayRef<uint8_t> bytes) {
  return accessMemory(TLM_READ_COMMAND, address, bytes);
}

bool TlmDriver::awaitInterrupt(uint64_t cycles) {
  if (!connection.interrupt.read())
    sc_core::wait(connection.period * double(cycles), connection.interrupt.posedge_event());
  return connection.interrupt.read();
}

void TlmDriver::abort() {
  writeRegister(control::command, control::Abort);
  awaitInterrupt(sim::patience);
}

sim::RunResult TlmDriver::result() {
  sim::RunResult ended = readResult(connection.interrupt.read());
  std::string cause = connection.diagnosis ? connection.diagnosis() : "";
  if (cause.empty())
    cause = busFailure;
  busFailure.clear();
  if (!cause.empty()) {
    ended.status = sim::RunResult::Status::Faulted;
    ended.fault = cause;
  }
  return ended;
}

sim::RunResult TlmDriver::run(const sim::RunRequest &request) {
  constexpr uint64_t slice = 1 << 12;
  start(request);
  for (uint64_t waited = slice; busFailure.empty() && !awaitInterrupt(slice); waited += slice) {
    bool isHung = request.cycleLimit && waited > SaturatingAdd(request.cycleLimit, sim::patience);
    if (isHung || (connection.observer && connection.observer->wantsStop())) {
      abort();
      break;
    }
    if (request.progress)
      request.progress(waited);
  }
  return result();
}

} // namespace sluice::systemc
