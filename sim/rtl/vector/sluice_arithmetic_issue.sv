// Steps through an arithmetic instruction a beat a cycle. A beat goes when no older instruction
// still has to write a row that it reads, or to touch the row that it writes. Its operands are
// read, permuted and widened in that cycle, and held in this module's registers for the next.
module sluice_arithmetic_issue import sluice_config_pkg::*, sluice_pkg::*, sluice_float_pkg::*,
                                      sluice_vector_pkg::*; (
  input  logic           clk_i,
  input  logic           rst_ni,
  input  logic           valid_i,
  input  arithmetic_op_t op_i,
  output logic           done_o,
  output logic           busy_o,
  // What op_i still uses. Rows that this cycle's beat reads for the last time are already left out.
  output usage_t         usage_o,
  input  usage_t         older_usage_i,    // Of the memory pipe.
  input  row_set_t       float_rows_i,     // On their way through the float stages.
  input  row_set_t       landing_rows_i,   // Written in this cycle.

  output logic [3:0]     operand_valid_o,
  output row_index_t     operand_row_o[4],
  input  row_t           operand_i    [4],
  output logic           gather_valid_o,
  output word_t          gather_word_o[Lanes],
  input  word_t          gather_i     [Lanes],

  output logic           valid_o,
  output execute_t       execute_o,
  output placement_t     placement_o,
  output logic           first_o,
  output logic           long_o,    // The result comes by the float stages.
  output logic           writes_o,
  output logic           to_scalar_o,
  output logic [5:0]     scalar_destination_o,
  output length_t        fold_o,
  output row_t           a_o,
  output row_t           b_o,
  output row_t           c_o,
  output row_t           active_o,
  output elements_t      carry_o,
  output logic           dividing_o
);
  localparam int PortA = 0, PortB = 1, PortC = 2, PortMask = 3;
  // The steps that follow a reduction's beats, and the cycles of each element of an ordered sum.
  localparam int ReductionTail = 12, OrderedCycles = 4;

  length_t position_q, packed_q;
  logic [3:0] tail_q;  // Which step after the beats, from 1.
  logic [2:0] wait_q;
  logic divide_q;
  unit_e unit;
  word_t position, next_position, destination_position, source_bit;
  logic fire, last_beat, last, writes, long_beat;
  row_t indices;

  assign unit = op_i.execute.unit;
  assign position = word_t'(position_q);
  assign next_position = position + (32'd1 << op_i.step);
  assign last_beat = next_position >= word_t'(op_i.vl);
  assign last = unit == UnitReduce ? tail_q == 4'(op_i.ordered ? OrderedCycles - 1 : ReductionTail)
                                   : last_beat;
  assign writes = !op_i.to_scalar && (unit != UnitReduce || last);
  assign long_beat = unit == UnitFloat || op_i.divides;
  assign destination_position = unit == UnitReduce ? '0
                              : unit == UnitCompress ? word_t'(packed_q) : position;

  // The element of `a` that lines up with `at`. A slide up starts below zero.
  function automatic word_t source_of(word_t at);
    return op_i.slide_up ? at - word_t'(op_i.offset) : at + word_t'(op_i.offset);
  endfunction

  always_comb begin
    row_set_t reads, written;
    word_t row, remaining;
    logic straddles, needs_all;
    {reads, written, row, remaining, source_bit, straddles, needs_all} = '0;
    fire = 1'b0;
    usage_o = '0;
    operand_valid_o = '0;
    for (int port = 0; port < 4; port++) operand_row_o[port] = '0;
    if (valid_i) begin
      source_bit = source_of(position) << op_i.a.width;
      row = word_t'(op_i.a.first) + word_t'(signed'(source_bit) >>> RowLog);
      operand_row_o[PortA] = row_index_t'(row);
      operand_row_o[PortB] = row_index_t'(unit == UnitSlide ? row + 1
                                          : row_at(op_i.b.first, op_i.b.width, position));
      operand_row_o[PortC] = row_index_t'(row_at(op_i.c.first, op_i.c.width, position));
      operand_row_o[PortMask] = row_index_t'(position >> RowLog);
      if (tail_q == '0) begin
        reads = rows_from(op_i.a, 0);
        straddles = unit == UnitSlide && source_bit[RowLog-1:0] != '0;
        if (unit != UnitGather)
          reads &= (row_set_t'(1) << row) | (row_set_t'(straddles) << (row + 1));
        reads |= row_of(op_i.b, position) | row_of(op_i.c, position) | row_of(op_i.mask, position);
      end
      usage_o.writes = rows_from(op_i.d, destination_position);
      if (writes) written = row_of(op_i.d, destination_position);

      // A gather's element ports do not see what is landing.
      fire = wait_q == '0
          && (reads & (older_usage_i.writes | float_rows_i
                       | (unit == UnitGather ? landing_rows_i : '0))) == '0
          && (written & (older_usage_i.reads | older_usage_i.writes
                         | (long_beat ? '0 : float_rows_i))) == '0;
      if (fire)
        operand_valid_o = {op_i.mask.stop != '0, op_i.c.stop != '0,
                           op_i.b.stop != '0 || unit == UnitSlide, op_i.a.stop != '0};

      remaining = fire ? next_position : position;
      needs_all = unit == UnitGather || (op_i.slide_up && remaining < word_t'(op_i.offset));
      if (tail_q == '0 && !(fire && last_beat))
        usage_o.reads = rows_from(op_i.a, needs_all ? '0 : source_of(remaining))
                      | rows_from(op_i.b, remaining) | rows_from(op_i.c, remaining)
                      | rows_from(op_i.mask, remaining);
    end
  end

  assign done_o = fire && last;
  assign busy_o = fire || wait_q != '0;
  assign dividing_o = divide_q && wait_q != '0;
  assign gather_valid_o = fire && unit == UnitGather;

  always_comb begin
    indices = '0;
    for (int lane = 0; lane < Lanes; lane++) gather_word_o[lane] = '0;
    if (gather_valid_o) begin
      indices = op_i.b_is_scalar ? {Lanes{op_i.scalar}}
                                 : widen(operand_i[PortB], position, op_i.b.width, 3'd5, 1'b0);
      for (int lane = 0; lane < Lanes; lane++)
        gather_word_o[lane] = word_t'(op_i.a.first) * Lanes
                            + (indices[32*lane+:32] >> (3'd5 - op_i.a.width));
    end
  end

  always_ff @(posedge clk_i) begin
    valid_o <= fire && rst_ni;
    if (wait_q != '0) wait_q <= wait_q - 1'b1;
    if (fire) begin
      automatic width_t width = op_i.execute.width;
      automatic word_t count = last_beat ? word_t'(op_i.vl) - position : 32'd1 << op_i.step;
      automatic row_t mask = '0, active = '0, a = '0, b = '0;
      automatic elements_t carry = '0, inside_bound = '0;
      if (op_i.mask.stop != '0) mask = widen(operand_i[PortMask], position, '0, '0, 1'b0);
      active = op_i.step == 4'(RowLog) ? ~({DatapathBits{1'b1}} << count)
                                       : row_t'(low_elements(int'(count)));
      if (op_i.masked) active &= mask;
      if (op_i.mask_is_operand) carry = elements_t'(mask);
      b = op_i.b_is_scalar ? splat(op_i.scalar, width)
        : widen(operand_i[PortB], position, op_i.b.width, width, op_i.b.is_signed);

      if (unit == UnitSlide) begin
        a = row_t'({operand_i[PortB], operand_i[PortA]} >> {source_bit[RowLog-1:3], 3'd0});
        inside_bound = low_elements(int'(op_i.bound) - int'(position));
        if (!op_i.slide_up) carry = ~inside_bound;
        else if (op_i.slide_inserts) carry = inside_bound;
        else active &= ~row_t'(inside_bound);
      end else if (unit == UnitGather) begin
        for (int lane = 0; lane < Lanes; lane++)
          if (indices[32*lane+:32] < word_t'(op_i.bound))
            a[32*lane+:32] = gather_i[lane] >> 5'(indices[32*lane+:32] << width);
        a = narrow(a, 3'd5, width);
      end else a = widen(operand_i[PortA], position, op_i.a.width, width, op_i.a.is_signed);

      if (unit == UnitCompress) begin
        active[0] &= b[0];
        packed_q <= last ? '0 : packed_q + length_t'(b[0]);
      end
      if (tail_q != '0) active = row_t'(last && op_i.vl != '0);

      a_o <= op_i.swap_ab ? b : op_i.swap_ac ? operand_i[PortC] : a;
      b_o <= op_i.swap_ab ? a : b;
      c_o <= op_i.swap_ac ? a : operand_i[PortC];
      active_o <= active;
      carry_o <= carry;
      execute_o <= op_i.execute;
      first_o <= position == '0 && tail_q == '0;
      long_o <= long_beat;
      writes_o <= writes;
      to_scalar_o <= op_i.to_scalar && last;
      scalar_destination_o <= op_i.scalar_destination;
      fold_o <= tail_q == '0 ? '0 : length_t'((32'd1 << op_i.step) >> tail_q);
      placement_o <= '{
        last: last,
        gives_flags: op_i.execute.gives_flags,
        from_width: width,
        width: op_i.d.width,
        row: row_index_t'(row_at(op_i.d.first, op_i.d.width, destination_position)),
        offset: offset_at(op_i.d.width, destination_position),
        serial: op_i.serial
      };

      position_q <= last_beat ? (last ? '0 : position_q) : length_t'(next_position);
      tail_q <= last || !last_beat ? '0 : tail_q + 1'b1;
      divide_q <= op_i.divides;
      if (op_i.divides) wait_q <= 3'(DivideSteps);
      else if (op_i.ordered && !last_beat) wait_q <= 3'(OrderedCycles - 1);
    end
    if (!rst_ni) {position_q, packed_q, tail_q, wait_q} <= '0;
  end
endmodule
