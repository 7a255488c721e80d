#include "sim/systemc/DeviceModule.h"

using namespace tlm;

namespace sluice::systemc {

llvm::Expected<std::unique_ptr<DeviceModule>>
DeviceModule::create(const char *name, const Target &target, const sim::DeviceOptions &options,
                     const Time &period, sim::Observer *observer) {
  using Model = sim::DeviceOptions::Model;
  if (options.model == Model::Iss || options.model == Model::SystemCIss)
    return createIssModule(name, target, options, period);
  return createRtlModule(name, target, options, period, observer);
}

DeviceModule::DeviceModule(const sc_core::sc_module_name &name, const Time &period)
    : sc_module(name), period(period) {
  control.register_b_transport(this, &DeviceModule::blocking);
  dram.register_nb_transport_bw(this, &DeviceModule::backward);
  dram.register_invalidate_direct_mem_ptr(this, &DeviceModule::revokePointer);
}

void DeviceModule::blocking(Payload &payload, Time &delay) {
  unsigned length = payload.get_data_length();
  if (payload.get_command() == TLM_IGNORE_COMMAND)
    return payload.set_response_status(TLM_OK_RESPONSE);
  if (payload.get_byte_enable_ptr())
    return payload.set_response_status(TLM_BYTE_ENABLE_ERROR_RESPONSE);
  if (payload.get_streaming_width() < length)
    return payload.set_response_status(TLM_BURST_ERROR_RESPONSE);

  wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  oneAtATime.lock();
  bool done =
      payload.get_address() <= UINT32_MAX - length &&
      accessControl(payload.is_write(), payload.get_address(), {payload.get_data_ptr(), length});
  oneAtATime.unlock();
  payload.set_response_status(done ? TLM_OK_RESPONSE : TLM_ADDRESS_ERROR_RESPONSE);
}

} // namespace sluice::systemc
