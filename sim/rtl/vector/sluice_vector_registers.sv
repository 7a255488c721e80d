// The vector registers, as rows. Reads are combinational. The arithmetic pipe's operand ports also
// see what the integer unit and a load write in the same cycle; the other ports see it a cycle
// later. The memory pipe has one read and one write port on each bank. No row is written twice in a
// cycle.
module sluice_vector_registers import sluice_pkg::*, sluice_vector_pkg::*; (
  input  logic                     clk_i,
  // Ports 0 and 1 are the integer and float units; load port i is port 2 + i.
  input  row_write_t               integer_write_i,
  input  row_write_t               float_write_i,
  input  logic [RegisterBanks-1:0] load_valid_i,
  input  row_index_t               load_row_i  [RegisterBanks],
  input  elements_t                load_bytes_i[RegisterBanks],
  input  row_t                     load_data_i [RegisterBanks],
  output row_t                     written_o   [2+RegisterBanks],  // The rows as they will be.

  input  logic [3:0]               operand_valid_i,
  input  row_index_t               operand_row_i[4],
  output row_t                     operand_o    [4],
  input  logic                     gather_valid_i,
  input  word_t                    gather_word_i[Lanes],
  output word_t                    gather_o     [Lanes],

  input  row_index_t               index_row_i,
  output row_t                     index_o,
  input  row_index_t               mask_row_i,
  output row_t                     mask_o,
  input  logic [RegisterBanks-1:0] store_valid_i,
  input  row_index_t               store_row_i [RegisterBanks],
  output row_t                     store_data_o[RegisterBanks]
);
  localparam int BankRows = Rows / RegisterBanks;

  row_t rows_q[RegisterBanks][BankRows];

  function automatic int place(row_index_t row);
    return int'(row) / (RegisterRows * RegisterBanks) * RegisterRows + int'(row) % RegisterRows;
  endfunction

  function automatic row_t read(row_index_t row);
    return rows_q[register_bank(row)][place(row)];
  endfunction

  function automatic row_t merge(row_t old, row_t data, row_t enable);
    return (old & ~enable) | (data & enable);
  endfunction

  row_t integer_row, float_row, loaded[RegisterBanks];

  always_comb begin
    integer_row = '0;
    if (integer_write_i.valid)
      integer_row = merge(read(integer_write_i.row), integer_write_i.data, integer_write_i.enable);
  end

  always_comb begin
    float_row = '0;
    if (float_write_i.valid)
      float_row = merge(read(float_write_i.row), float_write_i.data, float_write_i.enable);
  end

  always_comb
    for (int bank = 0; bank < RegisterBanks; bank++) begin
      loaded[bank] = '0;
      if (load_valid_i[bank])
        loaded[bank] = merge(rows_q[bank][place(load_row_i[bank])], load_data_i[bank],
                             spread(load_bytes_i[bank], 3'd3));
    end

  always_comb begin
    written_o[0] = integer_row;
    written_o[1] = float_row;
    for (int bank = 0; bank < RegisterBanks; bank++) written_o[2+bank] = loaded[bank];
  end

  always_ff @(posedge clk_i) begin
    if (integer_write_i.valid)
      rows_q[register_bank(integer_write_i.row)][place(integer_write_i.row)] <= integer_row;
    if (float_write_i.valid)
      rows_q[register_bank(float_write_i.row)][place(float_write_i.row)] <= float_row;
    for (int bank = 0; bank < RegisterBanks; bank++)
      if (load_valid_i[bank]) rows_q[bank][place(load_row_i[bank])] <= loaded[bank];
  end

  always_comb
    for (int port = 0; port < 4; port++) begin
      row_index_t row;
      row = operand_row_i[port];
      if (!operand_valid_i[port]) operand_o[port] = '0;
      else if (integer_write_i.valid && integer_write_i.row == row) operand_o[port] = integer_row;
      else if (load_valid_i[register_bank(row)] && load_row_i[register_bank(row)] == row)
        operand_o[port] = loaded[register_bank(row)];
      else operand_o[port] = read(row);
    end

  always_comb
    for (int lane = 0; lane < Lanes; lane++) begin
      row_index_t row;
      row = '0;
      gather_o[lane] = '0;
      if (gather_valid_i) begin
        row = row_index_t'(gather_word_i[lane] / Lanes);
        gather_o[lane] = rows_q[register_bank(row)][place(row)][32*(gather_word_i[lane]%Lanes)+:32];
      end
    end

  assign index_o = read(index_row_i);
  assign mask_o  = read(mask_row_i);

  always_comb
    for (int bank = 0; bank < RegisterBanks; bank++)
      store_data_o[bank] = store_valid_i[bank] ? rows_q[bank][place(store_row_i[bank])] : '0;
endmodule
