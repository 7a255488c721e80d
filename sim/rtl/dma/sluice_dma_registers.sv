// The DMA engine's register window and the tag memory. An access is granted at once, except a
// start while the queue is full and a wait on a tag in use. Read data follows the grant by a cycle.
module sluice_dma_registers import sluice_config_pkg::*, sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  access_t     access_i,
  input  word_t       pc_i,
  output logic        grant_o,
  output word_t       data_o,
  output logic        tag_stall_o,

  output logic        started_o,  // Empty transfers too, which push_o leaves out.
  output logic        push_o,
  output descriptor_t descriptor_o,
  input  logic        ready_i,
  output logic        refused_o,

  input  logic [1:0]  finish_i,
  input  tag_t        finish_tag_i[2],
  output logic        busy_o
);
  // More than the queues and rings can hold between them.
  typedef logic [$clog2(DmaQueueDepth + 2 * DmaBursts + 2 * RingSlots + 1)-1:0] count_t;
  localparam logic [3:0] Ranks = 4'((2 << DmaRank) - 1);

  word_t source_q, destination_q, row_bytes_q, offset, value;
  dimension_t inner_q, outer_q;
  logic [1:0] rank;
  count_t total_q;
  // A tag's count is what was started less what each of the two paths finished.
  count_t [DmaTags-1:0] started_q, written_q, answered_q;

  // The core sends only whole words here.
  logic unused_bytes;
  assign unused_bytes = access_i.bytes != '0;

  assign offset = access_i.address - DmaBase;

  always_comb begin
    count_t count;
    word_t tag;
    count = '0;
    tag = '0;
    rank = '0;
    value = '0;
    tag_stall_o = 1'b0;
    if (access_i.valid && access_i.write)
      rank = offset == DmaStart1d ? 2'd1 : offset == DmaStart2d ? 2'd2
           : offset == DmaStart3d ? 2'd3 : 2'd0;
    else if (access_i.valid) begin
      tag = (offset - (offset >= DmaTagWait ? DmaTagWait : DmaTagCount)) >> 2;
      if (tag < DmaTags) count = started_q[tag] - written_q[tag] - answered_q[tag];
      tag_stall_o = offset >= DmaTagWait && count != '0;
      case (offset)
        DmaSource:             value = source_q;
        DmaDestination:        value = destination_q;
        DmaRowBytes:           value = row_bytes_q;
        DmaCount1:             value = inner_q.count;
        DmaSourceStride1:      value = inner_q.source_stride;
        DmaDestinationStride1: value = inner_q.destination_stride;
        DmaCount2:             value = outer_q.count;
        DmaSourceStride2:      value = outer_q.source_stride;
        DmaDestinationStride2: value = outer_q.destination_stride;
        default:               value = word_t'(count);
      endcase
    end
  end

  always_comb begin
    descriptor_o = {tag_t'(access_i.data), pc_i, source_q, destination_q, row_bytes_q, inner_q,
                    outer_q};
    if (rank < 2'd2) descriptor_o.inner.count = 1;
    if (rank < 2'd3) descriptor_o.outer.count = 1;
  end

  assign grant_o = !tag_stall_o && (rank == '0 || ready_i);
  assign refused_o = rank != '0 && (access_i.data >= DmaTags || !Ranks[rank]);
  assign started_o = rank != '0 && ready_i && !refused_o;
  assign push_o = started_o && row_bytes_q != '0 && descriptor_o.inner.count != '0
               && descriptor_o.outer.count != '0;
  assign busy_o = total_q != '0;

  always_ff @(posedge clk_i) begin
    data_o <= value;
    if (!rst_ni) begin
      {source_q, destination_q, row_bytes_q, inner_q, outer_q} <= '0;
      started_q <= '0;
      written_q <= '0;
      answered_q <= '0;
      total_q <= '0;
    end else begin
      if (access_i.valid && access_i.write)
        case (offset)
          DmaSource:             source_q <= access_i.data;
          DmaDestination:        destination_q <= access_i.data;
          DmaRowBytes:           row_bytes_q <= access_i.data;
          DmaCount1:             inner_q.count <= access_i.data;
          DmaSourceStride1:      inner_q.source_stride <= access_i.data;
          DmaDestinationStride1: inner_q.destination_stride <= access_i.data;
          DmaCount2:             outer_q.count <= access_i.data;
          DmaSourceStride2:      outer_q.source_stride <= access_i.data;
          DmaDestinationStride2: outer_q.destination_stride <= access_i.data;
          default:               ;
        endcase
      if (push_o) started_q[32'(descriptor_o.tag)] <= started_q[32'(descriptor_o.tag)] + 1'b1;
      if (finish_i[0]) written_q[32'(finish_tag_i[0])] <= written_q[32'(finish_tag_i[0])] + 1'b1;
      if (finish_i[1]) answered_q[32'(finish_tag_i[1])] <= answered_q[32'(finish_tag_i[1])] + 1'b1;
      total_q <= total_q + count_t'(push_o) - count_t'(finish_i[0]) - count_t'(finish_i[1]);
    end
  end
endmodule
