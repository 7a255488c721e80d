// Writes beats into the scratchpad at any byte alignment, one a cycle, and reports each descriptor
// whose last byte has landed.
module sluice_dma_writer import sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         push_i,
  input  word_t        address_i,
  input  bus_strobes_t strobes_i,
  input  bus_data_t    data_i,
  input  logic         finishes_i,
  input  tag_t         tag_i,
  output logic         ready_o,
  output span_t        span_o     [2],
  output span_data_t   span_data_o[2],
  input  bank_mask_t   grant_i    [2],
  output logic         finish_o,
  output tag_t         finish_tag_o,
  output logic         empty_o
);
  span_data_t data_q[RingSlots];
  tag_t tag_q[RingSlots];
  logic [RingSlots-1:0] finishes_q;
  ring_slot_t head, tail, slot[2];
  span_t span;
  logic done;

  always_comb begin
    span = '0;
    if (push_i) span = span_of(address_i, strobes_i);
  end

  sluice_dma_ring u_ring (
    .clk_i, .rst_ni,
    .push_i, .span_i(span), .ready_o, .tail_o(tail),
    .request_o(span_o), .slot_o(slot), .grant_i,
    .done_o(done), .head_o(head), .pop_i(done), .empty_o
  );

  assign span_data_o[0] = data_q[slot[0]];
  assign span_data_o[1] = data_q[slot[1]];
  assign finish_o = done && finishes_q[head];
  assign finish_tag_o = tag_q[head];

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      data_q[tail] <= {span_bytes(address_i[1:0], strobes_i),
                       (32 * SpanWords)'(data_i) << {address_i[1:0], 3'd0}};
      tag_q[tail] <= tag_i;
      finishes_q[tail] <= finishes_i;
    end
  end
endmodule
