// Reductions. Each element of a row has an accumulator, which takes a beat in a cycle; folds then
// halve their number. An accumulator that no active element reached is skipped, so no identity
// value is needed. result_o is accumulator 0, a cycle after the last step that changed it.
module sluice_vector_reducer import sluice_pkg::*, sluice_float_pkg::*, sluice_vector_pkg::*; (
  input  logic      clk_i,
  input  logic      valid_i,
  input  execute_t  execute_i,
  input  logic      first_i,
  input  word_t     seed_i,
  input  row_t      row_i,
  input  elements_t active_i,
  input  length_t   fold_i,  // If not zero, accumulator i + fold_i joins accumulator i.
  output word_t     result_o,
  output flags_t    flags_o
);
  row_t sums_q;
  elements_t filled_q;

  function automatic word_t combine(width_t width, word_t a, word_t b);
    logic is_signed = execute_i.integer_control.a_signed;
    logic less = (extend(a, width, is_signed) ^ {is_signed, 31'd0})
               < (extend(b, width, is_signed) ^ {is_signed, 31'd0});
    case (execute_i.integer_control.op)
      IntegerAnd: return a & b;
      IntegerOr:  return a | b;
      IntegerXor: return a ^ b;
      IntegerMin: return less ? a : b;
      IntegerMax: return less ? b : a;
      default:    return a + b;
    endcase
  endfunction

  function automatic float_result_t combine_floats(word_t a, word_t b);
    rounding_t rounding = execute_i.float_control.rounding;
    if (execute_i.float_control.op == FloatAdd)
      return round(add(align(a, One, b), rounding), rounding);
    return min_max(a, b, execute_i.float_control.op == FloatMax);
  endfunction

  always_ff @(posedge clk_i) begin
    flags_o <= '0;
    if (valid_i) begin
      automatic row_t sums = first_i ? row_t'(seed_i) : sums_q;
      automatic elements_t filled = first_i ? elements_t'(1) : filled_q;
      automatic row_t row = fold_i == '0 ? row_i : sums_q >> (word_t'(fold_i) << execute_i.width);
      automatic elements_t active =
          fold_i == '0 ? active_i : (filled_q >> fold_i) & low_elements(int'(fold_i));
      automatic elements_t both = active & filled;
      automatic row_t combined = row;
      automatic row_t changed = spread(active, execute_i.width);
      automatic flags_t flags = '0;
      automatic float_result_t result = '0;
      if (execute_i.is_float) begin
        for (int i = 0; i < Lanes; i++)
          if (both[i]) begin
            result = combine_floats(sums[32*i+:32], row[32*i+:32]);
            combined[32*i+:32] = result.value;
            flags |= result.flags;
          end
      end else if (execute_i.width == 3'd5) begin
        for (int i = 0; i < Lanes; i++)
          if (both[i]) combined[32*i+:32] = combine(3'd5, sums[32*i+:32], row[32*i+:32]);
      end else if (execute_i.width == 3'd4) begin
        for (int i = 0; i < 2 * Lanes; i++)
          if (both[i])
            combined[16*i+:16] = 16'(combine(3'd4, 32'(sums[16*i+:16]), 32'(row[16*i+:16])));
      end else begin
        for (int i = 0; i < RowBytes; i++)
          if (both[i]) combined[8*i+:8] = 8'(combine(3'd3, 32'(sums[8*i+:8]), 32'(row[8*i+:8])));
      end
      sums_q   <= (sums & ~changed) | (combined & changed);
      filled_q <= filled | active;
      flags_o  <= flags;
    end
  end

  assign result_o = sums_q[31:0];

  logic unused_execute;
  assign unused_execute = execute_i != '0;
endmodule
