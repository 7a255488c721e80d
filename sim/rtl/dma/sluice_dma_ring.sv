// Schedules spans onto the scratchpad's banks. Each span gets one try on port 1, in order. What it
// was refused is retried on port 0, oldest first, so a busy bank delays only its own words and the
// ring keeps moving a span a cycle. Each bank sees its words in order. No output depends on an
// input.
module sluice_dma_ring import sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       push_i,
  input  span_t      span_i,
  output logic       ready_o,
  output ring_slot_t tail_o,
  output span_t      request_o[2],
  output ring_slot_t slot_o   [2],
  input  bank_mask_t grant_i  [2],
  output logic       done_o,  // The oldest span has had all its grants.
  output ring_slot_t head_o,
  input  logic       pop_i,
  output logic       empty_o
);
  typedef logic [$clog2(RingSlots):0] pointer_t;

  pointer_t head_q, fresh_q, tail_q, tried;
  scratchpad_word_t first_q[RingSlots];
  bank_mask_t wanted_q[RingSlots], granted_q[2][RingSlots];
  logic [RingSlots-1:0] owed_q, retried_q;

  // What a tried span still needs.
  function automatic bank_mask_t owed(ring_slot_t slot);
    return wanted_q[slot] & ~granted_q[1][slot] & ~(retried_q[slot] ? granted_q[0][slot] : '0);
  endfunction

  assign head_o  = ring_slot_t'(head_q);
  assign tail_o  = ring_slot_t'(tail_q);
  assign tried   = fresh_q - head_q;
  assign empty_o = head_q == tail_q;
  assign ready_o = pointer_t'(tail_q - head_q) != pointer_t'(RingSlots);
  assign done_o  = tried != '0 && !owed_q[head_o];

  always_comb begin
    bank_mask_t older;
    ring_slot_t slot;
    older = '0;
    slot = '0;
    slot_o[0] = '0;
    slot_o[1] = ring_slot_t'(fresh_q);
    request_o[0] = '0;
    request_o[1] = '0;
    if (owed_q != '0) begin
      for (int age = RingSlots - 1; age >= 0; age--) begin
        slot = head_o + ring_slot_t'(age);
        if (owed_q[slot]) begin
          older |= owed(slot);
          slot_o[0] = slot;
        end
      end
      request_o[0] = '{first: first_q[slot_o[0]], banks: owed(slot_o[0])};
    end
    if (fresh_q != tail_q)
      request_o[1] = '{first: first_q[slot_o[1]], banks: wanted_q[slot_o[1]] & ~older};
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      head_q  <= '0;
      fresh_q <= '0;
      tail_q  <= '0;
      owed_q  <= '0;
    end else begin
      if (push_i) begin
        first_q[tail_o] <= span_i.first;
        wanted_q[tail_o] <= span_i.banks;
        tail_q <= tail_q + 1'b1;
      end
      if (fresh_q != tail_q) begin
        granted_q[1][slot_o[1]] <= grant_i[1];
        owed_q[slot_o[1]] <= grant_i[1] != wanted_q[slot_o[1]];
        retried_q[slot_o[1]] <= 1'b0;
        fresh_q <= fresh_q + 1'b1;
      end
      if (owed_q != '0) begin
        granted_q[0][slot_o[0]] <= ~request_o[0].banks | grant_i[0];
        owed_q[slot_o[0]] <= grant_i[0] != request_o[0].banks;
        retried_q[slot_o[0]] <= 1'b1;
      end
      if (pop_i) head_q <= head_q + 1'b1;
    end
  end
endmodule
