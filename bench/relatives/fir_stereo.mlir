// FIR filter on two interleaved channels.
func.func @fir_stereo(%x: memref<15059x2xf32>, %h: memref<43xf32>, %y: memref<15017x2xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 15017 {
    affine.for %ch = 0 to 2 {
      %0 = affine.for %t = 0 to 43 iter_args(%t_acc = %c0) -> (f32) {
        %1 = affine.load %h[%t] : memref<43xf32>
        %2 = affine.load %x[%i + 42 - %t, %ch] : memref<15059x2xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %t_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %y[%i, %ch] : memref<15017x2xf32>
    }
  }
  return
}
