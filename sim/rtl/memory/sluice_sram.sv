// A single-ported memory of 32-bit words. Read data comes a cycle after the request.
module sluice_sram import sluice_pkg::*; #(
  parameter int Words = 1024
) (
  input  logic                     clk_i,
  input  logic                     enable_i,
  input  logic [3:0]               write_bytes_i,
  input  logic [$clog2(Words)-1:0] address_i,
  input  word_t                    data_i,
  output word_t                    data_o
);
  word_t words_q[Words];

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      if (write_bytes_i == '0) data_o <= words_q[address_i];
      else words_q[address_i] <= merge_bytes(words_q[address_i], data_i, write_bytes_i);
    end
  end
endmodule
