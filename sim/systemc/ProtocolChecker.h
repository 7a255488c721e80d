// Sits between two sockets and checks what passes against the TLM-2.0 base protocol.
#pragma once

#include "sim/systemc/Protocol.h"

#include <map>

namespace sluice::systemc {

class ProtocolChecker final : public sc_core::sc_module,
                              tlm::tlm_fw_transport_if<>,
                              tlm::tlm_bw_transport_if<> {
public:
  explicit ProtocolChecker(const sc_core::sc_module_name &name);

  /// The first rule broken; empty if none was.
  const std::string &violation() const { return firstViolation; }
  size_t inFlight() const { return transactions.size(); }
  uint64_t completed() const { return completions; }

  tlm::tlm_target_socket<> in{"in"};
  tlm::tlm_initiator_socket<> out{"out"};

private:
  struct Transaction {
    unsigned phase = tlm::UNINITIALIZED_PHASE;
    Time time; ///< When that phase takes effect.
    std::tuple<tlm::tlm_command, unsigned char *, unsigned, unsigned char *> attributes;
  };

  void b_transport(Payload &payload, Time &delay) override;
  tlm::tlm_sync_enum nb_transport_fw(Payload &payload, tlm::tlm_phase &phase, Time &delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Payload &payload, tlm::tlm_phase &phase, Time &delay) override;
  bool get_direct_mem_ptr(Payload &payload, tlm::tlm_dmi &region) override {
    return out->get_direct_mem_ptr(payload, region);
  }
  unsigned transport_dbg(Payload &payload) override { return out->transport_dbg(payload); }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
    in->invalidate_direct_mem_ptr(first, last);
  }

  tlm::tlm_sync_enum pass(bool forward, Payload &payload, tlm::tlm_phase &phase, Time &delay);
  void enter(bool fromInitiator, Payload &payload, unsigned phase, const Time &delay);
  void finish(Payload &payload);
  void checkRequest(const Payload &payload);
  void checkResponse(const Payload &payload, const Transaction &transaction);
  void require(bool holds, const char *rule);

  std::map<const Payload *, Transaction> transactions;
  const Payload *openRequest = nullptr, *openResponse = nullptr;
  uint64_t completions = 0;
  std::string firstViolation;
};

} // namespace sluice::systemc
