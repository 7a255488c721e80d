// y += a * x.
func.func @saxpy(%x: memref<100000xf32>, %y: memref<100000xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100000 = arith.constant 100000 : i32
  %a = arith.constant 1.50000000e+00 : f32
  scf.for %i = %c0 to %c100000 step %c1 : i32 {
    %i_index = arith.index_cast %i : i32 to index
    %0 = memref.load %y[%i_index] : memref<100000xf32>
    %1 = memref.load %x[%i_index] : memref<100000xf32>
    %2 = arith.mulf %1, %a : f32
    %3 = arith.addf %0, %2 : f32
    memref.store %3, %y[%i_index] : memref<100000xf32>
  }
  return
}
