// Packs a beat's results to the destination's width and moves them to their place in its row.
// Combinational.
module sluice_vector_placer import sluice_vector_pkg::*; (
  input  logic       valid_i,
  input  placement_t placement_i,
  input  row_t       active_i,
  input  row_t       result_i,
  input  elements_t  flags_i,
  output row_write_t write_o
);
  always_comb begin
    row_t data, enable;
    data = '0;
    enable = '0;
    write_o.valid = 1'b0;
    if (valid_i) begin
      data = placement_i.gives_flags ? row_t'(flags_i)
                                     : narrow(result_i, placement_i.from_width, placement_i.width);
      enable = placement_i.width == '0 ? active_i
                                       : spread(elements_t'(active_i), placement_i.width);
      if (placement_i.offset != '0) begin
        data <<= placement_i.offset;
        enable <<= placement_i.offset;
      end
      write_o.valid = active_i != '0;
    end
    write_o.row = placement_i.row;
    write_o.data = data;
    write_o.enable = enable;
  end

  logic unused_placement;
  assign unused_placement = {placement_i.last, placement_i.serial} != '0;
endmodule
