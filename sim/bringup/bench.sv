// Runs one bundle on a `sluice_top`, given as +bundle=DIR. It loads the images, plays the host's
// steps, compares the signature, and prints PASS or ends with $fatal.
module bench #(
  parameter int BusBytes = 16
);
  typedef logic [31:0] word_t;
  localparam word_t Format = 1;
  localparam word_t Write = 1, Read = 2, RefusedWrite = 3, RefusedRead = 4, Idle = 5, Await = 6;
  localparam word_t Line = 7;

  // The images are indexed by word from the start of their memories, the signature by address / 4.
  word_t code[word_t], scratchpad[word_t], dram[word_t], signature[word_t], host[word_t];
  word_t setup[13];
  word_t format, bus_bytes, code_base, code_bytes, code_window, scratchpad_base, scratchpad_window;
  word_t dram_base, dram_bytes, latency, stall_percent, faulty_base, faulty_bytes;

  logic clk = 1'b0, rst_n = 1'b0, interrupt;
  always #1 clk = !clk;

  // The control port. The host changes its pins at falling edges.

  logic awvalid = 1'b0, wvalid = 1'b0, arvalid = 1'b0, awready, wready, arready, bvalid, rvalid;
  word_t address = '0, wdata = '0, rdata;
  logic [3:0] wstrb = '0;
  logic [1:0] bresp, rresp;

  task automatic access(input logic writes, input word_t at, input word_t value,
                        input logic [3:0] strobes, input logic refused, output word_t result);
    {awvalid, wvalid, arvalid} = {writes, writes, !writes};
    {address, wdata, wstrb} = {at, value, strobes};
    for (int waited = 0; waited == 0 || !(writes ? bvalid : rvalid); waited++) begin
      logic [2:0] taken = {awready, wready, arready};
      if (waited == 2000) $fatal(1, "FAIL: the control port does not answer at %h", at);
      @(negedge clk) {awvalid, wvalid, arvalid} &= ~taken;
    end
    if ((writes ? bresp : rresp) !== {refused, 1'b0})
      $fatal(1, "FAIL: the wrong response from the control port at %h", at);
    result = rdata;
  endtask

  // DRAM: one beat a cycle in all, to the oldest burst that can use it.

  typedef struct packed {
    logic        id;
    logic        error;
    logic [2:0]  size;
    logic [7:0]  left;
    word_t       address;
    logic [63:0] arrival;
    logic [63:0] due;
  } burst_t;

  burst_t reads[$], writes[$], responses[$];
  logic [63:0] now = '0;
  logic m_awvalid, m_awid, m_wvalid, m_bready, m_arvalid, m_arid, m_rready;
  logic m_awready = 1'b0, m_arready = 1'b0, m_wready = 1'b0, m_bvalid = 1'b0, m_rvalid = 1'b0;
  logic m_bid = 1'b0, m_rid = 1'b0, m_rlast = 1'b0, m_berror = 1'b0, m_rerror = 1'b0;
  logic read_taken = 1'b0, response_taken = 1'b0;
  word_t m_awaddr, m_araddr;
  logic [7:0] m_awlen, m_arlen;
  logic [2:0] m_awsize, m_arsize;
  logic [8*BusBytes-1:0] m_wdata, m_rdata = '0;
  logic [BusBytes-1:0] m_wstrb;

  function automatic logic willing();
    return $urandom % 100 >= stall_percent;
  endfunction

  function automatic logic fails(word_t at);
    return at - dram_base >= dram_bytes || at - faulty_base < faulty_bytes;
  endfunction

  function automatic word_t dram_word(word_t index);
    return dram.exists(index) != 0 ? dram[index] : '0;
  endfunction

  function automatic word_t beat_word(word_t at, int lane);
    return ((at & ~word_t'(BusBytes - 1)) - dram_base) / 4 + word_t'(lane);
  endfunction

  // Decides what the next rising edge carries, and does it.
  always @(negedge clk) if (rst_n) begin
    automatic logic can_write = writes.size() != 0 && m_wvalid && willing();
    automatic burst_t burst;
    if (read_taken) m_rvalid = 1'b0;
    if (response_taken) m_bvalid = 1'b0;
    if (!m_rvalid && reads.size() != 0 && willing()) begin
      automatic burst_t other = can_write ? writes[0] : '1;
      burst = reads[0];
      if (burst.due <= now && burst.arrival <= other.arrival) begin
        {m_rvalid, m_rid, m_rlast} = {1'b1, burst.id, burst.left == '0};
        m_rerror = fails(burst.address);
        for (int i = 0; i < BusBytes / 4; i++)
          m_rdata[32*i+:32] = dram_word(beat_word(burst.address, i));
        burst.address += 1 << burst.size;
        burst.left -= 1;
        if (m_rlast) void'(reads.pop_front());
        else reads[0] = burst;
      end
    end
    if (!m_bvalid && responses.size() != 0 && willing()) begin
      burst = responses[0];
      if (burst.due <= now) begin
        {m_bvalid, m_bid, m_berror} = {1'b1, burst.id, burst.error};
        void'(responses.pop_front());
      end
    end
    read_taken = m_rvalid && m_rready;
    response_taken = m_bvalid && m_bready;

    m_wready = can_write && !read_taken;
    if (m_wready) begin
      burst = writes.pop_front();
      burst.error |= fails(burst.address);
      for (int i = 0; i < BusBytes / 4; i++)
        if (m_wstrb[4*i+:4] != '0 && !fails(burst.address)) begin
          automatic word_t word = dram_word(beat_word(burst.address, i));
          for (int j = 0; j < 4; j++) if (m_wstrb[4*i+j]) word[8*j+:8] = m_wdata[32*i+8*j+:8];
          dram[beat_word(burst.address, i)] = word;
        end
      burst.address += 1 << burst.size;
      burst.due = now + 64'(latency);
      burst.left -= 1;
      if (burst.left == '1) responses.push_back(burst);
      else writes.push_front(burst);
    end
    m_arready = willing();
    m_awready = willing();
    if (m_arvalid && m_arready)
      reads.push_back({m_arid, 1'b0, m_arsize, m_arlen, m_araddr, now, now + 64'(latency)});
    if (m_awvalid && m_awready)
      writes.push_back({m_awid, 1'b0, m_awsize, m_awlen, m_awaddr, now, now});
    now++;
  end

  // verilator lint_off PINMISSING
  sluice_top u_device (
    .clk_i(clk), .rst_ni(rst_n), .interrupt_o(interrupt),
    .control_awvalid_i(awvalid), .control_awready_o(awready), .control_awaddr_i(address),
    .control_wvalid_i(wvalid), .control_wready_o(wready), .control_wdata_i(wdata),
    .control_wstrb_i(wstrb),
    .control_bvalid_o(bvalid), .control_bready_i(1'b1), .control_bresp_o(bresp),
    .control_arvalid_i(arvalid), .control_arready_o(arready), .control_araddr_i(address),
    .control_rvalid_o(rvalid), .control_rready_i(1'b1), .control_rdata_o(rdata),
    .control_rresp_o(rresp),
    .dram_awvalid_o(m_awvalid), .dram_awready_i(m_awready), .dram_awid_o(m_awid),
    .dram_awaddr_o(m_awaddr), .dram_awlen_o(m_awlen), .dram_awsize_o(m_awsize),
    .dram_wvalid_o(m_wvalid), .dram_wready_i(m_wready), .dram_wdata_o(m_wdata),
    .dram_wstrb_o(m_wstrb),
    .dram_bvalid_i(m_bvalid), .dram_bready_o(m_bready), .dram_bid_i(m_bid),
    .dram_bresp_i({m_berror, 1'b0}),
    .dram_arvalid_o(m_arvalid), .dram_arready_i(m_arready), .dram_arid_o(m_arid),
    .dram_araddr_o(m_araddr), .dram_arlen_o(m_arlen), .dram_arsize_o(m_arsize),
    .dram_rvalid_i(m_rvalid), .dram_rready_o(m_rready), .dram_rid_i(m_rid), .dram_rdata_i(m_rdata),
    .dram_rresp_i({m_rerror, 1'b0}), .dram_rlast_i(m_rlast)
  );
  // verilator lint_on PINMISSING

  initial begin
    string bundle;
    word_t index, seen, kind, at, value, mask;
    if (!$value$plusargs("bundle=%s", bundle)) $fatal(1, "name a test's folder with +bundle=DIR");
    $readmemh({bundle, "/setup.hex"}, setup);
    {format, bus_bytes, code_base, code_bytes} = {setup[0], setup[1], setup[2], setup[3]};
    {code_window, scratchpad_base, scratchpad_window} = {setup[4], setup[5], setup[6]};
    {dram_base, dram_bytes, latency, stall_percent} = {setup[7], setup[8], setup[9], setup[10]};
    {faulty_base, faulty_bytes} = {setup[11], setup[12]};
    if (format !== Format) $fatal(1, "%s holds no bundle of format %0d", bundle, Format);
    if (bus_bytes != BusBytes) $fatal(1, "%s needs the parameter BusBytes at %0d", bundle, bus_bytes);
    $readmemh({bundle, "/code.hex"}, code);
    $readmemh({bundle, "/scratchpad.hex"}, scratchpad);
    $readmemh({bundle, "/dram.hex"}, dram);
    $readmemh({bundle, "/signature.hex"}, signature);
    $readmemh({bundle, "/host.hex"}, host);
    if (host.size() == 0 || signature.size() == 0) $fatal(1, "%s is incomplete", bundle);

    repeat (3) @(negedge clk);
    rst_n = 1'b1;
    for (int more = code.first(index); more != 0; more = code.next(index))
      access(1'b1, code_window + 4 * index, code[index], '1, 1'b0, seen);
    for (int more = scratchpad.first(index); more != 0; more = scratchpad.next(index))
      access(1'b1, scratchpad_window + 4 * index, scratchpad[index], '1, 1'b0, seen);

    for (index = 0; index < host.size(); index += 4) begin
      {kind, at, value, mask} = {host[index], host[index+1], host[index+2], host[index+3]};
      if (kind inside {Write, Read, RefusedWrite, RefusedRead})
        access(kind inside {Write, RefusedWrite}, at, value, mask[3:0],
               kind inside {RefusedWrite, RefusedRead}, seen);
      if (kind == Read && (seen & mask) !== (value & mask))
        $fatal(1, "FAIL: step %0d reads %h at %h, not %h", index / 4 + 1, seen & mask, at, value);
      if (kind == Idle) repeat (value) @(negedge clk);
      if (kind == Await) for (word_t i = 0; i < value && !interrupt; i++) @(negedge clk);
      if (kind inside {Await, Line} && interrupt !== (kind == Await || value != 0))
        $fatal(1, "FAIL: step %0d finds the interrupt line at %b", index / 4 + 1, interrupt);
    end

    for (int more = signature.first(index); more != 0; more = signature.next(index)) begin
      at = 4 * index;
      if (at - dram_base < dram_bytes) seen = dram_word((at - dram_base) / 4);
      else
        access(1'b0, at - code_base < code_bytes ? at - code_base + code_window
                                                 : at - scratchpad_base + scratchpad_window,
               '0, '0, 1'b0, seen);
      if (seen !== signature[index])
        $fatal(1, "FAIL: the signature's word at %h is %h, not %h", at, seen, signature[index]);
    end
    $display("PASS %s", bundle);
    $finish;
  end
endmodule
