// The AXI4 master. The DMA engine's bursts have ID 0 and direct accesses, one at a time, ID 1.
// Every channel passes a two-entry queue, so no output depends combinationally on the bus.
module sluice_bus_port import sluice_config_pkg::*, sluice_pkg::*; (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         run_i,
  output logic         idle_o,
  output logic [1:0]   beats_o,

  input  logic         read_i,
  output logic         read_ready_o,
  input  logic         write_i,
  output logic         write_ready_o,
  input  bus_request_t request_i,
  input  logic         write_beat_i,
  input  bus_write_t   write_data_i,
  output logic         write_beat_ready_o,
  output logic         read_beat_o,
  output bus_data_t    read_data_o,
  output logic         read_error_o,
  input  logic         read_beat_ready_i,
  output logic         response_o,
  output logic         response_error_o,

  input  access_t      direct_i,
  output logic         direct_grant_o,
  output logic         direct_error_o,  // In place of the grant.
  output word_t        direct_data_o,

  output logic         awvalid_o,
  input  logic         awready_i,
  output logic         awid_o,
  output word_t        awaddr_o,
  output logic [7:0]   awlen_o,
  output logic [2:0]   awsize_o,
  output logic         wvalid_o,
  input  logic         wready_i,
  output bus_data_t    wdata_o,
  output bus_strobes_t wstrb_o,
  output logic         wlast_o,
  input  logic         bvalid_i,
  output logic         bready_o,
  input  logic         bid_i,
  input  logic         berror_i,
  output logic         arvalid_o,
  input  logic         arready_i,
  output logic         arid_o,
  output word_t        araddr_o,
  output logic [7:0]   arlen_o,
  output logic [2:0]   arsize_o,
  input  logic         rvalid_i,
  output logic         rready_o,
  input  logic         rid_i,
  input  bus_data_t    rdata_i,
  input  logic         rerror_i
);
  typedef struct packed {
    logic         direct;
    bus_request_t request;
  } address_t;

  typedef struct packed {
    logic      direct;
    logic      error;
    bus_data_t data;
  } read_t;

  logic waiting_q, wants_read, wants_write, send_read, send_write, ar_ready, aw_ready, w_ready;
  logic r_valid, b_valid, b_direct, b_error, answered, failed;
  logic [$clog2(DmaBursts+1)-1:0] unsent_q;  // DMA write bursts whose data is still to come.
  word_t word_q;
  address_t address, ar, aw;
  bus_write_t write, w;
  read_t r;

  assign wants_read = run_i && direct_i.valid && !direct_i.write && !waiting_q;
  assign wants_write = run_i && direct_i.valid && direct_i.write && !waiting_q;
  assign send_read = wants_read && ar_ready;
  // Write data has no ID, so it must leave in the order of its addresses.
  assign send_write = wants_write && aw_ready && w_ready && unsent_q == '0;
  assign read_ready_o = ar_ready && !wants_read && !wants_write;
  assign write_ready_o = aw_ready && !wants_read && !wants_write;
  assign write_beat_ready_o = w_ready;

  always_comb begin
    address = '{direct: 1'b0, request: request_i};
    write   = write_data_i;
    if (wants_read || wants_write) address = {1'b1, 8'd0, direct_i.address & ~32'd3};
    if (send_write) begin
      write.last = 1'b1;
      write.strobes = bus_strobes_t'(direct_i.bytes) << (direct_i.address & (BusBytes - 4));
      write.data = {(BusBytes / 4) {direct_i.data}};
    end
  end

  sluice_fifo #(.item_t(address_t)) u_ar (
    .clk_i, .rst_ni,
    .push_i(send_read || (read_i && read_ready_o)), .item_i(address), .ready_o(ar_ready),
    .pop_i(arready_i), .item_o(ar), .valid_o(arvalid_o)
  );
  sluice_fifo #(.item_t(address_t)) u_aw (
    .clk_i, .rst_ni,
    .push_i(send_write || (write_i && write_ready_o)), .item_i(address), .ready_o(aw_ready),
    .pop_i(awready_i), .item_o(aw), .valid_o(awvalid_o)
  );
  sluice_fifo #(.item_t(bus_write_t)) u_w (
    .clk_i, .rst_ni,
    .push_i(send_write || write_beat_i), .item_i(write), .ready_o(w_ready),
    .pop_i(wready_i), .item_o(w), .valid_o(wvalid_o)
  );
  sluice_fifo #(.item_t(read_t)) u_r (
    .clk_i, .rst_ni,
    .push_i(rvalid_i), .item_i({rid_i, rerror_i, rdata_i}), .ready_o(rready_o),
    .pop_i(r.direct || read_beat_ready_i), .item_o(r), .valid_o(r_valid)
  );
  sluice_fifo #(.item_t(logic [1:0])) u_b (
    .clk_i, .rst_ni,
    .push_i(bvalid_i), .item_i({bid_i, berror_i}), .ready_o(bready_o),
    .pop_i(1'b1), .item_o({b_direct, b_error}), .valid_o(b_valid)
  );

  assign {arid_o, arlen_o, araddr_o} = ar;
  assign {awid_o, awlen_o, awaddr_o} = aw;
  assign {wlast_o, wstrb_o, wdata_o} = w;
  assign arsize_o = ar.direct ? 3'd2 : 3'($clog2(BusBytes));
  assign awsize_o = aw.direct ? 3'd2 : 3'($clog2(BusBytes));

  assign read_beat_o = r_valid && !r.direct;
  assign read_data_o = r.data;
  assign read_error_o = r.error;
  assign response_o = b_valid && !b_direct;
  assign response_error_o = b_error;

  assign answered = (r_valid && r.direct) || (b_valid && b_direct);
  assign failed = r_valid && r.direct ? r.error : b_error;
  assign direct_grant_o = answered && !failed;
  assign direct_error_o = answered && failed;
  assign idle_o = !waiting_q;

  always_ff @(posedge clk_i) begin
    beats_o <= 2'(rvalid_i && rready_o) + 2'(wvalid_o && wready_i);
    if (send_read) word_q <= (direct_i.address & (BusBytes - 1)) >> 2;
    if (answered) direct_data_o <= r.data[32*word_q+:32];
    if (!rst_ni) begin
      waiting_q <= 1'b0;
      unsent_q  <= '0;
    end else begin
      waiting_q <= send_read || send_write || (waiting_q && !answered);
      unsent_q <= unsent_q + $bits(unsent_q)'(write_i && write_ready_o)
                - $bits(unsent_q)'(write_beat_i && w_ready && write_data_i.last);
    end
  end
endmodule
