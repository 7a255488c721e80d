// Scale and shift for each channel, channels first.
func.func @batchnorm(%src: memref<3x43x29x31xf32>, %scale: memref<43xf32>, %shift: memref<43xf32>, %dst: memref<3x43x29x31xf32>) {
  affine.for %n = 0 to 3 {
    affine.for %ch = 0 to 43 {
      affine.for %y = 0 to 29 {
        affine.for %x = 0 to 31 {
          %0 = affine.load %src[%n, %ch, %y, %x] : memref<3x43x29x31xf32>
          %1 = affine.load %scale[%ch] : memref<43xf32>
          %2 = arith.mulf %0, %1 : f32
          %3 = affine.load %shift[%ch] : memref<43xf32>
          %4 = arith.addf %2, %3 : f32
          affine.store %4, %dst[%n, %ch, %y, %x] : memref<3x43x29x31xf32>
        }
      }
    }
  }
  return
}
