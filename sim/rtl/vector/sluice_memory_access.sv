// Presents a beat's words to the memories until all are served. In a cycle that is every scratchpad
// word but those whose bank an earlier lane needs for another word. Words in code memory or DRAM go
// one at a time.
module sluice_memory_access import sluice_config_pkg::*, sluice_pkg::*, sluice_vector_pkg::*,
                                   sluice_vector_access_pkg::*; (
  input  logic          clk_i,
  input  logic          rst_ni,
  input  logic          start_i,  // A new beat is on the other inputs from the next cycle.
  input  access_beat_t  beat_i,
  input  vector_words_t wanted_i,
  input  word_t         address_i[VectorWords],
  input  logic [3:0]    bytes_i  [VectorWords],
  input  word_t         data_i   [VectorWords],
  output logic          valid_o,
  output logic          done_o,
  output vector_words_t served_o,
  output logic          conflict_o,
  output fault_t        fault_o,

  input  logic          hold_i,
  output vector_words_t banked_o,
  output access_t       far_o,
  input  logic          far_grant_i
);
  vector_words_t served_q, pending, far_word;

  assign pending = valid_o ? wanted_i & ~served_q : '0;

  always_comb begin
    vector_words_t far;
    bank_mask_t claimed;
    word_t address;
    int first;
    {far, claimed, address, first} = '0;
    banked_o = '0;
    far_word = '0;
    far_o = '0;
    fault_o = '0;
    conflict_o = 1'b0;
    if (pending != '0) begin
      for (int i = VectorWords - 1; i >= 0; i--)
        if (pending[i] && (address_i[i] - ScratchpadBase >= ScratchpadBytes
                           || misaligned(address_i[i][1:0], beat_i.width))) begin
          far[i] = 1'b1;
          first  = i;
        end
      if (far != '0) begin
        address = address_i[first];
        far_word = vector_words_t'(1) << first;
        if (region_of(address) inside {InCode, InDram} && !misaligned(address[1:0], beat_i.width))
          far_o = '{valid: rst_ni, write: beat_i.store, bytes: bytes_i[first], address: address,
                    data: data_i[first]};
        else
          fault_o = '{valid: 1'b1, cause: 5'(CauseVectorAddress), tag: '0, pc: beat_i.pc,
                      value: address};
      end else if (!hold_i && rst_ni) begin
        banked_o = pending;
        if (!beat_i.contiguous)
          for (int i = 0; i < Lanes; i++)
            if (pending[i]) begin
              // The first lane in a bank names its word.
              if (claimed[bank_of(address_i[i])])
                for (int j = i - 1; j >= 0; j--)
                  if (pending[j] && bank_of(address_i[j]) == bank_of(address_i[i]))
                    banked_o[i] = scratchpad_word(address_i[j]) == scratchpad_word(address_i[i]);
              claimed[bank_of(address_i[i])] = 1'b1;
            end
        conflict_o = banked_o != pending;
      end
    end
  end

  assign served_o = banked_o | (far_grant_i ? far_word : '0);
  assign done_o = valid_o && served_o == pending;

  always_ff @(posedge clk_i) begin
    valid_o  <= rst_ni && (start_i || (valid_o && !done_o));
    served_q <= start_i ? '0 : served_q | served_o;
  end

  logic unused_beat;
  assign unused_beat = beat_i != '0;
endmodule
