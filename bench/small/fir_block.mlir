// One block of 64 samples through a FIR filter of 64 taps.
func.func @fir_block(%x: memref<127xf32>, %h: memref<64xf32>, %y: memref<64xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 64 {
    %0 = affine.for %t = 0 to 64 iter_args(%t_acc = %c0) -> (f32) {
      %1 = affine.load %h[%t] : memref<64xf32>
      %2 = affine.load %x[%i + 63 - %t] : memref<127xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %t_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %y[%i] : memref<64xf32>
  }
  return
}
