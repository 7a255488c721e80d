// What the parts of the DMA engine pass to each other. A burst moves beats that are aligned on its
// far side: DRAM, or the destination of a copy within the device. The near side has any alignment.
package sluice_dma_pkg;
  import sluice_config_pkg::*;
  import sluice_pkg::*;

  localparam int RingSlots = 8;
  typedef logic [$clog2(RingSlots)-1:0] ring_slot_t;

  typedef struct packed {
    word_t count;
    word_t source_stride;
    word_t destination_stride;
  } dimension_t;

  typedef struct packed {
    tag_t       tag;
    word_t      pc;
    word_t      source;
    word_t      destination;
    word_t      row_bytes;
    dimension_t inner;
    dimension_t outer;
  } descriptor_t;

  typedef struct packed {
    logic  finishes;  // The last of its descriptor.
    tag_t  tag;
    word_t far_address;
  } receipt_t;

  typedef struct packed {
    logic        from_code;
    logic        to_scratchpad;
    logic [12:0] bytes;
    receipt_t    receipt;
    word_t       near_address;
  } burst_t;

  // `near` and `receipt.far` are the addresses of the beat's byte 0, whether it is strobed or not.
  typedef struct packed {
    logic         from_code;
    logic         to_scratchpad;
    logic         last;
    bus_strobes_t strobes;
    receipt_t     receipt;
    word_t        near_address;
  } beat_t;

  function automatic logic [4*SpanWords-1:0] span_bytes(logic [1:0] offset, bus_strobes_t strobes);
    return (4 * SpanWords)'(strobes) << offset;
  endfunction

  function automatic span_t span_of(word_t address, bus_strobes_t strobes);
    logic [4*SpanWords-1:0] bytes = span_bytes(address[1:0], strobes);
    span_t span = '{first: scratchpad_word(address), banks: '0};
    for (int i = 0; i < SpanWords; i++)
      if (bytes[4*i+:4] != '0) span.banks[bank_t'(span.first)+bank_t'(i)] = 1'b1;
    return span;
  endfunction
endpackage
