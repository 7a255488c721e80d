// Bias and ReLU on five interleaved channels.
func.func @bias_relu(%src: memref<173x181x5xf32>, %bias: memref<5xf32>, %dst: memref<173x181x5xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 173 {
    affine.for %x = 0 to 181 {
      affine.for %ch = 0 to 5 {
        %0 = affine.load %src[%y, %x, %ch] : memref<173x181x5xf32>
        %1 = affine.load %bias[%ch] : memref<5xf32>
        %2 = arith.addf %0, %1 : f32
        %3 = arith.maxnumf %2, %c0 : f32
        affine.store %3, %dst[%y, %x, %ch] : memref<173x181x5xf32>
      }
    }
  }
  return
}
