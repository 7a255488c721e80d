// Corner turn of a matrix.
func.func @transpose(%a: memref<384x320xf32>, %b: memref<320x384xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c320 = arith.constant 320 : i32
  %c384 = arith.constant 384 : i32
  scf.for %i = %c0 to %c384 step %c1 : i32 {
    %i_index = arith.index_cast %i : i32 to index
    scf.for %j = %c0 to %c320 step %c1 : i32 {
      %j_index = arith.index_cast %j : i32 to index
      %0 = memref.load %a[%i_index, %j_index] : memref<384x320xf32>
      memref.store %0, %b[%j_index, %i_index] : memref<320x384xf32>
    }
  }
  return
}
