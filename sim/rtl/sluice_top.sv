// The device. No output depends combinationally on an input. rst_ni is synchronous and must be low
// for two cycles. The trace_ outputs describe what the next clock edge does, and may be left open.
module sluice_top import sluice_config_pkg::*, sluice_pkg::*, sluice_float_pkg::*,
                         sluice_core_pkg::*, sluice_vector_pkg::*, sluice_dma_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  output logic         interrupt_o,

  // AXI4-Lite slave
  input  logic         control_awvalid_i,
  output logic         control_awready_o,
  input  word_t        control_awaddr_i,
  input  logic         control_wvalid_i,
  output logic         control_wready_o,
  input  word_t        control_wdata_i,
  input  logic [3:0]   control_wstrb_i,
  output logic         control_bvalid_o,
  input  logic         control_bready_i,
  output logic [1:0]   control_bresp_o,
  input  logic         control_arvalid_i,
  output logic         control_arready_o,
  input  word_t        control_araddr_i,
  output logic         control_rvalid_o,
  input  logic         control_rready_i,
  output word_t        control_rdata_o,
  output logic [1:0]   control_rresp_o,

  // AXI4 master
  output logic         dram_awvalid_o,
  input  logic         dram_awready_i,
  output logic         dram_awid_o,
  output word_t        dram_awaddr_o,
  output logic [7:0]   dram_awlen_o,
  output logic [2:0]   dram_awsize_o,
  output logic [1:0]   dram_awburst_o,
  output logic [2:0]   dram_awprot_o,
  output logic         dram_wvalid_o,
  input  logic         dram_wready_i,
  output bus_data_t    dram_wdata_o,
  output bus_strobes_t dram_wstrb_o,
  output logic         dram_wlast_o,
  input  logic         dram_bvalid_i,
  output logic         dram_bready_o,
  input  logic         dram_bid_i,
  input  logic [1:0]   dram_bresp_i,
  output logic         dram_arvalid_o,
  input  logic         dram_arready_i,
  output logic         dram_arid_o,
  output word_t        dram_araddr_o,
  output logic [7:0]   dram_arlen_o,
  output logic [2:0]   dram_arsize_o,
  output logic [1:0]   dram_arburst_o,
  output logic [2:0]   dram_arprot_o,
  input  logic         dram_rvalid_i,
  output logic         dram_rready_o,
  input  logic         dram_rid_i,
  input  bus_data_t    dram_rdata_i,
  input  logic [1:0]   dram_rresp_i,
  input  logic         dram_rlast_i,

  // The instruction being executed. A serial number counts the retirements and traps before it.
  output logic                     trace_retire_o,
  output logic                     trace_trap_o,
  output word_t                    trace_pc_o,
  output word_t                    trace_instruction_o,
  output scalar_register_t         trace_destination_o,
  output logic [4:0]               trace_cause_o,
  output word_t                    trace_value_o,
  output logic [38:0]              trace_scalar_o       [4],  // Valid, register, value.
  output logic [3:0]               trace_store_bytes_o,
  output word_t                    trace_store_address_o,
  output word_t                    trace_store_data_o,
  output logic                     trace_transfer_o,
  output logic [9:0][31:0]         trace_descriptor_o,  // The registers in order, then the tag.
  // The vector unit: see sluice_vector.
  output logic [RegisterBanks+1:0] trace_row_valid_o,
  output row_index_t               trace_row_o          [RegisterBanks+2],
  output row_t                     trace_row_data_o     [RegisterBanks+2],
  output word_t                    trace_serial_o       [3],
  output logic [2:0]               trace_finish_o,
  output vector_words_t            trace_word_valid_o,
  output word_t                    trace_word_serial_o,
  output word_t                    trace_word_address_o [VectorWords],
  output logic [3:0]               trace_word_bytes_o   [VectorWords],
  output word_t                    trace_word_data_o    [VectorWords],
  // What the cycle is spent on, for the profile.
  output logic                     trace_running_o,
  output logic                     trace_arithmetic_busy_o,
  output logic                     trace_memory_busy_o,  // Or the core's direct access is.
  output logic                     trace_vector_queued_o,
  output logic                     trace_dma_stall_o,    // On a tag, or on a full queue.
  output logic                     trace_bank_stall_o,   // Of the vector unit or the core.
  output word_t                    trace_head_serial_o,  // See sluice_vector.
  output word_t                    trace_head_bits_o,
  output logic [1:0]               trace_done_o,         // See sluice_dma's finish_o.
  output tag_t                     trace_done_tag_o     [2]
);
  logic running, active, may_fetch, quiet, finish, stop, retire;
  word_t boot_address, tohost_address, pc, serial_q;
  logic [63:0] cycles, instructions;
  fault_t trap, vector_fault, dma_fault, fault;
  events_t events;
  word_t bank_data[Banks];

  // Control

  access_t host_access, host_memory, core_access;
  logic host_grant, host_error, host_memory_grant, dma_drained, bus_idle;
  word_t host_data, scalar_data;

  sluice_host_port u_host_port (
    .clk_i, .rst_ni,
    .awvalid_i(control_awvalid_i), .awready_o(control_awready_o), .awaddr_i(control_awaddr_i),
    .wvalid_i(control_wvalid_i), .wready_o(control_wready_o), .wdata_i(control_wdata_i),
    .wstrb_i(control_wstrb_i),
    .bvalid_o(control_bvalid_o), .bready_i(control_bready_i), .bresp_o(control_bresp_o),
    .arvalid_i(control_arvalid_i), .arready_o(control_arready_o), .araddr_i(control_araddr_i),
    .rvalid_o(control_rvalid_o), .rready_i(control_rready_i), .rdata_o(control_rdata_o),
    .rresp_o(control_rresp_o),
    .access_o(host_access), .grant_i(host_grant), .error_i(host_error), .data_i(host_data)
  );

  sluice_control u_control (
    .clk_i, .rst_ni,
    .access_i(host_access), .grant_o(host_grant), .error_o(host_error), .data_o(host_data),
    .memory_o(host_memory), .memory_grant_i(host_memory_grant), .memory_data_i(scalar_data),
    .running_o(running), .active_o(active), .may_fetch_o(may_fetch),
    .boot_address_o(boot_address), .tohost_address_o(tohost_address), .interrupt_o,
    .quiet_i(quiet), .pc_i(pc), .finish_i(finish), .finish_value_i(core_access.data),
    .fault_i(fault), .drained_i(dma_drained && bus_idle), .events_i(events),
    .cycles_o(cycles), .instructions_o(instructions)
  );

  // The core and the vector unit

  logic fetch, fetch_grant, core_grant, overlaps, offer_arithmetic, offer_memory, vector_ready;
  logic vector_illegal, trims, vector_idle, vector_memory_idle, vector_saturated;
  word_t fetch_address, instruction, rs1, rs2, trimmed_vl;
  access_t intent;
  vector_state_t vector_state;
  scalar_write_t vector_write, scalar_writes[4];
  flags_t vector_flags;

  sluice_core u_core (
    .clk_i, .rst_ni(running),
    .boot_address_i(boot_address), .tohost_address_i(tohost_address), .may_fetch_i(may_fetch),
    .quiet_o(quiet), .pc_o(pc), .finish_o(finish), .trap_o(trap), .stop_o(stop),
    .cycles_i(cycles), .instructions_i(instructions),
    .fetch_o(fetch), .fetch_address_o(fetch_address), .fetch_grant_i(fetch_grant),
    .fetch_data_i(instruction),
    .access_o(core_access), .access_grant_i(core_grant), .access_data_i(scalar_data),
    .intent_o(intent), .overlaps_vector_i(overlaps),
    .offer_arithmetic_o(offer_arithmetic), .offer_memory_o(offer_memory), .rs1_o(rs1), .rs2_o(rs2),
    .vector_state_o(vector_state), .vector_ready_i(vector_ready), .vector_illegal_i(vector_illegal),
    .trims_i(trims), .trimmed_vl_i(trimmed_vl),
    .vector_idle_i(vector_idle), .vector_memory_idle_i(vector_memory_idle),
    .vector_write_i(vector_write), .vector_flags_i(vector_flags),
    .vector_saturated_i(vector_saturated),
    .retire_o(retire), .destination_o(trace_destination_o), .writes_o(scalar_writes)
  );

  vector_words_t vector_banked;
  logic vector_store, vector_hold, vector_far_grant, arithmetic_busy, memory_busy, vector_conflict;
  word_t vector_address[VectorWords], vector_data[VectorWords], vector_far_data, vector_pc;
  logic [3:0] vector_bytes[VectorWords];
  access_t vector_far;

  sluice_vector u_vector (
    .clk_i, .rst_ni(running),
    .offer_arithmetic_i(offer_arithmetic), .offer_memory_i(offer_memory),
    .instruction_i(instruction), .pc_i(pc), .serial_i(serial_q), .rs1_i(rs1), .rs2_i(rs2),
    .state_i(vector_state), .ready_o(vector_ready), .illegal_o(vector_illegal),
    .trims_o(trims), .trimmed_vl_o(trimmed_vl),
    .idle_o(vector_idle), .memory_idle_o(vector_memory_idle),
    .intent_i(intent), .overlaps_o(overlaps),
    .scalar_write_o(vector_write), .flags_o(vector_flags), .saturated_o(vector_saturated),
    .fault_o(vector_fault), .access_pc_o(vector_pc),
    .arithmetic_busy_o(arithmetic_busy), .memory_busy_o(memory_busy), .conflict_o(vector_conflict),
    .banked_o(vector_banked), .store_o(vector_store), .address_o(vector_address),
    .bytes_o(vector_bytes), .data_o(vector_data), .hold_i(vector_hold), .bank_data_i(bank_data),
    .far_o(vector_far), .far_grant_i(vector_far_grant), .far_data_i(vector_far_data),
    .written_valid_o(trace_row_valid_o), .written_row_o(trace_row_o), .written_o(trace_row_data_o),
    .serial_o(trace_serial_o), .finish_o(trace_finish_o),
    .stored_o(trace_word_valid_o), .store_serial_o(trace_word_serial_o),
    .queued_o(trace_vector_queued_o), .head_serial_o(trace_head_serial_o),
    .head_bits_o(trace_head_bits_o)
  );

  // The memories

  access_t scratchpad_access, dma_access, direct;
  logic scratchpad_grant, dma_grant, direct_grant, direct_error, direct_from_vector, bank_conflict;
  logic dma_code, dma_code_grant;
  code_word_t dma_code_address;
  word_t dma_data, direct_data, code_data;
  span_t write_span[2], read_span[2];
  span_data_t write_data[2];
  bank_mask_t write_grant[2], read_grant[2];

  sluice_router u_router (
    .clk_i, .rst_ni(running),
    .fetch_i(fetch), .fetch_address_i(fetch_address), .fetch_grant_o(fetch_grant),
    .fetch_data_o(instruction),
    .core_i(core_access), .core_grant_o(core_grant),
    .host_i(host_memory), .host_grant_o(host_memory_grant), .scalar_data_o(scalar_data),
    .vector_i(vector_far), .vector_grant_o(vector_far_grant), .vector_data_o(vector_far_data),
    .dma_code_i(dma_code), .dma_code_address_i(dma_code_address), .dma_code_grant_o(dma_code_grant),
    .code_data_o(code_data),
    .scratchpad_o(scratchpad_access), .scratchpad_grant_i(scratchpad_grant),
    .bank_data_i(bank_data),
    .dma_o(dma_access), .dma_grant_i(dma_grant), .dma_data_i(dma_data),
    .direct_o(direct), .direct_from_vector_o(direct_from_vector), .direct_grant_i(direct_grant),
    .direct_data_i(direct_data)
  );

  sluice_scratchpad u_scratchpad (
    .clk_i, .rst_ni(running),
    .vector_valid_i(vector_banked), .vector_write_i(vector_store),
    .vector_address_i(vector_address), .vector_bytes_i(vector_bytes), .vector_data_i(vector_data),
    .vector_hold_o(vector_hold), .scalar_i(scratchpad_access), .scalar_grant_o(scratchpad_grant),
    .write_span_i(write_span), .write_data_i(write_data), .write_grant_o(write_grant),
    .read_span_i(read_span), .read_grant_o(read_grant),
    .bank_data_o(bank_data), .conflict_o(bank_conflict)
  );

  // The DMA engine and the bus

  logic dma_busy, tag_stall, bus_read, bus_read_ready, bus_write, bus_write_ready, write_beat;
  logic write_beat_ready, read_beat, read_error, read_beat_ready, response, response_error;
  logic [8:0] dma_bytes;
  logic [1:0] bus_beats;
  tag_t last_tag;
  descriptor_t descriptor;
  bus_request_t bus_request;
  bus_write_t write_beat_data;
  bus_data_t read_data;

  sluice_dma u_dma (
    .clk_i, .rst_ni(active), .run_i(running),
    .busy_o(dma_busy), .drained_o(dma_drained), .last_tag_o(last_tag), .fault_o(dma_fault),
    .tag_stall_o(tag_stall), .bytes_o(dma_bytes),
    .access_i(dma_access), .pc_i(pc), .grant_o(dma_grant), .data_o(dma_data),
    .started_o(trace_transfer_o), .descriptor_o(descriptor),
    .finish_o(trace_done_o), .finish_tag_o(trace_done_tag_o),
    .write_span_o(write_span), .write_data_o(write_data), .write_grant_i(write_grant),
    .read_span_o(read_span), .read_grant_i(read_grant), .bank_data_i(bank_data),
    .code_o(dma_code), .code_address_o(dma_code_address), .code_grant_i(dma_code_grant),
    .code_data_i(code_data),
    .bus_read_o(bus_read), .bus_read_ready_i(bus_read_ready),
    .bus_write_o(bus_write), .bus_write_ready_i(bus_write_ready), .bus_request_o(bus_request),
    .write_beat_o(write_beat), .write_beat_data_o(write_beat_data),
    .write_beat_ready_i(write_beat_ready),
    .read_beat_i(read_beat), .read_data_i(read_data), .read_error_i(read_error),
    .read_beat_ready_o(read_beat_ready), .response_i(response), .response_error_i(response_error)
  );

  sluice_bus_port u_bus_port (
    .clk_i, .rst_ni, .run_i(running), .idle_o(bus_idle), .beats_o(bus_beats),
    .read_i(bus_read), .read_ready_o(bus_read_ready),
    .write_i(bus_write), .write_ready_o(bus_write_ready), .request_i(bus_request),
    .write_beat_i(write_beat), .write_data_i(write_beat_data),
    .write_beat_ready_o(write_beat_ready),
    .read_beat_o(read_beat), .read_data_o(read_data), .read_error_o(read_error),
    .read_beat_ready_i(read_beat_ready), .response_o(response), .response_error_o(response_error),
    .direct_i(direct), .direct_grant_o(direct_grant), .direct_error_o(direct_error),
    .direct_data_o(direct_data),
    .awvalid_o(dram_awvalid_o), .awready_i(dram_awready_i), .awid_o(dram_awid_o),
    .awaddr_o(dram_awaddr_o), .awlen_o(dram_awlen_o), .awsize_o(dram_awsize_o),
    .wvalid_o(dram_wvalid_o), .wready_i(dram_wready_i), .wdata_o(dram_wdata_o),
    .wstrb_o(dram_wstrb_o), .wlast_o(dram_wlast_o),
    .bvalid_i(dram_bvalid_i), .bready_o(dram_bready_o), .bid_i(dram_bid_i),
    .berror_i(dram_bresp_i[1]),
    .arvalid_o(dram_arvalid_o), .arready_i(dram_arready_i), .arid_o(dram_arid_o),
    .araddr_o(dram_araddr_o), .arlen_o(dram_arlen_o), .arsize_o(dram_arsize_o),
    .rvalid_i(dram_rvalid_i), .rready_o(dram_rready_o), .rid_i(dram_rid_i), .rdata_i(dram_rdata_i),
    .rerror_i(dram_rresp_i[1])
  );

  // Incrementing bursts of unprivileged, non-secure data. The engine counts its own beats.
  assign {dram_awburst_o, dram_arburst_o} = {2{2'b01}};
  assign {dram_awprot_o, dram_arprot_o} = {2{3'b010}};
  logic unused_inputs;
  assign unused_inputs = dram_rlast_i || dram_rresp_i[0] || dram_bresp_i[0];

  always_comb begin
    fault = '0;
    if (vector_fault.valid) fault = vector_fault;
    else if (dma_fault.valid) fault = dma_fault;
    else if (direct_error)
      fault = '{valid: 1'b1, cause: 5'(CauseAccessBusError), tag: '0,
                pc: direct_from_vector ? vector_pc : pc, value: direct.address};
    else if (stop) fault = trap;
    else if (finish && dma_busy)
      fault = '{valid: 1'b1, cause: 5'(CauseTransferInFlight), tag: last_tag, pc: pc, value: '0};
  end

  assign events = '{
    instruction: retire,
    vector_arithmetic: arithmetic_busy,
    vector_memory: memory_busy,
    tag_stall: tag_stall,
    bank_conflict: bank_conflict || vector_conflict,
    direct_access: direct_grant,
    bus_beats: bus_beats,
    dma_bytes: dma_bytes
  };

  // Trace

  always_ff @(posedge clk_i) serial_q <= running ? serial_q + word_t'(retire || trap.valid) : '0;

  assign trace_retire_o = retire;
  assign trace_trap_o = trap.valid;
  assign trace_pc_o = pc;
  assign trace_instruction_o = instruction;
  assign trace_cause_o = trap.cause;
  assign trace_value_o = trap.value;
  always_comb for (int i = 0; i < 4; i++) trace_scalar_o[i] = scalar_writes[i];
  assign trace_store_bytes_o = core_grant && core_access.write ? core_access.bytes : '0;
  assign trace_store_address_o = core_access.address;
  assign trace_store_data_o = core_access.data;
  assign trace_descriptor_o = {
    word_t'(descriptor.tag),
    descriptor.outer.destination_stride, descriptor.outer.source_stride, descriptor.outer.count,
    descriptor.inner.destination_stride, descriptor.inner.source_stride, descriptor.inner.count,
    descriptor.row_bytes, descriptor.destination, descriptor.source
  };
  assign trace_word_address_o = vector_address;
  assign trace_word_bytes_o = vector_bytes;
  assign trace_word_data_o = vector_data;
  assign trace_running_o = running;
  assign trace_arithmetic_busy_o = arithmetic_busy;
  assign trace_memory_busy_o = memory_busy || direct.valid;
  assign trace_dma_stall_o = dma_access.valid && !dma_grant;
  assign trace_bank_stall_o = vector_conflict || (memory_busy && vector_hold)
                           || (scratchpad_access.valid && !scratchpad_grant);

  logic unused_descriptor;
  assign unused_descriptor = descriptor.pc != '0;
endmodule
