// A memory of 32-bit words with a read port for fetches and a read-write port for data.
// Read data comes a cycle after the request and holds until that port's next read.
module sluice_code_sram import sluice_config_pkg::*, sluice_pkg::*; (
  input  logic       clk_i,
  input  logic       fetch_i,
  input  code_word_t fetch_address_i,
  output word_t      fetch_data_o,
  input  logic       enable_i,
  input  logic [3:0] write_bytes_i,
  input  code_word_t address_i,
  input  word_t      data_i,
  output word_t      data_o
);
  word_t words_q[CodeBytes/4];

  always_ff @(posedge clk_i) begin
    if (fetch_i) fetch_data_o <= words_q[fetch_address_i];
    if (enable_i) begin
      if (write_bytes_i == '0) data_o <= words_q[address_i];
      else words_q[address_i] <= merge_bytes(words_q[address_i], data_i, write_bytes_i);
    end
  end
endmodule
