// Maps each byte through a table.
func.func @lookup(%src: memref<150001xi8>, %table: memref<256xf32>, %dst: memref<150001xf32>) {
  affine.for %i = 0 to 150001 {
    %0 = affine.load %src[%i] : memref<150001xi8>
    %1 = arith.extui %0 : i8 to i32
    %2 = arith.index_cast %1 : i32 to index
    %3 = memref.load %table[%2] : memref<256xf32>
    affine.store %3, %dst[%i] : memref<150001xf32>
  }
  return
}
