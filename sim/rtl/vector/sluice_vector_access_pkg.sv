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

  // A byte of a row, and of the memory image of a row's worth of segments.
  typedef logic [$clog2(RowBytes)-1:0] column_t;
  typedef logic [$clog2(RowBytes)+2:0] image_byte_t;

  function automatic image_byte_t image_byte(column_t column, logic [2:0] field, logic [3:0] fields,
                                             width_t width);
    logic [1:0] size = 2'(width - 3'd3);
    image_byte_t at = image_byte_t'(column);
    image_byte_t inside_element = (image_byte_t'(1) << size) - 1'b1;
    return (at & ~inside_element) * image_byte_t'(fields) + (image_byte_t'(field) << size)
         + (at & inside_element);
  endfunction

  // The inverse: the field, then the column.
  function automatic image_byte_t field_and_column(image_byte_t at, logic [3:0] fields,
                                                   width_t width);
    logic [1:0] size = 2'(width - 3'd3);
    image_byte_t element = at >> size;
    column_t segment = column_t'(element / image_byte_t'(fields));
    return {3'(element) - 3'(segment) * 3'(fields),
            (segment << size) | column_t'(at - (element << size))};
  endfunction
endpackage
