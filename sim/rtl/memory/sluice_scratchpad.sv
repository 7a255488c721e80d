// The banks, their arbiter and their crossbar. Grants are combinational and go bank by bank: to the
// vector unit, then the scalar port, then the DMA spans in order. Each bank shows its read data in
// the cycle after its grant. Once the vector unit has kept another port waiting for StarvationLimit
// cycles, vector_hold_o takes it off the banks for one.
module sluice_scratchpad import sluice_config_pkg::*, sluice_pkg::*; (
  input  logic          clk_i,
  input  logic          rst_ni,
  // Words that share a bank must be the same word; the later one's bytes win.
  input  vector_words_t vector_valid_i,
  input  logic          vector_write_i,
  input  word_t         vector_address_i[VectorWords],
  input  logic [3:0]    vector_bytes_i  [VectorWords],
  input  word_t         vector_data_i   [VectorWords],
  output logic          vector_hold_o,
  input  access_t       scalar_i,
  output logic          scalar_grant_o,
  // Index 0 retries an older span and index 1 tries a new one.
  input  span_t         write_span_i    [2],
  input  span_data_t    write_data_i    [2],
  output bank_mask_t    write_grant_o   [2],
  input  span_t         read_span_i     [2],
  output bank_mask_t    read_grant_o    [2],
  output word_t         bank_data_o     [Banks],
  output logic          conflict_o
);
  localparam int StarvationLimit = 4;
  localparam int BankWords = ScratchpadBytes / 4 / Banks;
  typedef logic [$clog2(BankWords)-1:0] bank_row_t;

  function automatic bank_row_t row_of(scratchpad_word_t word);
    return bank_row_t'(word >> $clog2(Banks));
  endfunction

  bank_mask_t vector_banks, scalar_banks, taken;
  logic starving;
  logic [2:0] starved_q;

  always_comb begin
    vector_banks = '0;
    if (vector_valid_i != '0)
      for (int i = 0; i < VectorWords; i++)
        if (vector_valid_i[i]) vector_banks[bank_of(vector_address_i[i])] = 1'b1;
  end

  assign scalar_banks   = bank_mask_t'(scalar_i.valid) << bank_of(scalar_i.address);
  assign scalar_grant_o = (scalar_banks & ~vector_banks) != '0;

  always_comb begin
    taken = vector_banks | scalar_banks;
    conflict_o = (vector_banks & scalar_banks) != '0;
    for (int port = 0; port < 2; port++) begin
      write_grant_o[port] = write_span_i[port].banks & ~taken;
      read_grant_o[port] = read_span_i[port].banks & ~(taken | write_span_i[port].banks);
      conflict_o |= write_grant_o[port] != write_span_i[port].banks
                 || read_grant_o[port] != read_span_i[port].banks;
      taken |= write_span_i[port].banks | read_span_i[port].banks;
    end
  end

  assign starving =
      (vector_banks & (scalar_banks | write_span_i[0].banks | read_span_i[0].banks)) != '0;
  assign vector_hold_o = starved_q == 3'(StarvationLimit);

  always_ff @(posedge clk_i) starved_q <= rst_ni && starving ? starved_q + 1'b1 : '0;

  // A bank has one owner in a cycle, so the ports' requests are simply ORed.
  bank_row_t row[Banks];
  logic [3:0] bytes[Banks];
  word_t data[Banks];

  always_comb begin
    scratchpad_word_t word;
    bank_t bank;
    word = '0;
    bank = '0;
    for (int i = 0; i < Banks; i++) begin
      row[i]   = '0;
      bytes[i] = '0;
      data[i]  = '0;
    end
    if (vector_valid_i != '0)
      for (int i = 0; i < VectorWords; i++)
        if (vector_valid_i[i]) begin
          word = scratchpad_word(vector_address_i[i]);
          bank = bank_t'(word);
          row[bank] |= row_of(word);
          if (vector_write_i) begin
            bytes[bank] |= vector_bytes_i[i];
            data[bank] = merge_bytes(data[bank], vector_data_i[i], vector_bytes_i[i]);
          end
        end
    if (scalar_grant_o) begin
      word = scratchpad_word(scalar_i.address);
      bank = bank_t'(word);
      row[bank] |= row_of(word);
      bytes[bank] |= scalar_i.write ? scalar_i.bytes : '0;
      data[bank] |= scalar_i.data;
    end
    for (int port = 0; port < 2; port++) begin
      if (write_grant_o[port] != '0)
        for (int i = 0; i < SpanWords; i++) begin
          word = write_span_i[port].first + scratchpad_word_t'(i);
          bank = bank_t'(word);
          if (write_grant_o[port][bank]) begin
            row[bank] |= row_of(word);
            bytes[bank] |= write_data_i[port].bytes[4*i+:4];
            data[bank] |= write_data_i[port].data[32*i+:32];
          end
        end
      if (read_grant_o[port] != '0)
        for (int i = 0; i < SpanWords; i++) begin
          word = read_span_i[port].first + scratchpad_word_t'(i);
          bank = bank_t'(word);
          if (read_grant_o[port][bank]) row[bank] |= row_of(word);
        end
    end
  end

  for (genvar i = 0; i < Banks; i++) begin : g_bank
    sluice_sram #(.Words(BankWords)) u_sram (
      .clk_i,
      .enable_i     (taken[i]),
      .write_bytes_i(bytes[i]),
      .address_i    (row[i]),
      .data_i       (data[i]),
      .data_o       (bank_data_o[i])
    );
  end
endmodule
