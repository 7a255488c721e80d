// Eleven FIR filters on one signal.
func.func @fir_bank(%x: memref<5037xf32>, %h: memref<11x29xf32>, %y: memref<11x5009xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %b = 0 to 11 {
    affine.for %i = 0 to 5009 {
      %0 = affine.for %t = 0 to 29 iter_args(%t_acc = %c0) -> (f32) {
        %1 = affine.load %h[%b, %t] : memref<11x29xf32>
        %2 = affine.load %x[%i + %t] : memref<5037xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %t_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %y[%b, %i] : memref<11x5009xf32>
    }
  }
  return
}
