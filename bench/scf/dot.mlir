// Dot product; the sum may be taken in any order.
func.func @dot(%x: memref<131072xf32>, %y: memref<131072xf32>) -> f32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c131072 = arith.constant 131072 : i32
  %init = arith.constant 0.00000000e+00 : f32
  %0 = scf.for %i = %c0 to %c131072 step %c1 iter_args(%i_acc = %init) -> (f32) : i32 {
    %i_index = arith.index_cast %i : i32 to index
    %1 = memref.load %x[%i_index] : memref<131072xf32>
    %2 = memref.load %y[%i_index] : memref<131072xf32>
    %3 = arith.mulf %1, %2 : f32
    %4 = arith.addf %i_acc, %3 fastmath<reassoc,contract> : f32
    scf.yield %4 : f32
  }
  return %0 : f32
}
