// Gathers rows of a table that does not fit the scratchpad.
func.func @embedding(%t: memref<2048x96xf32>, %at: memref<601xi32>, %o: memref<601x96xf32>) {
  %c0 = arith.constant 2047 : i32
  affine.for %i = 0 to 601 {
    %0 = affine.load %at[%i] : memref<601xi32>
    %1 = arith.andi %0, %c0 : i32
    %2 = arith.index_cast %1 : i32 to index
    affine.for %c = 0 to 96 {
      %3 = memref.load %t[%2, %c] : memref<2048x96xf32>
      affine.store %3, %o[%i, %c] : memref<601x96xf32>
    }
  }
  return
}
