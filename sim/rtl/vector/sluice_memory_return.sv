// Takes the words served in one cycle from the memories in the next, and writes their bytes to the
// rows that they belong to.
module sluice_memory_return import sluice_config_pkg::*, sluice_pkg::*, sluice_vector_pkg::*,
                                   sluice_vector_access_pkg::*; (
  input  logic                     clk_i,
  input  logic                     rst_ni,
  input  access_beat_t             beat_i,
  input  row_set_t                 rows_i,
  input  vector_words_t            served_i,
  input  logic                     far_i,
  input  logic                     done_i,
  input  word_t                    address_i  [VectorWords],
  input  logic [3:0]               bytes_i    [VectorWords],
  input  word_t                    bank_data_i[Banks],
  input  word_t                    far_data_i,

  output logic [RegisterBanks-1:0] valid_o,
  output row_index_t               row_o  [RegisterBanks],
  output elements_t                bytes_o[RegisterBanks],
  output row_t                     data_o [RegisterBanks],
  output row_set_t                 rows_o,
  output word_t                    serial_o,
  output logic                     finish_o
);
  access_beat_t beat_q;
  logic valid_q, far_q;
  bank_t [VectorWords-1:0] bank_q;
  logic [VectorWords-1:0][1:0] offset_q;
  logic [4*VectorWords-1:0] bytes_q;

  always_ff @(posedge clk_i) begin
    valid_q  <= rst_ni && served_i != '0 && !beat_i.store;
    finish_o <= rst_ni && done_i && beat_i.last;
    rows_o   <= served_i != '0 ? rows_i : '0;
    if (served_i != '0 || done_i) begin
      beat_q <= beat_i;
      far_q  <= far_i;
      for (int i = 0; i < VectorWords; i++) begin
        bank_q[i] <= bank_of(address_i[i]);
        offset_q[i] <= address_i[i][1:0];
        bytes_q[4*i+:4] <= served_i[i] ? bytes_i[i] : '0;
      end
    end
  end

  assign serial_o = beat_q.serial;

  always_comb begin
    logic [32*VectorWords-1:0] words;
    row_t data, field_data;
    elements_t bytes, field_bytes;
    row_index_t row;
    logic [2:0] part;
    column_t at;
    words = '0;
    data = '0;
    field_data = '0;
    {bytes, field_bytes, row, part, at} = '0;
    valid_o = '0;
    for (int bank = 0; bank < RegisterBanks; bank++) begin
      row_o[bank]   = '0;
      bytes_o[bank] = '0;
      data_o[bank]  = '0;
    end
    if (valid_q) begin
      for (int i = 0; i < VectorWords; i++)
        words[32*i+:32] = far_q ? far_data_i : bank_data_i[bank_q[i]];
      if (beat_q.contiguous) begin
        data  = row_t'(words >> {offset_q[0], 3'd0});
        bytes = bytes_q[32'(offset_q[0])+:RowBytes];
      end else begin
        for (int lane = 0; lane < Lanes; lane++) begin
          data[32*lane+:32] = words[32*lane+:32] >> {offset_q[lane], 3'd0};
          if (bytes_q[4*lane+:4] != '0)
            bytes |= elements_t'(element_bytes(beat_q.width)) << (lane << (beat_q.width - 3'd3));
        end
        data = narrow(data, 3'd5, beat_q.width) << {beat_q.offset[RowLog-1:3], 3'd0};
        bytes <<= beat_q.offset[RowLog-1:3];
      end
      for (int field = 0; field < 8; field++)
        if (field < (beat_q.contiguous ? int'(beat_q.fields) : 1)) begin
          field_data  = data;
          field_bytes = bytes;
          if (beat_q.contiguous && beat_q.fields != 4'd1)
            for (int column = 0; column < RowBytes; column++) begin
              {part, at} = image_byte(column_t'(column), 3'(field), beat_q.fields, beat_q.width);
              field_data[8*column+:8] = data[8*at+:8];
              field_bytes[column] = part == beat_q.part && bytes[at];
            end
          row = field_row(beat_q.row, beat_q.field_pitch, field);
          valid_o[register_bank(row)] = 1'b1;
          row_o[register_bank(row)] = row;
          bytes_o[register_bank(row)] = field_bytes;
          data_o[register_bank(row)] = field_data;
        end
    end
  end

  logic unused_beat;
  assign unused_beat = beat_q != '0;
endmodule
