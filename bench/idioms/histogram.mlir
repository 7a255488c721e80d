// Counts the values of bytes.
func.func @histogram(%x: memref<60000xi8>, %h: memref<256xi32>) {
  %c0 = arith.constant 1 : i32
  affine.for %i1 = 0 to 60000 {
    %v2 = affine.load %x[%i1] : memref<60000xi8>
    %v3 = arith.index_castui %v2 : i8 to index
    %v4 = memref.load %h[%v3] : memref<256xi32>
    %v5 = arith.addi %v4, %c0 : i32
    %v6 = arith.index_castui %v2 : i8 to index
    memref.store %v5, %h[%v6] : memref<256xi32>
  }
  return
}
