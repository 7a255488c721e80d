// Feedback comb filter, in place.
func.func @echo(%y: memref<120011xf32>) {
  %c0 = arith.constant 6.000000e-01 : f32
  affine.for %i = 441 to 120011 {
    %0 = affine.load %y[%i] : memref<120011xf32>
    %1 = affine.load %y[%i - 441] : memref<120011xf32>
    %2 = arith.mulf %1, %c0 : f32
    %3 = arith.addf %0, %2 : f32
    affine.store %3, %y[%i] : memref<120011xf32>
  }
  return
}
