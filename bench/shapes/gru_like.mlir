// A recurrent layer: each step multiplies the last state.
func.func @gru_like(%w: memref<131x131xf32>, %x: memref<41x131xf32>, %h: memref<42x131xf32>) {
  %c0 = arith.constant 5.000000e-02 : f32
  %c1 = arith.constant 0.000000e+00 : f32
  %c2 = arith.constant 1.000000e+00 : f32
  affine.for %s = 0 to 41 {
    affine.for %i = 0 to 131 {
      %0 = affine.load %x[%s, %i] : memref<41x131xf32>
      %1 = affine.for %j = 0 to 131 iter_args(%j_acc = %0) -> (f32) {
        %2 = affine.load %w[%i, %j] : memref<131x131xf32>
        %3 = affine.load %h[%s, %j] : memref<42x131xf32>
        %4 = arith.mulf %2, %3 : f32
        %5 = arith.addf %j_acc, %4 : f32
        affine.yield %5 : f32
      }
      %6 = arith.mulf %1, %c0 : f32
      %7 = arith.maxnumf %6, %c1 : f32
      %8 = arith.minnumf %7, %c2 : f32
      affine.store %8, %h[%s + 1, %i] : memref<42x131xf32>
    }
  }
  return
}
