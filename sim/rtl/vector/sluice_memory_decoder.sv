// Turns a vector load or store into an operation, the rows that it uses and the addresses that it
// may touch. Combinational.
module sluice_memory_decoder import sluice_config_pkg::*, sluice_pkg::*, sluice_core_pkg::*,
                                    sluice_vector_pkg::*; (
  input  logic          valid_i,
  input  instruction_t  instruction_i,
  input  word_t         base_i,
  input  word_t         stride_i,
  input  vector_state_t state_i,
  input  word_t         serial_i,
  input  word_t         pc_i,
  output memory_op_t    op_o,
  output usage_t        usage_o,
  output footprint_t    footprint_o,
  output logic          illegal_o,
  output logic          trims_o,  // A fault-only-first load shortens vl to op_o.vl.
  output length_t       vl_o
);
  localparam logic [4:0] Plain = 5'b00000, Whole = 5'b01000, Mask = 5'b01011, FirstOnly = 5'b10000;
  // The most that a contiguous access covers is eight registers.
  typedef logic [$clog2(RegisterBits):0] reach_t;

  logic [2:0] nf;
  logic [1:0] mode;
  logic wide_elements, unmasked;

  assign {nf, wide_elements, mode, unmasked} = instruction_i.funct7;

  always_comb begin
    group_t data, index;
    memory_op_t op;
    row_set_t data_rows;
    width_t width;
    word_t vl, segment, room, magnitude;
    logic [63:0] low, high;
    int ratio, size, fields;
    logic legal;
    {data, index, width, vl, segment, room, magnitude, low, high, ratio, size, fields, legal} = '0;
    data_rows = '0;
    op = '0;
    usage_o = '0;
    footprint_o = '0;
    illegal_o = 1'b0;
    trims_o = 1'b0;
    if (valid_i) begin
      width = instruction_i.funct3 == '0 ? 3'd3 : instruction_i.funct3 - 3'd1;
      legal = instruction_i.funct3 inside {0, 5, 6} && !wide_elements;
      ratio = int'(signed'(state_i.vtype.lmul)) - int'(state_i.vtype.sew) - 3;
      fields = int'(nf) + 1;
      vl = state_i.vl;
      op.store = instruction_i.opcode == OpStoreFloat;
      op.contiguous = mode == '0;
      op.indexed = mode[0];
      op.masked = !unmasked;
      data = '{used: 1'b1, width: op.indexed ? state_i.vtype.sew + 3'd3 : width,
               number: instruction_i.rd, default: '0};
      index = '{used: op.indexed, width: width, number: instruction_i.rs2, default: '0};

      if (op.contiguous && instruction_i.rs2 == Whole) begin
        legal &= unmasked && nf inside {0, 1, 3, 7} && (!op.store || width == 3'd3);
        ratio = int'(nf[0]) + int'(nf[1]) + int'(nf[2]) - int'(width);
        vl = (fields * RegisterBits) >> width;
        fields = 1;
      end else begin
        legal &= !state_i.vill;
        if (op.contiguous && instruction_i.rs2 == Mask) begin
          legal &= unmasked && nf == '0 && width == 3'd3;
          ratio = -3;
          vl = (vl + 7) >> 3;
        end else if (op.contiguous)
          legal &= instruction_i.rs2 == Plain || (instruction_i.rs2 == FirstOnly && !op.store);
      end

      size = group_size(data, ratio);
      legal &= group_legal(data, ratio) && group_legal(index, ratio) && fields * size <= 8
            && int'(data.number) + fields * size <= 32
            && (op.store || ((unmasked || data.number != '0)
                             && overlap_legal(data, fields, index, ratio, fields != 1)));
      illegal_o = !legal;

      segment = word_t'(fields) << (data.width - 3'd3);
      if (op.contiguous && instruction_i.rs2 == FirstOnly) begin
        room = bytes_to_end(base_i);
        trims_o = legal && room < vl * segment;
        if (trims_o)
          vl = room < segment ? 1 : word_t'(reach_t'(reach_t'(room) / reach_t'(segment)));
      end

      op.serial = serial_i;
      op.pc = pc_i;
      op.base = base_i;
      op.stride = op.contiguous ? segment : stride_i;
      op.vl = length_t'(vl);
      op.fields = 4'(fields);
      op.field_pitch = row_index_t'(size * RegisterRows);
      op.data = operand_of(data, vl);
      op.index = operand_of(index, vl);
      op.mask = operand_of('{used: op.masked, default: '0}, vl);
      for (int field = 0; field < 8; field++)
        if (field < fields) begin
          op.field_rows |= row_of(op.data, 0) << field * op.field_pitch;
          data_rows |= rows_from(op.data, 0) << field * op.field_pitch;
        end
      usage_o.reads = rows_from(op.index, 0) | rows_from(op.mask, 0) | (op.store ? data_rows : '0);
      usage_o.writes = op.store ? '0 : data_rows;

      // Segments that may land on each other are stored one by one, to keep their order.
      magnitude = op.stride[31] ? -op.stride : op.stride;
      op.step = op.contiguous ? 4'(RowLog) - 4'(data.width)
              : op.store && fields != 1 && (op.indexed || magnitude < segment) ? '0
              : 4'($clog2(Lanes));

      // An access that wraps around the address space may touch anything.
      high = op.indexed ? (64'd1 << (1 << width)) - 1 : 64'(magnitude) * 64'(length_t'(vl - 1));
      low = 64'(base_i) - (!op.indexed && op.stride[31] ? high : '0);
      high += low + 64'(segment) - 1;
      footprint_o = '{store: op.store, low: low[31:0], high: high[31:0]};
      if ((low[63:32] | high[63:32]) != '0) {footprint_o.low, footprint_o.high} = {32'd0, ~32'd0};
      if (vl == '0) {footprint_o.low, footprint_o.high} = {~32'd0, 32'd0};
    end
    op_o = op;
    vl_o = op.vl;
  end

  logic unused_bits;
  assign unused_bits = {instruction_i.rs1, state_i.vtype[7:6], state_i.vxrm, state_i.frm} != '0;
endmodule
