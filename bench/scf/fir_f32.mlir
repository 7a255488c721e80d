// FIR filter; each output sums its taps in order.
func.func @fir_f32(%x: memref<40063xf32>, %h: memref<64xf32>, %y: memref<40000xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c63 = arith.constant 63 : i32
  %c64 = arith.constant 64 : i32
  %c40000 = arith.constant 40000 : i32
  %init = arith.constant 0.00000000e+00 : f32
  scf.for %i = %c0 to %c40000 step %c1 : i32 {
    %i_index = arith.index_cast %i : i32 to index
    %0 = scf.for %t = %c0 to %c64 step %c1 iter_args(%t_acc = %init) -> (f32) : i32 {
      %t_index = arith.index_cast %t : i32 to index
      %1 = memref.load %h[%t_index] : memref<64xf32>
      %s1 = arith.addi %i, %c63 : i32
      %s2 = arith.subi %s1, %t : i32
      %s2_index = arith.index_cast %s2 : i32 to index
      %2 = memref.load %x[%s2_index] : memref<40063xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %t_acc, %3 : f32
      scf.yield %4 : f32
    }
    memref.store %0, %y[%i_index] : memref<40000xf32>
  }
  return
}
