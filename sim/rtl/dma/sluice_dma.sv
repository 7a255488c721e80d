// The DMA engine. Descriptors are cut into bursts in order; inbound and outbound bursts then move
// independently, a beat a cycle each. While run_i is low no burst starts and those begun finish.
module sluice_dma import sluice_config_pkg::*, sluice_pkg::*, sluice_dma_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         run_i,
  output logic         busy_o,     // A transfer is unfinished.
  output logic         drained_o,  // No burst is under way.
  output tag_t         last_tag_o,
  output fault_t       fault_o,
  output logic         tag_stall_o,
  output logic [8:0]   bytes_o,

  input  access_t      access_i,
  input  word_t        pc_i,
  output logic         grant_o,
  output word_t        data_o,
  output logic         started_o,
  output descriptor_t  descriptor_o,
  output logic [1:0]   finish_o,  // A transfer into the scratchpad ends; one into DRAM does.
  output tag_t         finish_tag_o[2],

  output span_t        write_span_o [2],
  output span_data_t   write_data_o [2],
  input  bank_mask_t   write_grant_i[2],
  output span_t        read_span_o  [2],
  input  bank_mask_t   read_grant_i [2],
  input  word_t        bank_data_i  [Banks],
  output logic         code_o,
  output code_word_t   code_address_o,
  input  logic         code_grant_i,
  input  word_t        code_data_i,

  output logic         bus_read_o,
  input  logic         bus_read_ready_i,
  output logic         bus_write_o,
  input  logic         bus_write_ready_i,
  output bus_request_t bus_request_o,
  output logic         write_beat_o,
  output bus_write_t   write_beat_data_o,
  input  logic         write_beat_ready_i,
  input  logic         read_beat_i,
  input  bus_data_t    read_data_i,
  input  logic         read_error_i,
  output logic         read_beat_ready_o,
  input  logic         response_i,
  input  logic         response_error_i
);
  typedef logic [$clog2(DmaBursts+1)-1:0] burst_count_t;

  descriptor_t descriptor;
  burst_t burst;
  beat_t inbound_beat, outbound_beat, filled;
  bus_data_t filled_data;
  receipt_t receipt;
  fault_t split_fault;
  logic [8:0] inbound_bytes, outbound_bytes;
  logic push, queue_ready, queued, refused, burst_valid, inbound, may_start, started;
  logic outbound_ready, outbound_valid, outbound_taken, filled_valid, reader_empty;
  logic receive, copy, writer_ready, writer_empty, written;
  logic unused_inbound_ready, unused_inbound_valid, unused_receipt_ready, unused_receipt_valid;
  burst_count_t in_flight_q;

  sluice_dma_registers u_registers (
    .clk_i, .rst_ni, .access_i, .pc_i, .grant_o, .data_o, .tag_stall_o, .started_o, .descriptor_o,
    .push_o(push), .ready_i(queue_ready), .refused_o(refused),
    .finish_i(finish_o), .finish_tag_i(finish_tag_o), .busy_o
  );
  assign finish_o = {response_i && receipt.finishes, written};

  sluice_fifo #(.item_t(descriptor_t), .Depth(DmaQueueDepth)) u_queue (
    .clk_i, .rst_ni,
    .push_i(push), .item_i(descriptor_o), .ready_o(queue_ready),
    .pop_i(started && burst.receipt.finishes), .item_o(descriptor), .valid_o(queued)
  );

  sluice_dma_splitter u_splitter (
    .clk_i, .rst_ni,
    .valid_i(queued && run_i), .descriptor_i(descriptor),
    .valid_o(burst_valid), .inbound_o(inbound), .burst_o(burst), .request_o(bus_request_o),
    .take_i(started), .fault_o(split_fault)
  );

  // The inbound walker and the receipts cannot overflow: they hold only bursts in flight.
  assign may_start = burst_valid && in_flight_q != burst_count_t'(DmaBursts);
  assign bus_read_o = may_start && inbound;
  assign bus_write_o = may_start && !burst.to_scratchpad && outbound_ready;
  assign started = inbound ? bus_read_o && bus_read_ready_i
                 : burst.to_scratchpad ? burst_valid && outbound_ready
                 : bus_write_o && bus_write_ready_i;

  sluice_dma_walker u_inbound (
    .clk_i, .rst_ni,
    .push_i(started && inbound), .burst_i(burst), .ready_o(unused_inbound_ready),
    .valid_o(unused_inbound_valid), .beat_o(inbound_beat), .bytes_o(inbound_bytes), .take_i(receive)
  );

  sluice_dma_walker u_outbound (
    .clk_i, .rst_ni,
    .push_i(started && !inbound), .burst_i(burst), .ready_o(outbound_ready),
    .valid_o(outbound_valid), .beat_o(outbound_beat), .bytes_o(outbound_bytes),
    .take_i(outbound_taken)
  );

  sluice_fifo #(.item_t(receipt_t), .Depth(DmaBursts)) u_receipts (
    .clk_i, .rst_ni,
    .push_i(started && !burst.to_scratchpad), .item_i(burst.receipt),
    .ready_o(unused_receipt_ready),
    .pop_i(response_i), .item_o(receipt), .valid_o(unused_receipt_valid)
  );
  assign finish_tag_o[1] = receipt.tag;

  sluice_dma_reader u_reader (
    .clk_i, .rst_ni,
    .valid_i(outbound_valid), .beat_i(outbound_beat), .take_o(outbound_taken),
    .span_o(read_span_o), .grant_i(read_grant_i), .bank_data_i,
    .code_o, .code_address_o, .code_grant_i, .code_data_i,
    .valid_o(filled_valid), .beat_o(filled), .data_o(filled_data),
    .take_i(copy || (write_beat_o && write_beat_ready_i)), .empty_o(reader_empty)
  );

  assign write_beat_o = filled_valid && !filled.to_scratchpad;
  assign write_beat_data_o = '{last: filled.last, strobes: filled.strobes, data: filled_data};
  assign read_beat_ready_o = writer_ready;
  assign receive = read_beat_i && writer_ready;
  assign copy = filled_valid && filled.to_scratchpad && writer_ready && !read_beat_i;

  sluice_dma_writer u_writer (
    .clk_i, .rst_ni,
    .push_i      (receive || copy),
    .address_i   (read_beat_i ? inbound_beat.near_address : filled.receipt.far_address),
    .strobes_i   (read_beat_i ? inbound_beat.strobes : filled.strobes),
    .data_i      (read_beat_i ? read_data_i : filled_data),
    .finishes_i  (read_beat_i ? inbound_beat.receipt.finishes : filled.receipt.finishes),
    .tag_i       (read_beat_i ? inbound_beat.receipt.tag : filled.receipt.tag),
    .ready_o     (writer_ready),
    .span_o      (write_span_o),
    .span_data_o (write_data_o),
    .grant_i     (write_grant_i),
    .finish_o    (written),
    .finish_tag_o(finish_tag_o[0]),
    .empty_o     (writer_empty)
  );

  logic unused_beats;
  assign unused_beats = {inbound_beat, filled} != '0;

  assign drained_o = in_flight_q == '0 && !outbound_valid && reader_empty && writer_empty;
  assign bytes_o = (receive ? inbound_bytes : '0) + (outbound_taken ? outbound_bytes : '0);

  always_comb begin
    fault_o = split_fault;
    if (refused)
      fault_o = '{valid: 1'b1, cause: 5'(CauseBadDescriptor), tag: descriptor_o.tag, pc: pc_i,
                  value: access_i.address};
    if (receive && read_error_i)
      fault_o = '{valid: 1'b1, cause: 5'(CauseTransferBusError), tag: inbound_beat.receipt.tag,
                  pc: pc_i, value: inbound_beat.receipt.far_address};
    if (response_i && response_error_i)
      fault_o = '{valid: 1'b1, cause: 5'(CauseTransferBusError), tag: receipt.tag, pc: pc_i,
                  value: receipt.far_address};
  end

  always_ff @(posedge clk_i) begin
    if (push) last_tag_o <= descriptor_o.tag;
    if (!rst_ni) in_flight_q <= '0;
    else
      in_flight_q <= in_flight_q + burst_count_t'(started && (inbound || !burst.to_scratchpad))
                   - burst_count_t'(receive && inbound_beat.last) - burst_count_t'(response_i);
  end
endmodule
