// Cuts a descriptor into bursts, one a cycle, with no gap between rows or descriptors. A burst ends
// at the end of its row, at a 4 KiB boundary, or where 256 beats could be exceeded.
// The outputs are combinational; take_i moves to the next burst.
module sluice_dma_splitter import sluice_config_pkg::*, sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         valid_i,
  input  descriptor_t  descriptor_i,
  output logic         valid_o,
  output logic         inbound_o,
  output burst_t       burst_o,
  output bus_request_t request_o,
  input  logic         take_i,
  output fault_t       fault_o
);
  localparam word_t Boundary = 256 * BusBytes < 4096 ? 256 * BusBytes : 4096;

  // Offsets from the descriptor's addresses, so that all start at zero.
  word_t done_q, row_q, plane_q;
  word_t row_source_q, row_destination_q, plane_source_q, plane_destination_q;
  logic row_ends, plane_ends;

  assign plane_ends = row_q + 1 == descriptor_i.inner.count;

  always_comb begin
    word_t source, destination, left, far_address, bytes;
    region_e from, to;
    logic bad_source, bad_destination;
    {source, destination, left, far_address, bytes, bad_source, bad_destination} = '0;
    from = Unmapped;
    to = Unmapped;
    valid_o = 1'b0;
    inbound_o = 1'b0;
    row_ends = 1'b0;
    burst_o = '0;
    request_o = '0;
    fault_o = '0;
    if (valid_i) begin
      from = region_of(descriptor_i.source);
      to = region_of(descriptor_i.destination);
      source = descriptor_i.source + row_source_q + done_q;
      destination = descriptor_i.destination + row_destination_q + done_q;
      left = descriptor_i.row_bytes - done_q;
      inbound_o = from == InDram;
      far_address = inbound_o ? source : destination;
      bytes = Boundary - far_address % Boundary;
      row_ends = left <= bytes;
      if (row_ends) bytes = left;

      burst_o.from_code = from == InCode;
      burst_o.to_scratchpad = to == InScratchpad;
      burst_o.bytes = 13'(bytes);
      burst_o.near_address = inbound_o ? destination : source;
      burst_o.receipt.far_address = far_address;
      burst_o.receipt.tag = descriptor_i.tag;
      burst_o.receipt.finishes = row_ends && plane_ends && plane_q + 1 == descriptor_i.outer.count;
      request_o.address = far_address & ~(BusBytes - 1);
      request_o.length = 8'((far_address % BusBytes + bytes - 1) / BusBytes);

      bad_source = region_of(source) != from || bytes_to_end(source) < left;
      bad_destination = region_of(destination) != to || bytes_to_end(destination) < left
                     || to == InCode || (inbound_o && to == InDram);
      valid_o = !bad_source && !bad_destination;
      if (!valid_o)
        fault_o = '{valid: 1'b1, cause: 5'(CauseBadDescriptor), tag: descriptor_i.tag,
                    pc: descriptor_i.pc, value: bad_source ? source : destination};
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || (take_i && burst_o.receipt.finishes)) begin
      done_q <= '0;
      row_q <= '0;
      plane_q <= '0;
      row_source_q <= '0;
      row_destination_q <= '0;
      plane_source_q <= '0;
      plane_destination_q <= '0;
    end else if (take_i) begin
      done_q <= row_ends ? '0 : done_q + word_t'(burst_o.bytes);
      if (row_ends && plane_ends) begin
        row_q <= '0;
        plane_q <= plane_q + 1;
        row_source_q <= plane_source_q + descriptor_i.outer.source_stride;
        row_destination_q <= plane_destination_q + descriptor_i.outer.destination_stride;
        plane_source_q <= plane_source_q + descriptor_i.outer.source_stride;
        plane_destination_q <= plane_destination_q + descriptor_i.outer.destination_stride;
      end else if (row_ends) begin
        row_q <= row_q + 1;
        row_source_q <= row_source_q + descriptor_i.inner.source_stride;
        row_destination_q <= row_destination_q + descriptor_i.inner.destination_stride;
      end
    end
  end
endmodule
