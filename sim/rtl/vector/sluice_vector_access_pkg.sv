// What a beat of a vector load or store carries through the memory pipe.
package sluice_vector_access_pkg;
  import sluice_pkg::*;
  import sluice_vector_pkg::*;

  // A contiguous beat is one row's worth of bytes: part `part` of the `fields` parts that fill a
  // row of every field. Any other beat is up to one element a lane of field `part`.
  typedef struct packed {
    word_t             serial;
    word_t             pc;
    logic              store;
    logic              contiguous;
    logic              last;
    width_t            width;
    logic [3:0]        fields;
    logic [2:0]        part;
    row_index_t        row;  // Of the first field if contiguous, else of field `part`.
    row_index_t        field_pitch;
    logic [RowLog-1:0] offset;
  } access_beat_t;

  function automatic row_index_t field_row(row_index_t row, row_index_t pitch, int field);
    return row + row_index_t'(field * pitch);
  endfunction
endpackage
