// 5x5 convolution with stride 2 on three channels, with one weight block per filter.
func.func @conv_strided(%src: memref<77x77x3xf32>, %weights: memref<24x5x5x3xf32>, %dst: memref<37x37x24xf32>) {
  affine.for %y = 0 to 37 {
    affine.for %x = 0 to 37 {
      affine.for %f = 0 to 24 {
        affine.for %i = 0 to 5 {
          affine.for %j = 0 to 5 {
            affine.for %ch = 0 to 3 {
              %0 = affine.load %dst[%y, %x, %f] : memref<37x37x24xf32>
              %1 = affine.load %src[%y * 2 + %i, %x * 2 + %j, %ch] : memref<77x77x3xf32>
              %2 = affine.load %weights[%f, %i, %j, %ch] : memref<24x5x5x3xf32>
              %3 = arith.mulf %1, %2 : f32
              %4 = arith.addf %0, %3 : f32
              affine.store %4, %dst[%y, %x, %f] : memref<37x37x24xf32>
            }
          }
        }
      }
    }
  }
  return
}
