// The AXI4-Lite slave. It turns each read and write into one word access, and can take a write in
// every cycle. Every channel passes a two-entry queue, so no output depends combinationally on an
// input.
module sluice_host_port import sluice_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       awvalid_i,
  output logic       awready_o,
  input  word_t      awaddr_i,
  input  logic       wvalid_i,
  output logic       wready_o,
  input  word_t      wdata_i,
  input  logic [3:0] wstrb_i,
  output logic       bvalid_o,
  input  logic       bready_i,
  output logic [1:0] bresp_o,
  input  logic       arvalid_i,
  output logic       arready_o,
  input  word_t      araddr_i,
  output logic       rvalid_o,
  input  logic       rready_i,
  output word_t      rdata_o,
  output logic [1:0] rresp_o,

  output access_t    access_o,
  input  logic       grant_i,
  input  logic       error_i,  // With the grant.
  input  word_t      data_i
);
  word_t write_address, read_address, data;
  logic [3:0] bytes;
  logic aw_valid, w_valid, ar_valid, b_ready, r_ready, reads, writes, reading_q, read_error_q;
  logic write_error, read_error;

  assign reads = ar_valid && r_ready && !reading_q;
  assign writes = aw_valid && w_valid && b_ready && !reads;
  assign access_o = '{valid: reads || writes, write: writes, bytes: bytes,
                      address: reads ? read_address : write_address, data: data};

  sluice_fifo #(.item_t(word_t)) u_aw (
    .clk_i, .rst_ni, .push_i(awvalid_i), .item_i(awaddr_i), .ready_o(awready_o),
    .pop_i(writes && grant_i), .item_o(write_address), .valid_o(aw_valid)
  );
  sluice_fifo #(.item_t(logic [35:0])) u_w (
    .clk_i, .rst_ni, .push_i(wvalid_i), .item_i({wstrb_i, wdata_i}), .ready_o(wready_o),
    .pop_i(writes && grant_i), .item_o({bytes, data}), .valid_o(w_valid)
  );
  sluice_fifo #(.item_t(logic)) u_b (
    .clk_i, .rst_ni, .push_i(writes && grant_i), .item_i(error_i), .ready_o(b_ready),
    .pop_i(bready_i), .item_o(write_error), .valid_o(bvalid_o)
  );
  sluice_fifo #(.item_t(word_t)) u_ar (
    .clk_i, .rst_ni, .push_i(arvalid_i), .item_i(araddr_i), .ready_o(arready_o),
    .pop_i(reads && grant_i), .item_o(read_address), .valid_o(ar_valid)
  );
  sluice_fifo #(.item_t(logic [32:0])) u_r (
    .clk_i, .rst_ni, .push_i(reading_q), .item_i({read_error_q, data_i}), .ready_o(r_ready),
    .pop_i(rready_i), .item_o({read_error, rdata_o}), .valid_o(rvalid_o)
  );

  // SLVERR or OKAY.
  assign bresp_o = {write_error, 1'b0};
  assign rresp_o = {read_error, 1'b0};

  always_ff @(posedge clk_i) begin
    reading_q <= rst_ni && reads && grant_i;
    read_error_q <= error_i;
  end
endmodule
