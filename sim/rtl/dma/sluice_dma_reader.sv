// Fills beats from the scratchpad, one a cycle, or from code memory, a word a cycle, and offers
// them in order.
module sluice_dma_reader import sluice_config_pkg::*, sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       valid_i,
  input  beat_t      beat_i,
  output logic       take_o,
  output span_t      span_o     [2],
  input  bank_mask_t grant_i    [2],
  input  word_t      bank_data_i[Banks],
  output logic       code_o,
  output code_word_t code_address_o,
  input  logic       code_grant_i,
  input  word_t      code_data_i,
  output logic       valid_o,
  output beat_t      beat_o,
  output bus_data_t  data_o,
  input  logic       take_i,
  output logic       empty_o
);
  typedef logic [$clog2(SpanWords)-1:0] span_word_t;

  beat_t beats_q[RingSlots];
  word_t words_q[RingSlots][SpanWords];
  ring_slot_t head, tail, slot[2];
  span_t span;
  logic ready, done;
  span_word_t code_word_q;

  // The reads whose data arrives in this cycle.
  bank_mask_t landing_q[2];
  bank_t landing_bank_q[2];
  ring_slot_t landing_slot_q[2], code_slot_q;
  span_word_t code_landing_word_q;
  logic code_landing_q;

  assign code_o = valid_i && beat_i.from_code && ready;
  assign code_address_o =
      code_word_t'((beat_i.near_address - CodeBase) >> 2) + code_word_t'(code_word_q);
  assign take_o = beat_i.from_code ? code_grant_i && code_word_q == span_word_t'(SpanWords - 1)
                                   : valid_i && ready;

  always_comb begin
    span = '0;
    if (valid_i && !beat_i.from_code) span = span_of(beat_i.near_address, beat_i.strobes);
  end

  sluice_dma_ring u_ring (
    .clk_i, .rst_ni,
    .push_i(take_o), .span_i(span), .ready_o(ready), .tail_o(tail),
    .request_o(span_o), .slot_o(slot), .grant_i,
    .done_o(done), .head_o(head), .pop_i(take_i), .empty_o
  );

  assign valid_o = done && !(landing_q[0] != '0 && landing_slot_q[0] == head)
                        && !(landing_q[1] != '0 && landing_slot_q[1] == head);
  assign beat_o = beats_q[head];

  always_comb begin
    logic [32*SpanWords-1:0] words;
    words  = '0;
    data_o = '0;
    if (valid_o) begin
      for (int i = 0; i < SpanWords; i++) words[32*i+:32] = words_q[head][i];
      data_o = bus_data_t'(words >> {beat_o.near_address[1:0], 3'd0});
    end
  end

  always_ff @(posedge clk_i) begin
    if (take_o) beats_q[tail] <= beat_i;
    for (int port = 0; port < 2; port++) begin
      landing_q[port] <= grant_i[port];
      landing_bank_q[port] <= bank_t'(span_o[port].first);
      landing_slot_q[port] <= slot[port];
      if (landing_q[port] != '0)
        for (int i = 0; i < SpanWords; i++)
          if (landing_q[port][landing_bank_q[port]+bank_t'(i)])
            words_q[landing_slot_q[port]][i] <= bank_data_i[landing_bank_q[port]+bank_t'(i)];
    end
    code_landing_q <= code_grant_i;
    code_landing_word_q <= code_word_q;
    code_slot_q <= tail;
    if (code_landing_q) words_q[code_slot_q][code_landing_word_q] <= code_data_i;
    if (!rst_ni || take_o) code_word_q <= '0;
    else if (code_grant_i) code_word_q <= code_word_q + 1'b1;
  end
endmodule
