// Routes any number of initiators to targets by address. It adds no delay.
#pragma once

#include "sim/systemc/Protocol.h"

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>

#include <deque>
#include <map>

namespace sluice::systemc {

class Interconnect final : public sc_core::sc_module {
public:
  explicit Interconnect(const sc_core::sc_module_name &name);

  /// `target` sees the addresses of this window less `base`.
  void map(tlm::tlm_target_socket<> &target, uint64_t base, uint64_t bytes);

  /// Bind every initiator to this.
  tlm_utils::multi_passthrough_target_socket<Interconnect> initiators{"initiators"};

private:
  struct Window {
    uint64_t base, bytes;
  };

  void before_end_of_elaboration() override;
  /// The target of `payload`, whose address becomes that target's; -1 where there is none.
  int route(Payload &payload) const;
  void request(int initiator, Payload &payload, const Time &delay);

  void blocking(int initiator, Payload &payload, Time &delay);
  tlm::tlm_sync_enum forward(int initiator, Payload &payload, tlm::tlm_phase &phase, Time &delay);
  tlm::tlm_sync_enum backward(int target, Payload &payload, tlm::tlm_phase &phase, Time &delay);
  unsigned debug(int initiator, Payload &payload);
  bool grantPointer(int initiator, Payload &payload, tlm::tlm_dmi &region);
  void revokePointer(int target, sc_dt::uint64 first, sc_dt::uint64 last);

  tlm_utils::multi_passthrough_initiator_socket<Interconnect> targets{"targets"};
  std::vector<Window> windows;
  std::deque<Responder> responders;
  std::deque<Requester> requesters;
  std::map<const Payload *, int> origins;
};

} // namespace sluice::systemc
