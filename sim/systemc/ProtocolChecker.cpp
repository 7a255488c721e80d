#include "sim/systemc/ProtocolChecker.h"

using namespace sc_core;
using namespace tlm;

namespace sluice::systemc {

static auto attributesOf(const Payload &payload) {
  return std::tuple(payload.get_command(), payload.get_data_ptr(), payload.get_data_length(),
                    payload.get_byte_enable_ptr());
}

ProtocolChecker::ProtocolChecker(const sc_module_name &name) : sc_module(name) {
  in.bind(static_cast<tlm_fw_transport_if<> &>(*this));
  out.bind(static_cast<tlm_bw_transport_if<> &>(*this));
}

void ProtocolChecker::require(bool holds, const char *rule) {
  if (!holds && firstViolation.empty())
    firstViolation = std::string("TLM protocol violation at ") + name() + ", " +
                     sc_time_stamp().to_string() + ": " + rule;
}

void ProtocolChecker::checkRequest(const Payload &payload) {
  require(payload.get_command() == TLM_IGNORE_COMMAND ||
              (payload.get_data_ptr() && payload.get_data_length()),
          "a request has no data");
  require(payload.get_streaming_width() > 0, "the streaming width is zero");
  require(!payload.get_byte_enable_ptr() || payload.get_byte_enable_length(),
          "the byte enables have no length");
  require(payload.get_response_status() == TLM_INCOMPLETE_RESPONSE && !payload.is_dmi_allowed(),
          "a request already has a response");
}

void ProtocolChecker::checkResponse(const Payload &payload, const Transaction &transaction) {
  require(payload.get_response_status() != TLM_INCOMPLETE_RESPONSE, "a response has no status");
  require(attributesOf(payload) == transaction.attributes, "the request was modified on its way");
}

void ProtocolChecker::b_transport(Payload &payload, Time &delay) {
  require(sc_get_current_process_handle().proc_kind() != SC_METHOD_PROC_,
          "a method process calls b_transport");
  require(!transactions.contains(&payload), "a payload is in two transactions");
  checkRequest(payload);
  Transaction transaction{BEGIN_REQ, sc_time_stamp() + delay, attributesOf(payload)};
  out->b_transport(payload, delay);
  require(sc_time_stamp() + delay >= transaction.time, "time runs backwards");
  checkResponse(payload, transaction);
  ++completions;
}

void ProtocolChecker::enter(bool fromInitiator, Payload &payload, unsigned phase,
                            const Time &delay) {
  require(fromInitiator == (phase == BEGIN_REQ || phase == END_RESP),
          "a phase comes from the wrong side");
  require(payload.has_mm() && payload.get_ref_count() > 0, "nothing holds the payload");
  Transaction &transaction = transactions[&payload];
  // BEGIN_RESP may stand for END_REQ as well.
  require(phase == transaction.phase + 1 || (phase == BEGIN_RESP && transaction.phase == BEGIN_REQ),
          "the phases are out of order");
  require(sc_time_stamp() + delay >= transaction.time, "time runs backwards");
  transaction.phase = phase;
  transaction.time = sc_time_stamp() + delay;

  if (phase == BEGIN_REQ) {
    require(!openRequest, "a request begins before the last one has ended");
    openRequest = &payload;
    checkRequest(payload);
    transaction.attributes = attributesOf(payload);
  } else if (openRequest == &payload) {
    openRequest = nullptr;
  }
  if (phase == BEGIN_RESP) {
    require(!openResponse, "a response begins before the last one has ended");
    openResponse = &payload;
    checkResponse(payload, transaction);
  }
}

void ProtocolChecker::finish(Payload &payload) {
  if (openRequest == &payload)
    openRequest = nullptr;
  if (openResponse == &payload)
    openResponse = nullptr;
  transactions.erase(&payload);
  ++completions;
}

tlm_sync_enum ProtocolChecker::pass(bool forward, Payload &payload, tlm_phase &phase, Time &delay) {
  const unsigned sent = phase;
  const Time sentDelay = delay;
  enter(forward, payload, sent, delay);
  // The receiver may let go of a payload that it completes.
  bool canHold = payload.has_mm() && payload.get_ref_count() > 0;
  if (canHold)
    payload.acquire();
  tlm_sync_enum status = forward ? out->nb_transport_fw(payload, phase, delay)
                                 : in->nb_transport_bw(payload, phase, delay);
  require(delay >= sentDelay, "time runs backwards");
  if (status == TLM_ACCEPTED)
    require(phase == sent && delay == sentDelay, "TLM_ACCEPTED comes with a change");
  if (status == TLM_UPDATED)
    enter(!forward, payload, phase, delay);
  if (status == TLM_COMPLETED && sent == BEGIN_REQ)
    checkResponse(payload, transactions[&payload]);
  if (status == TLM_COMPLETED || phase == END_RESP)
    finish(payload);
  if (canHold)
    payload.release();
  return status;
}

tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload &payload, tlm_phase &phase, Time &delay) {
  return pass(true, payload, phase, delay);
}

tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload &payload, tlm_phase &phase, Time &delay) {
  return pass(false, payload, phase, delay);
}

} // namespace sluice::systemc
