// The vector unit: an arithmetic pipe and a memory pipe, each in order, which pass each other
// wherever their rows allow. An instruction offered in cycle t can start in t + 1. ready_o depends
// on no input; illegal_o depends combinationally on the offer.
module sluice_vector import sluice_config_pkg::*, sluice_pkg::*, sluice_float_pkg::*,
                            sluice_core_pkg::*, sluice_vector_pkg::*, sluice_vector_access_pkg::*; (
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          offer_arithmetic_i,
  input  logic          offer_memory_i,
  input  instruction_t  instruction_i,
  input  word_t         pc_i,
  input  word_t         serial_i,
  input  word_t         rs1_i,
  input  word_t         rs2_i,
  input  vector_state_t state_i,
  output logic          ready_o,
  output logic          illegal_o,
  output logic          trims_o,
  output word_t         trimmed_vl_o,
  output logic          idle_o,
  output logic          memory_idle_o,
  input  access_t       intent_i,
  output logic          overlaps_o,
  output scalar_write_t scalar_write_o,
  output flags_t        flags_o,
  output logic          saturated_o,
  output fault_t        fault_o,
  output word_t         access_pc_o,
  output logic          arithmetic_busy_o,
  output logic          memory_busy_o,
  output logic          conflict_o,

  output vector_words_t banked_o,
  output logic          store_o,
  output word_t         address_o  [VectorWords],
  output logic [3:0]    bytes_o    [VectorWords],
  output word_t         data_o     [VectorWords],
  input  logic          hold_i,
  input  word_t         bank_data_i[Banks],
  output access_t       far_o,
  input  logic          far_grant_i,
  input  word_t         far_data_i,

  // Rows written by the integer unit, the float unit and each bank's load port; whose results the
  // integer unit, the float unit and the loads hold, and whether they are that instruction's last.
  output logic [RegisterBanks+1:0] written_valid_o,
  output row_index_t               written_row_o[RegisterBanks+2],
  output row_t                     written_o    [RegisterBanks+2],
  output word_t                    serial_o     [3],
  output logic [2:0]               finish_o,
  output vector_words_t            stored_o,
  output word_t                    store_serial_o,
  // Whether an instruction has beats left to begin; the one at the head of the arithmetic pipe,
  // and in its last cycle there, the bits of its elements.
  output logic                     queued_o,
  output word_t                    head_serial_o,
  output word_t                    head_bits_o
);
  // Decode and queue

  arithmetic_op_t new_arithmetic, arithmetic;
  memory_op_t new_memory, memory;
  usage_t new_arithmetic_usage, new_memory_usage, arithmetic_waiting, memory_waiting;
  footprint_t footprint;
  length_t trimmed_vl;
  queue_count_t arithmetic_count, memory_count, before_arithmetic, before_memory;
  logic arithmetic_illegal, memory_illegal, arithmetic_done, memory_done, push_memory;

  sluice_arithmetic_decoder u_arithmetic_decoder (
    .valid_i(offer_arithmetic_i), .instruction_i, .scalar_i(rs1_i), .state_i, .serial_i,
    .op_o(new_arithmetic), .usage_o(new_arithmetic_usage), .illegal_o(arithmetic_illegal)
  );

  sluice_memory_decoder u_memory_decoder (
    .valid_i(offer_memory_i), .instruction_i, .base_i(rs1_i), .stride_i(rs2_i), .state_i, .serial_i,
    .pc_i, .op_o(new_memory), .usage_o(new_memory_usage), .footprint_o(footprint),
    .illegal_o(memory_illegal), .trims_o, .vl_o(trimmed_vl)
  );

  assign illegal_o = arithmetic_illegal || memory_illegal;
  assign trimmed_vl_o = word_t'(trimmed_vl);
  assign push_memory = offer_memory_i && !memory_illegal;
  // The first of each pipe has left the queue.
  assign ready_o = int'(arithmetic_count) + int'(memory_count)
                 < VectorQueueDepth + int'(arithmetic_count != '0) + int'(memory_count != '0);

  sluice_vector_queue #(.op_t(arithmetic_op_t)) u_arithmetic_queue (
    .clk_i, .rst_ni,
    .push_i(offer_arithmetic_i && !arithmetic_illegal), .op_i(new_arithmetic),
    .usage_i(new_arithmetic_usage), .pop_i(arithmetic_done),
    .op_o(arithmetic), .count_o(arithmetic_count), .older_o(before_arithmetic),
    .other_count_i(memory_count), .other_pop_i(memory_done), .other_older_i(before_memory),
    .waiting_usage_o(arithmetic_waiting)
  );

  sluice_vector_queue #(.op_t(memory_op_t)) u_memory_queue (
    .clk_i, .rst_ni,
    .push_i(push_memory), .op_i(new_memory), .usage_i(new_memory_usage), .pop_i(memory_done),
    .op_o(memory), .count_o(memory_count), .older_o(before_memory),
    .other_count_i(arithmetic_count), .other_pop_i(arithmetic_done),
    .other_older_i(before_arithmetic), .waiting_usage_o(memory_waiting)
  );

  // Hazards. A beat on its way blocks everyone: no older instruction can still want its row.

  usage_t arithmetic_usage, memory_usage, older_than_arithmetic, older_than_memory;
  row_set_t integer_rows, float_rows, beat_rows, access_rows, return_rows;
  logic access_valid, access_done;

  assign access_rows = access_valid ? beat_rows : '0;
  assign older_than_arithmetic = memory_waiting | (before_arithmetic != '0 ? memory_usage : '0)
                               | {row_set_t'(0), access_rows};
  assign older_than_memory = arithmetic_waiting | (before_memory != '0 ? arithmetic_usage : '0)
                           | {row_set_t'(0), integer_rows | float_rows};

  // Registers

  row_write_t integer_write, float_write;
  logic [RegisterBanks-1:0] load_valid, store_valid;
  row_index_t load_row[RegisterBanks], store_row[RegisterBanks], operand_row[4];
  row_index_t index_row, mask_row;
  elements_t load_bytes[RegisterBanks];
  row_t load_data[RegisterBanks], store_data[RegisterBanks], operand[4], index, mask;
  logic [3:0] operand_valid;
  logic gather_valid;
  word_t gather_word[Lanes], gathered[Lanes];

  sluice_vector_registers u_registers (
    .clk_i,
    .integer_write_i(integer_write), .float_write_i(float_write), .load_valid_i(load_valid),
    .load_row_i(load_row), .load_bytes_i(load_bytes), .load_data_i(load_data), .written_o,
    .operand_valid_i(operand_valid), .operand_row_i(operand_row), .operand_o(operand),
    .gather_valid_i(gather_valid), .gather_word_i(gather_word), .gather_o(gathered),
    .index_row_i(index_row), .index_o(index), .mask_row_i(mask_row), .mask_o(mask),
    .store_valid_i(store_valid), .store_row_i(store_row), .store_data_o(store_data)
  );

  assign written_valid_o = {load_valid, float_write.valid, integer_write.valid};
  always_comb begin
    written_row_o[0] = integer_write.row;
    written_row_o[1] = float_write.row;
    for (int bank = 0; bank < RegisterBanks; bank++) written_row_o[2+bank] = load_row[bank];
  end

  // The arithmetic pipe

  logic beat_valid, first, long_beat, writes, to_scalar, dividing, execute_idle;
  execute_t execute;
  placement_t placement;
  scalar_register_t scalar_destination;
  length_t fold;
  row_t a, b, c, active;
  elements_t carry;
  word_t arithmetic_serial[2], load_serial;

  sluice_arithmetic_issue u_arithmetic_issue (
    .clk_i, .rst_ni,
    .valid_i(arithmetic_count != '0), .op_i(arithmetic), .done_o(arithmetic_done),
    .busy_o(arithmetic_busy_o), .usage_o(arithmetic_usage), .older_usage_i(older_than_arithmetic),
    .float_rows_i(float_rows), .landing_rows_i(integer_rows | return_rows),
    .operand_valid_o(operand_valid), .operand_row_o(operand_row), .operand_i(operand),
    .gather_valid_o(gather_valid), .gather_word_o(gather_word), .gather_i(gathered),
    .valid_o(beat_valid), .execute_o(execute), .placement_o(placement), .first_o(first),
    .long_o(long_beat), .writes_o(writes), .to_scalar_o(to_scalar),
    .scalar_destination_o(scalar_destination), .fold_o(fold), .a_o(a), .b_o(b), .c_o(c),
    .active_o(active), .carry_o(carry), .dividing_o(dividing)
  );

  sluice_arithmetic_execute u_arithmetic_execute (
    .clk_i, .rst_ni,
    .valid_i(beat_valid), .execute_i(execute), .placement_i(placement), .first_i(first),
    .long_i(long_beat), .writes_i(writes), .to_scalar_i(to_scalar),
    .scalar_destination_i(scalar_destination), .fold_i(fold), .a_i(a), .b_i(b), .c_i(c),
    .active_i(active), .carry_i(carry), .dividing_i(dividing),
    .integer_write_o(integer_write), .float_write_o(float_write), .scalar_write_o, .flags_o,
    .saturated_o, .integer_rows_o(integer_rows), .float_rows_o(float_rows), .idle_o(execute_idle),
    .serial_o(arithmetic_serial), .finish_o(finish_o[1:0])
  );

  // The memory pipe

  access_beat_t beat;
  vector_words_t wanted, served;
  logic start;

  sluice_memory_issue u_memory_issue (
    .clk_i, .rst_ni,
    .valid_i(memory_count != '0), .op_i(memory), .done_o(memory_done), .usage_o(memory_usage),
    .older_usage_i(older_than_memory), .load_rows_i(access_rows | return_rows),
    .index_row_o(index_row), .index_i(index), .mask_row_o(mask_row), .mask_i(mask),
    .store_valid_o(store_valid), .store_row_o(store_row), .store_data_i(store_data),
    .ready_i(!access_valid || access_done), .fire_o(start), .beat_o(beat), .rows_o(beat_rows),
    .wanted_o(wanted), .address_o, .bytes_o, .data_o
  );

  sluice_memory_access u_memory_access (
    .clk_i, .rst_ni,
    .start_i(start), .beat_i(beat), .wanted_i(wanted),
    .address_i(address_o), .bytes_i(bytes_o), .data_i(data_o),
    .valid_o(access_valid), .done_o(access_done), .served_o(served), .conflict_o, .fault_o,
    .hold_i, .banked_o, .far_o, .far_grant_i
  );

  sluice_memory_return u_memory_return (
    .clk_i, .rst_ni,
    .beat_i(beat), .rows_i(beat_rows), .served_i(served), .far_i(far_o.valid), .done_i(access_done),
    .address_i(address_o), .bytes_i(bytes_o), .bank_data_i, .far_data_i,
    .valid_o(load_valid), .row_o(load_row), .bytes_o(load_bytes), .data_o(load_data),
    .rows_o(return_rows), .serial_o(load_serial), .finish_o(finish_o[2])
  );

  sluice_vector_footprints u_footprints (
    .clk_i, .rst_ni,
    .push_i(push_memory), .footprint_i(footprint), .pop_i(access_done && beat.last),
    .empty_o(memory_idle_o), .access_i(intent_i), .overlaps_o
  );

  assign store_o = beat.store;
  assign stored_o = beat.store ? served : '0;
  assign store_serial_o = beat.serial;
  assign access_pc_o = beat.pc;
  assign serial_o = '{arithmetic_serial[0], arithmetic_serial[1], load_serial};
  assign queued_o = arithmetic_count != '0 || memory_count != '0;
  assign head_serial_o = arithmetic.serial;
  always_comb begin
    logic [3:0] width;
    // The elements of an operation on masks are narrower than its lanes.
    width = 4'(RowLog) - arithmetic.step;
    if (width > 4'(arithmetic.execute.width)) width = 4'(arithmetic.execute.width);
    head_bits_o = arithmetic_done ? word_t'(arithmetic.vl) << width : '0;
  end
  assign memory_busy_o = access_valid;
  assign idle_o = arithmetic_count == '0 && execute_idle && memory_idle_o;
endmodule
