#include "sim/systemc/Interconnect.h"

using namespace sc_core;
using namespace tlm;

namespace sluice::systemc {

Interconnect::Interconnect(const sc_module_name &name) : sc_module(name) {
  initiators.register_b_transport(this, &Interconnect::blocking);
  initiators.register_nb_transport_fw(this, &Interconnect::forward);
  initiators.register_transport_dbg(this, &Interconnect::debug);
  initiators.register_get_direct_mem_ptr(this, &Interconnect::grantPointer);
  targets.register_nb_transport_bw(this, &Interconnect::backward);
  targets.register_invalidate_direct_mem_ptr(this, &Interconnect::revokePointer);
}

void Interconnect::map(tlm_target_socket<> &target, uint64_t base, uint64_t bytes) {
  targets.bind(target);
  windows.push_back({base, bytes});
}

void Interconnect::before_end_of_elaboration() {
  for (int index = 0; index < int(initiators.size()); ++index)
    responders.emplace_back(
        sc_gen_unique_name("responder"),
        [this, index](auto &...call) { return initiators[index]->nb_transport_bw(call...); },
        [this, index](Payload &payload, const Time &delay) { request(index, payload, delay); });
  for (int index = 0; index < int(windows.size()); ++index)
    requesters.emplace_back(
        sc_gen_unique_name("requester"),
        [this, index](auto &...call) { return targets[index]->nb_transport_fw(call...); },
        [this](Payload &payload, const Time &delay) {
          responders[origins.extract(&payload).mapped()].send(payload, delay);
        });
}

int Interconnect::route(Payload &payload) const {
  for (int index = 0; index < int(windows.size()); ++index) {
    if (uint64_t offset = payload.get_address() - windows[index].base;
        offset < windows[index].bytes) {
      payload.set_address(offset);
      return index;
    }
  }
  payload.set_response_status(TLM_ADDRESS_ERROR_RESPONSE);
  return -1;
}

void Interconnect::request(int initiator, Payload &payload, const Time &delay) {
  int target = route(payload);
  if (target < 0)
    return responders[initiator].send(payload, delay);
  origins[&payload] = initiator;
  requesters[target].send(payload, delay);
}

void Interconnect::blocking(int, Payload &payload, Time &delay) {
  if (int target = route(payload); target >= 0)
    targets[target]->b_transport(payload, delay);
}

tlm_sync_enum Interconnect::forward(int initiator, Payload &payload, tlm_phase &phase,
                                    Time &delay) {
  return responders[initiator].forward(payload, phase, delay);
}

tlm_sync_enum Interconnect::backward(int target, Payload &payload, tlm_phase &phase, Time &delay) {
  return requesters[target].backward(payload, phase, delay);
}

unsigned Interconnect::debug(int, Payload &payload) {
  int target = route(payload);
  return target < 0 ? 0 : targets[target]->transport_dbg(payload);
}

bool Interconnect::grantPointer(int, Payload &payload, tlm_dmi &region) {
  int target = route(payload);
  if (target < 0)
    return false;
  bool granted = targets[target]->get_direct_mem_ptr(payload, region);
  auto [base, bytes] = windows[target];
  region.set_start_address(base + region.get_start_address());
  region.set_end_address(base + std::min<uint64_t>(region.get_end_address(), bytes - 1));
  return granted;
}

void Interconnect::revokePointer(int target, sc_dt::uint64 first, sc_dt::uint64 last) {
  auto [base, bytes] = windows[target];
  for (int index = 0; index < int(initiators.size()); ++index)
    initiators[index]->invalidate_direct_mem_ptr(base + first,
                                                 base + std::min<uint64_t>(last, bytes - 1));
}

} // namespace sluice::systemc
