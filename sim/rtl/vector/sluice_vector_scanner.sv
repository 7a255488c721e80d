// The mask instructions whose result depends on earlier elements. A beat's results are
// combinational; what it counted and found is carried to the next beat.
module sluice_vector_scanner import sluice_config_pkg::*, sluice_pkg::*, sluice_vector_pkg::*; (
  input  logic     clk_i,
  input  logic     valid_i,
  input  scan_op_e op_i,
  input  width_t   width_i,
  input  logic     first_i,
  input  row_t     mask_i,
  input  row_t     active_i,
  output row_t     result_o,
  output word_t    scalar_o
);
  length_t count_q, count;
  logic found_q, found;

  function automatic length_t ones_in(word_t bits);
    bits = (bits & 32'h5555_5555) + ((bits >> 1) & 32'h5555_5555);
    bits = (bits & 32'h3333_3333) + ((bits >> 2) & 32'h3333_3333);
    bits = (bits + (bits >> 4)) & 32'h0f0f_0f0f;
    return length_t'((bits + (bits >> 8) + (bits >> 16) + (bits >> 24)) & 32'h3f);
  endfunction

  always_comb begin
    row_t set, leading, only;
    elements_t counted;
    {set, leading, only} = '0;
    counted = '0;
    result_o = '0;
    scalar_o = '0;
    count = first_i ? '0 : count_q;
    found = !first_i && found_q;
    if (valid_i) begin
      set = mask_i & active_i;
      if (op_i == ScanIota || op_i == ScanIndex) begin
        counted = op_i == ScanIota ? elements_t'(set) : low_elements(DatapathBits >> width_i);
        for (int i = 0; i < RowBytes; i++) begin
          if (width_i == 3'd3) result_o[8*i+:8] = 8'(count);
          else if (width_i == 3'd4 && i < 2 * Lanes) result_o[16*(i%(2*Lanes))+:16] = 16'(count);
          else if (width_i == 3'd5 && i < Lanes) result_o[32*(i%Lanes)+:32] = 32'(count);
          count += length_t'(counted[i]);
        end
      end else begin
        if (!found) begin
          leading = (set - 1'b1) & ~set;
          only = set & ~(set - 1'b1);
        end
        result_o = op_i == ScanBefore ? leading : op_i == ScanOnly ? only : leading | only;
        for (int i = 0; i < Lanes; i++)
          count += ones_in(op_i == ScanCount ? set[32*i+:32] : leading[32*i+:32]);
        found |= set != '0;
        scalar_o = op_i == ScanFirst && !found ? '1 : word_t'(count);
      end
    end
  end

  always_ff @(posedge clk_i) if (valid_i) {count_q, found_q} <= {count, found};
endmodule
