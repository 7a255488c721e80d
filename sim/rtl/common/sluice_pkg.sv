// Types and sizes that all blocks share. Every reset in the design is synchronous.
package sluice_pkg;
  import sluice_config_pkg::*;

  typedef logic [31:0] word_t;

  localparam int Lanes = DatapathBits / 32;
  // A beat at any byte alignment touches one word more than it holds.
  localparam int VectorWords = Lanes + 1;
  localparam int SpanWords = BusBytes / 4 + 1;
  localparam int BusBits = 8 * BusBytes;

  typedef logic [Banks-1:0] bank_mask_t;
  typedef logic [$clog2(Banks)-1:0] bank_t;
  typedef logic [$clog2(ScratchpadBytes/4)-1:0] scratchpad_word_t;
  typedef logic [$clog2(CodeBytes/4)-1:0] code_word_t;
  typedef logic [VectorWords-1:0] vector_words_t;
  typedef logic [BusBits-1:0] bus_data_t;
  typedef logic [BusBytes-1:0] bus_strobes_t;
  typedef logic [5:0] tag_t;

  // x0 to x31, then f0 to f31.
  typedef logic [5:0] scalar_register_t;

  typedef struct packed {
    logic             valid;
    scalar_register_t number;
    word_t            value;
  } scalar_write_t;

  // An access within one word. It is held until its grant; read data follows a cycle after that.
  typedef struct packed {
    logic       valid;
    logic       write;
    logic [3:0] bytes;
    word_t      address;
    word_t      data;
  } access_t;

  // Up to SpanWords consecutive scratchpad words, of which those in `banks` are wanted.
  typedef struct packed {
    scratchpad_word_t first;
    bank_mask_t       banks;
  } span_t;

  typedef struct packed {
    logic [4*SpanWords-1:0]  bytes;
    logic [32*SpanWords-1:0] data;
  } span_data_t;

  typedef struct packed {
    logic [7:0] length;  // Beats less one.
    word_t      address;
  } bus_request_t;

  typedef struct packed {
    logic         last;
    bus_strobes_t strobes;
    bus_data_t    data;
  } bus_write_t;

  // Why the device must stop.
  typedef struct packed {
    logic       valid;
    logic [4:0] cause;
    tag_t       tag;
    word_t      pc;
    word_t      value;
  } fault_t;

  // What the counters count in this cycle.
  typedef struct packed {
    logic       instruction;
    logic       vector_arithmetic;
    logic       vector_memory;
    logic       tag_stall;
    logic       bank_conflict;
    logic       direct_access;
    logic [1:0] bus_beats;
    logic [8:0] dma_bytes;
  } events_t;

  typedef enum logic [2:0] {
    Unmapped,
    InCode,
    InScratchpad,
    InDma,
    InDram
  } region_e;

  function automatic region_e region_of(word_t address);
    if (address - ScratchpadBase < ScratchpadBytes) return InScratchpad;
    if (address - CodeBase < CodeBytes) return InCode;
    if (address - DmaBase < DmaWindowBytes) return InDma;
    if (address - DramBase < DramBytes) return InDram;
    return Unmapped;
  endfunction

  // The bytes from `address` to the end of its memory; 0 outside the memories.
  function automatic word_t bytes_to_end(word_t address);
    case (region_of(address))
      InScratchpad: return ScratchpadBase + ScratchpadBytes - address;
      InCode:       return CodeBase + CodeBytes - address;
      InDram:       return DramBase + DramBytes - address;
      default:      return '0;
    endcase
  endfunction

  function automatic scratchpad_word_t scratchpad_word(word_t address);
    return scratchpad_word_t'((address - ScratchpadBase) >> 2);
  endfunction

  function automatic bank_t bank_of(word_t address);
    return bank_t'(scratchpad_word(address));
  endfunction

  function automatic word_t merge_bytes(word_t old, word_t data, logic [3:0] bytes);
    word_t bits = {{8{bytes[3]}}, {8{bytes[2]}}, {8{bytes[1]}}, {8{bytes[0]}}};
    return (old & ~bits) | (data & bits);
  endfunction

  // The low `1 << width` bits of `value`, extended; `width` is 3, 4 or 5.
  function automatic word_t extend(word_t value, logic [2:0] width, logic is_signed);
    case (width)
      3'd3:    return {{24{is_signed & value[7]}}, value[7:0]};
      3'd4:    return {{16{is_signed & value[15]}}, value[15:0]};
      default: return value;
    endcase
  endfunction

  // The byte enables of an element of `1 << width` bits at the start of a word.
  function automatic logic [3:0] element_bytes(logic [2:0] width);
    return width == 3'd3 ? 4'b0001 : width == 3'd4 ? 4'b0011 : 4'b1111;
  endfunction

  function automatic logic misaligned(logic [1:0] offset, logic [2:0] width);
    return width == 3'd5 ? offset != '0 : width == 3'd4 && offset[0];
  endfunction
endpackage
