// The arithmetic pipe's units. A beat that arrives in cycle t is written at the end of t, or at the
// end of t + 2 if it is a long one: a float operation or a division. A division waits in the middle
// stage for as long as dividing_i was high.
module sluice_arithmetic_execute import sluice_pkg::*, sluice_float_pkg::*, sluice_vector_pkg::*; (
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          valid_i,
  input  execute_t      execute_i,
  input  placement_t    placement_i,
  input  logic          first_i,
  input  logic          long_i,
  input  logic          writes_i,
  input  logic          to_scalar_i,
  input  logic [5:0]    scalar_destination_i,
  input  length_t       fold_i,
  input  row_t          a_i,
  input  row_t          b_i,
  input  row_t          c_i,
  input  row_t          active_i,
  input  elements_t     carry_i,
  input  logic          dividing_i,

  output row_write_t    integer_write_o,
  output row_write_t    float_write_o,
  output scalar_write_t scalar_write_o,
  output flags_t        flags_o,
  output logic          saturated_o,
  output row_set_t      integer_rows_o,
  output row_set_t      float_rows_o,
  output logic          idle_o,
  // For each of the two write ports: whose beat this is, and whether it is that instruction's last.
  output word_t         serial_o[2],
  output logic [1:0]    finish_o
);
  logic is_short, is_integer, is_scan, is_reduce, is_float, held_q;
  logic middle_valid_q, final_valid_q, middle_float_q, final_float_q, leaves_middle;
  placement_t middle_q, final_q;
  elements_t middle_active_q, final_active_q, integer_flags, float_flags;
  row_t integer_result, quotient, quotient_q, scan_result, short_result, long_result;
  word_t scan_scalar, reduced;
  flags_t reduce_flags;
  float_result_t lane_results[Lanes];

  assign is_short = valid_i && !long_i;
  assign is_scan = valid_i && execute_i.unit == UnitScan;
  assign is_reduce = valid_i && execute_i.unit == UnitReduce;
  assign is_float = valid_i && execute_i.unit == UnitFloat;
  assign is_integer = valid_i && !is_scan && !is_reduce && !is_float;
  assign leaves_middle = middle_valid_q && !held_q;

  sluice_vector_integer u_integer (
    .clk_i,
    .valid_i(is_integer), .control_i(execute_i.integer_control), .width_i(execute_i.width),
    .a_i, .b_i, .c_i, .carry_i, .result_o(integer_result), .flags_o(integer_flags),
    .quotient_valid_i(leaves_middle && !middle_float_q), .quotient_width_i(middle_q.from_width),
    .quotient_o(quotient)
  );

  sluice_vector_scanner u_scanner (
    .clk_i,
    .valid_i(is_scan), .op_i(execute_i.scan), .width_i(execute_i.width), .first_i,
    .mask_i(a_i), .active_i, .result_o(scan_result), .scalar_o(scan_scalar)
  );

  sluice_vector_reducer u_reducer (
    .clk_i,
    .valid_i(is_reduce && !writes_i), .execute_i, .first_i, .seed_i(b_i[31:0]), .row_i(a_i),
    .active_i(elements_t'(active_i)), .fold_i, .result_o(reduced), .flags_o(reduce_flags)
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    sluice_fpu u_fpu (
      .clk_i, .rst_ni,
      .valid_i(is_float && active_i[lane]), .control_i(execute_i.float_control),
      .a_i(a_i[32*lane+:32]), .b_i(b_i[32*lane+:32]), .c_i(c_i[32*lane+:32]),
      .result_o(lane_results[lane])
    );
  end

  assign short_result = is_scan ? scan_result : is_reduce ? row_t'(reduced) : integer_result;

  sluice_vector_placer u_short_placer (
    .valid_i(is_short && writes_i), .placement_i, .active_i,
    .result_i(short_result), .flags_i(integer_flags), .write_o(integer_write_o)
  );

  always_comb begin
    long_result = quotient_q;
    float_flags = '0;
    flags_o = reduce_flags;
    if (final_valid_q && final_float_q)
      for (int lane = 0; lane < Lanes; lane++) begin
        long_result[32*lane+:32] = lane_results[lane].value;
        float_flags[lane] = lane_results[lane].value[0];
        flags_o |= lane_results[lane].flags;
      end
  end

  sluice_vector_placer u_long_placer (
    .valid_i(final_valid_q), .placement_i(final_q), .active_i(row_t'(final_active_q)),
    .result_i(long_result), .flags_i(float_flags), .write_o(float_write_o)
  );

  always_ff @(posedge clk_i) begin
    if (leaves_middle) begin
      final_q <= middle_q;
      final_active_q <= middle_active_q;
      final_float_q <= middle_float_q;
      if (!middle_float_q) quotient_q <= quotient;
    end
    if (valid_i && long_i) begin
      middle_q <= placement_i;
      middle_active_q <= elements_t'(active_i);
      middle_float_q <= is_float;
    end
    held_q <= rst_ni && dividing_i;
    middle_valid_q <= rst_ni && ((valid_i && long_i) || held_q);
    final_valid_q <= rst_ni && leaves_middle;
  end

  assign scalar_write_o = '{
    valid: valid_i && to_scalar_i,
    number: scalar_destination_i,
    value: is_scan ? scan_scalar : extend(a_i[31:0], execute_i.width, 1'b1)
  };
  assign saturated_o = is_integer && execute_i.integer_control.saturate
                    && (integer_flags & elements_t'(active_i)) != '0;
  assign integer_rows_o = row_set_t'(is_short && writes_i) << placement_i.row;
  assign float_rows_o = (row_set_t'(valid_i && long_i) << placement_i.row)
                      | (row_set_t'(middle_valid_q) << middle_q.row)
                      | (row_set_t'(final_valid_q) << final_q.row);
  assign idle_o = !valid_i && !middle_valid_q && !final_valid_q;
  assign serial_o = '{placement_i.serial, final_q.serial};
  assign finish_o = {final_valid_q && final_q.last, is_short && placement_i.last};
endmodule
