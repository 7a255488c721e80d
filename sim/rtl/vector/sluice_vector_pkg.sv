// The vector unit's types. A row is one beat of one number: the unit of reads, writes and
// hazards. A width is the log2 of an element's bits: 0 for a mask, else 3, 4 or 5.
package sluice_vector_pkg;
  import sluice_config_pkg::*;
  import sluice_pkg::*;
  import sluice_float_pkg::*;

  localparam int RowBytes = DatapathBits / 8;
  localparam int RowLog = $clog2(DatapathBits);
  localparam int RegisterRows = RegisterBits / DatapathBits;
  localparam int Rows = 32 * RegisterRows;
  // The fields of a segment lie in eight neighbouring registers at most, so in different banks.
  localparam int RegisterBanks = 8;

  typedef logic [DatapathBits-1:0] row_t;
  typedef logic [RowBytes-1:0] elements_t;  // A bit for each element of a beat.
  typedef logic [$clog2(Rows)-1:0] row_index_t;
  typedef logic [Rows-1:0] row_set_t;
  typedef logic [2:0] width_t;
  typedef logic [$clog2(RegisterBits):0] length_t;
  typedef logic [$clog2(VectorQueueDepth+2)-1:0] queue_count_t;

  typedef struct packed {
    row_set_t reads;
    row_set_t writes;
  } usage_t;

  // The rows [first, stop) of a register group, as far as an instruction touches them.
  typedef struct packed {
    logic                  is_signed;
    width_t                width;
    row_index_t            first;
    logic [$clog2(Rows):0] stop;
  } operand_t;

  // A register operand as encoded. A single one is element 0 of one register.
  typedef struct packed {
    logic       used;
    logic       single;
    logic       is_signed;
    width_t     width;
    logic [4:0] number;
  } group_t;

  typedef struct packed {
    logic       valid;
    row_index_t row;
    row_t       enable;
    row_t       data;
  } row_write_t;

  typedef enum logic [3:0] {
    IntegerSelect,  // The second operand where the mask bit is set, else the first.
    IntegerAdd,
    IntegerCarry,
    IntegerAnd,
    IntegerOr,
    IntegerXor,
    IntegerMin,
    IntegerMax,
    IntegerEqual,
    IntegerLess,
    IntegerShiftLeft,
    IntegerMultiply,
    IntegerMultiplyAdd,
    IntegerDivide,
    IntegerRemainder
  } integer_op_e;

  // How far the exact result moves right.
  typedef enum logic [2:0] {
    ScaleNone,
    ScaleOne,
    ScaleOperand,
    ScaleWidth,
    ScaleFraction
  } scale_e;

  typedef struct packed {
    integer_op_e op;
    scale_e      scale;
    logic        subtract;
    logic        a_signed;
    logic        b_signed;
    logic        invert_b;
    logic        invert;
    logic        round;
    logic        saturate;
    logic        narrow;
    logic [1:0]  vxrm;
  } integer_control_t;

  typedef enum logic [2:0] {
    ScanCount,
    ScanFirst,
    ScanBefore,
    ScanIncluding,
    ScanOnly,
    ScanIota,
    ScanIndex
  } scan_op_e;

  typedef enum logic [2:0] {
    UnitInteger,
    UnitFloat,
    UnitReduce,
    UnitScan,
    UnitSlide,
    UnitGather,
    UnitCompress
  } unit_e;

  typedef struct packed {
    unit_e            unit;
    scan_op_e         scan;
    logic             is_float;      // Of a reduction.
    logic             gives_flags;   // The mask result is a flag of each element.
    width_t           width;         // Of the elements while they are worked on.
    integer_control_t integer_control;
    float_control_t   float_control;
  } execute_t;

  // a is vs2, b is vs1 or the scalar, c is vd as a source and d is vd.
  typedef struct packed {
    word_t         serial;  // Its place in program order.
    word_t         scalar;
    operand_t      a;
    operand_t      b;
    operand_t      c;
    operand_t      d;
    operand_t      mask;
    length_t       vl;
    length_t       bound;  // Where a slide stops filling or starts; VLMAX of a gather.
    length_t       offset;
    logic [3:0]    step;   // The log2 of the elements in a beat.
    logic          masked;
    logic          mask_is_operand;
    logic          b_is_scalar;
    logic          swap_ab;
    logic          swap_ac;
    logic          slide_up;
    logic          slide_inserts;
    logic          ordered;
    logic          divides;
    logic          to_scalar;
    logic [5:0]    scalar_destination;
    execute_t      execute;
  } arithmetic_op_t;

  // Where a beat's result goes.
  typedef struct packed {
    logic              last;
    logic              gives_flags;
    width_t            from_width;
    width_t            width;
    row_index_t        row;
    logic [RowLog-1:0] offset;
    word_t             serial;
  } placement_t;

  typedef struct packed {
    word_t      serial;
    word_t      pc;
    word_t      base;
    word_t      stride;
    row_set_t   field_rows;  // The first row of each field.
    operand_t   data;        // The first field.
    operand_t   index;
    operand_t   mask;
    length_t    vl;
    row_index_t field_pitch;
    logic [3:0] fields;
    logic [3:0] step;
    logic       store;
    logic       contiguous;
    logic       indexed;
    logic       masked;
  } memory_op_t;

  // The bytes [low, high] that a queued access may touch.
  typedef struct packed {
    logic  store;
    word_t low;
    word_t high;
  } footprint_t;

  function automatic row_set_t rows_between(word_t first, word_t stop);
    return ({Rows{1'b1}} << first) & ~({Rows{1'b1}} << stop);
  endfunction

  // The row that holds element `position`, and the element's first bit in it.
  function automatic word_t row_at(row_index_t first, width_t width, word_t position);
    return word_t'(first) + ((position << width) >> RowLog);
  endfunction

  function automatic logic [RowLog-1:0] offset_at(width_t width, word_t position);
    return RowLog'(position << width);
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic row_set_t rows_from(operand_t operand, word_t position);
    return rows_between(row_at(operand.first, operand.width, position), word_t'(operand.stop));
  endfunction

  // Empty past the operand's end.
  function automatic row_set_t row_of(operand_t operand, word_t position);
    word_t row = row_at(operand.first, operand.width, position);
    return row < word_t'(operand.stop) ? row_set_t'(1) << row : '0;
  endfunction

  // The log2 of the registers in a group, negative for a part of one.
  function automatic int group_log(group_t group, int ratio);
    return group.single || group.width == '0 ? 0 : int'(group.width) + ratio;
  endfunction
  // verilator lint_on UNUSEDSIGNAL

  // `ratio` is log2(LMUL / SEW) in all of these.
  function automatic int group_size(group_t group, int ratio);
    return group_log(group, ratio) > 0 ? 1 << group_log(group, ratio) : 1;
  endfunction

  function automatic logic group_legal(group_t group, int ratio);
    return !group.used || (group.width inside {0, 3, 4, 5} && group_log(group, ratio) <= 3
                           && (int'(group.number) & (group_size(group, ratio) - 1)) == 0);
  endfunction

  // Groups of different widths may share only the wider one's low end, when narrowing, or its high
  // end, when widening.
  function automatic logic overlap_legal(group_t destination, int fields, group_t source, int ratio,
                                         logic distinct);
    int destination_end = int'(destination.number) + fields * group_size(destination, ratio);
    int source_end = int'(source.number) + group_size(source, ratio);
    if (!destination.used || !source.used || destination.single
        || destination_end <= int'(source.number) || source_end <= int'(destination.number))
      return 1'b1;
    if (distinct) return 1'b0;
    if (destination.width < source.width) return destination.number == source.number;
    return destination.width == source.width
        || (group_log(source, ratio) >= 0 && source_end == destination_end);
  endfunction

  function automatic operand_t operand_of(group_t group, word_t elements);
    operand_t operand = '{is_signed: group.is_signed, width: group.width, default: '0};
    word_t bits = group.single ? word_t'(elements != '0) : elements << group.width;
    word_t rows = (bits + DatapathBits - 1) >> RowLog;
    if (group.used) begin
      operand.first = row_index_t'(int'(group.number) * RegisterRows);
      operand.stop  = $bits(operand.stop)'(word_t'(operand.first) + rows);
    end
    return operand;
  endfunction

  function automatic elements_t low_elements(int count);
    return count <= 0 ? '0 : count >= RowBytes ? '1 : ~({RowBytes{1'b1}} << count);
  endfunction

  // Moves the element at `position` to the bottom and extends each element to width `to`.
  function automatic row_t widen(row_t row, word_t position, width_t from, width_t to,
                                 logic is_signed);
    row_t wide;
    if (offset_at(from, position) != '0) row >>= offset_at(from, position);
    if (from == '0 || from >= to) return row;
    if (to == 3'd4)
      for (int i = 0; i < 2 * Lanes; i++)
        wide[16*i+:16] = {{8{is_signed & row[8*i+7]}}, row[8*i+:8]};
    else
      for (int i = 0; i < Lanes; i++)
        wide[32*i+:32] =
            extend(from == 3'd3 ? 32'(row[8*i+:8]) : 32'(row[16*i+:16]), from, is_signed);
    return wide;
  endfunction

  // Truncates each element to width `to` and packs them at the bottom.
  function automatic row_t narrow(row_t row, width_t from, width_t to);
    row_t packed_row = '0;
    if (to == '0 || to >= from) return row;
    if (from == 3'd4) for (int i = 0; i < 2 * Lanes; i++) packed_row[8*i+:8] = row[16*i+:8];
    else if (to == 3'd4) for (int i = 0; i < Lanes; i++) packed_row[16*i+:16] = row[32*i+:16];
    else for (int i = 0; i < Lanes; i++) packed_row[8*i+:8] = row[32*i+:8];
    return packed_row;
  endfunction

  function automatic row_t splat(word_t value, width_t width);
    return {Lanes{width == 3'd3 ? {4{value[7:0]}} : width == 3'd4 ? {2{value[15:0]}} : value}};
  endfunction

  // Each element's flag, repeated for each of its bits.
  function automatic row_t spread(elements_t flags, width_t width);
    row_t bits;
    if (width == 3'd5) for (int i = 0; i < Lanes; i++) bits[32*i+:32] = {32{flags[i]}};
    else if (width == 3'd4)
      for (int i = 0; i < Lanes; i++) bits[32*i+:32] = {{16{flags[2*i+1]}}, {16{flags[2*i]}}};
    else for (int i = 0; i < Lanes; i++) bits[32*i+:32] = merge_bytes('0, '1, flags[4*i+:4]);
    return bits;
  endfunction

  function automatic int register_bank(row_index_t row);
    return int'(row) / RegisterRows % RegisterBanks;
  endfunction
endpackage
