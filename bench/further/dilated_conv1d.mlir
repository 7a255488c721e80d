// Causal convolution with a dilation of 3, channels last.
func.func @dilated_conv1d(%src: memref<515x19xf32>, %weights: memref<5x19x27xf32>, %dst: memref<503x27xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %t = 0 to 503 {
    affine.for %f = 0 to 27 {
      %0 = affine.for %i = 0 to 5 iter_args(%i_acc = %c0) -> (f32) {
        %1 = affine.for %ch = 0 to 19 iter_args(%ch_acc = %i_acc) -> (f32) {
          %2 = affine.load %src[%t + %i * 3, %ch] : memref<515x19xf32>
          %3 = affine.load %weights[%i, %ch, %f] : memref<5x19x27xf32>
          %4 = arith.mulf %2, %3 : f32
          %5 = arith.addf %ch_acc, %4 : f32
          affine.yield %5 : f32
        }
        affine.yield %1 : f32
      }
      %6 = arith.maxnumf %0, %c0 : f32
      affine.store %6, %dst[%t, %f] : memref<503x27xf32>
    }
  }
  return
}
