// Queues bursts and offers their beats in order, one a cycle. No output depends on an input.
module sluice_dma_walker import sluice_config_pkg::*, sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       push_i,
  input  burst_t     burst_i,
  output logic       ready_o,
  output logic       valid_o,
  output beat_t      beat_o,
  output logic [8:0] bytes_o,  // How many of the beat's bytes are strobed.
  input  logic       take_i
);
  burst_t burst;
  logic [12:0] offset_q;

  sluice_fifo #(.item_t(burst_t), .Depth(DmaBursts)) u_bursts (
    .clk_i, .rst_ni,
    .push_i, .item_i(burst_i), .ready_o,
    .pop_i(take_i && beat_o.last), .item_o(burst), .valid_o
  );

  always_comb begin
    word_t lead, from, to;
    {lead, from, to} = '0;
    beat_o  = '0;
    bytes_o = '0;
    if (valid_o) begin
      lead = burst.receipt.far_address % BusBytes;
      from = offset_q == '0 ? lead : '0;
      to = lead + word_t'(burst.bytes) - word_t'(offset_q);
      beat_o.last = to <= BusBytes;
      if (!beat_o.last) to = BusBytes;
      beat_o.from_code = burst.from_code;
      beat_o.to_scratchpad = burst.to_scratchpad;
      beat_o.strobes = ({BusBytes{1'b1}} << from) & ~({BusBytes{1'b1}} << to);
      beat_o.near_address = burst.near_address - lead + word_t'(offset_q);
      beat_o.receipt.far_address = burst.receipt.far_address - lead + word_t'(offset_q);
      beat_o.receipt.tag = burst.receipt.tag;
      beat_o.receipt.finishes = burst.receipt.finishes && beat_o.last;
      bytes_o = 9'(to - from);
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) offset_q <= '0;
    else if (take_i) offset_q <= beat_o.last ? '0 : offset_q + 13'(BusBytes);
  end
endmodule
