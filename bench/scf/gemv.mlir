// y = a * x; each row is summed in order.
func.func @gemv(%a: memref<384x512xf32>, %x: memref<512xf32>, %y: memref<384xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c384 = arith.constant 384 : i32
  %c512 = arith.constant 512 : i32
  %init = arith.constant 0.00000000e+00 : f32
  scf.for %i = %c0 to %c384 step %c1 : i32 {
    %i_index = arith.index_cast %i : i32 to index
    %0 = scf.for %j = %c0 to %c512 step %c1 iter_args(%j_acc = %init) -> (f32) : i32 {
      %j_index = arith.index_cast %j : i32 to index
      %1 = memref.load %a[%i_index, %j_index] : memref<384x512xf32>
      %2 = memref.load %x[%j_index] : memref<512xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %j_acc, %3 : f32
      scf.yield %4 : f32
    }
    memref.store %0, %y[%i_index] : memref<384xf32>
  }
  return
}
