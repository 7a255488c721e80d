// Steps through a vector load or store a beat a cycle, under the same hazard rule as the arithmetic
// pipe. A beat becomes up to VectorWords word requests, held in this module's registers until the
// next beat goes.
module sluice_memory_issue import sluice_pkg::*, sluice_vector_pkg::*,
                                  sluice_vector_access_pkg::*; (
  input  logic                     clk_i,
  input  logic                     rst_ni,
  input  logic                     valid_i,
  input  memory_op_t               op_i,
  output logic                     done_o,
  output usage_t                   usage_o,
  input  usage_t                   older_usage_i,  // With the rows that are on their way.
  input  row_set_t                 load_rows_i,    // Loads that have not landed.

  output row_index_t               index_row_o,
  input  row_t                     index_i,
  output row_index_t               mask_row_o,
  input  row_t                     mask_i,
  output logic [RegisterBanks-1:0] store_valid_o,
  output row_index_t               store_row_o [RegisterBanks],
  input  row_t                     store_data_i[RegisterBanks],

  input  logic                     ready_i,
  output logic                     fire_o,
  output access_beat_t             beat_o,
  output row_set_t                 rows_o,  // What the beat will write.
  output vector_words_t            wanted_o,
  output word_t                    address_o[VectorWords],
  output logic [3:0]               bytes_o  [VectorWords],
  output word_t                    data_o   [VectorWords]
);
  length_t position_q;
  logic [2:0] part_q;
  word_t offset_q;  // Of the segment at position_q, from the base.
  word_t position, count, row_offset;
  row_index_t row;
  row_set_t data_rows;
  logic last_group, last_part;

  assign position = word_t'(position_q);
  assign last_group = position + (32'd1 << op_i.step) >= word_t'(op_i.vl);
  assign count = last_group ? word_t'(op_i.vl) - position : 32'd1 << op_i.step;
  assign row_offset = row_at('0, op_i.data.width, position);
  assign row = field_row(op_i.data.first + row_index_t'(row_offset), op_i.field_pitch,
                         op_i.contiguous ? 0 : int'(part_q));
  assign data_rows = op_i.field_rows << row_offset;
  assign last_part = op_i.contiguous ? (word_t'(part_q) + 1) * RowBytes >= count * 6'(op_i.stride)
                                     : 4'(part_q) + 1'b1 == op_i.fields;
  assign index_row_o = row_index_t'(row_at(op_i.index.first, op_i.index.width, position));
  assign mask_row_o = row_index_t'(position >> RowLog);

  always_comb begin
    row_set_t data;
    data = '0;
    usage_o = '0;
    if (valid_i) begin
      for (int field = 0; field < 8; field++)
        if (field < int'(op_i.fields))
          data |= rows_from(op_i.data, position) << field * op_i.field_pitch;
      usage_o.reads = rows_from(op_i.index, position) | rows_from(op_i.mask, position)
                    | (op_i.store ? data : '0);
      usage_o.writes = op_i.store ? '0 : data;
    end
  end

  always_comb begin
    row_set_t reads;
    reads  = '0;
    fire_o = 1'b0;
    if (valid_i && ready_i) begin
      reads = row_of(op_i.index, position) | row_of(op_i.mask, position)
            | (op_i.store ? data_rows : '0);
      fire_o = (reads & (older_usage_i.writes | load_rows_i)) == '0
            && (op_i.store || (data_rows & (older_usage_i.reads | older_usage_i.writes)) == '0);
    end
  end

  assign done_o = fire_o && last_part && last_group;

  always_comb begin
    row_index_t field_at;
    field_at = '0;
    store_valid_o = '0;
    for (int bank = 0; bank < RegisterBanks; bank++) store_row_o[bank] = '0;
    if (valid_i && op_i.store)
      for (int field = 0; field < 8; field++)
        if (field < (op_i.contiguous ? int'(op_i.fields) : 1)) begin
          field_at = field_row(row, op_i.field_pitch, field);
          store_valid_o[register_bank(field_at)] = 1'b1;
          store_row_o[register_bank(field_at)] = field_at;
        end
  end

  always_ff @(posedge clk_i) begin
    if (fire_o) begin
      automatic width_t width = op_i.data.width;
      automatic word_t address = op_i.base + offset_q;
      automatic elements_t active = low_elements(int'(count));
      automatic row_t data = store_data_i[register_bank(row)];
      if (op_i.masked) active &= elements_t'(mask_i >> offset_at('0, position));

      if (op_i.contiguous) begin
        automatic elements_t columns = active, stream_bytes = '0;
        automatic logic [4*VectorWords-1:0] bytes = '0;
        automatic logic [32*VectorWords-1:0] words = '0;
        automatic logic [2:0] field = '0, bank = '0;
        automatic column_t column = '0;
        if (width == 3'd5) for (int i = 0; i < Lanes; i++) columns[4*i+:4] = {4{active[i]}};
        else if (width == 3'd4)
          for (int i = 0; i < 2 * Lanes; i++) columns[2*i+:2] = {2{active[i]}};
        if (op_i.fields == 4'd1) stream_bytes = columns;
        else
          for (int i = 0; i < RowBytes; i++) begin
            {field, column} = field_and_column({part_q, column_t'(i)}, op_i.fields, width);
            bank = 3'(register_bank(field_row(row, op_i.field_pitch, int'(field))));
            stream_bytes[i] = columns[column];
            data[8*i+:8] = store_data_i[bank][8*column+:8];
          end
        address += word_t'(part_q) * RowBytes;
        bytes = (4 * VectorWords)'(stream_bytes) << address[1:0];
        if (op_i.store) words = (32 * VectorWords)'(data) << {address[1:0], 3'd0};
        for (int i = 0; i < VectorWords; i++) begin
          wanted_o[i] <= bytes[4*i+:4] != '0;
          address_o[i] <= address + 4 * i;
          bytes_o[i] <= bytes[4*i+:4];
          data_o[i] <= words[32*i+:32];
        end
      end else begin
        automatic row_t indices = '0;
        automatic word_t at = '0;
        if (op_i.indexed) indices = widen(index_i, position, op_i.index.width, 3'd5, 1'b0);
        if (op_i.store) data = widen(data, position, width, 3'd5, 1'b0);
        address += word_t'(part_q) << (width - 3'd3);
        for (int lane = 0; lane < Lanes; lane++) begin
          at = address + (op_i.indexed ? indices[32*lane+:32] : lane * op_i.stride);
          address_o[lane] <= at;
          bytes_o[lane] <= element_bytes(width) << at[1:0];
          data_o[lane] <= data[32*lane+:32] << {at[1:0], 3'd0};
        end
        wanted_o <= {1'b0, active[Lanes-1:0]};
      end

      beat_o <= '{
        serial: op_i.serial,
        pc: op_i.pc,
        store: op_i.store,
        contiguous: op_i.contiguous,
        last: done_o,
        width: width,
        fields: op_i.fields,
        part: part_q,
        row: row,
        field_pitch: op_i.field_pitch,
        offset: offset_at(width, position)
      };
      rows_o <= op_i.store ? '0 : data_rows;
      part_q <= last_part ? '0 : part_q + 1'b1;
      if (last_part) begin
        position_q <= last_group ? '0 : position_q + (length_t'(1) << op_i.step);
        offset_q <= last_group ? '0 : offset_q + (op_i.stride << op_i.step);
      end
    end
    if (!rst_ni) {position_q, part_q, offset_q} <= '0;
  end
endmodule
