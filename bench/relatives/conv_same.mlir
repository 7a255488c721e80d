// 3x3 convolution, channels last, that skips the taps outside the image.
func.func @conv_same(%src: memref<23x29x11xf32>, %weights: memref<3x3x11x40xf32>, %dst: memref<23x29x40xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 23 {
    affine.for %x = 0 to 29 {
      affine.for %f = 0 to 40 {
        affine.store %c0, %dst[%y, %x, %f] : memref<23x29x40xf32>
        affine.for %i = 0 to 3 {
          affine.for %j = 0 to 3 {
            affine.if affine_set<(y, x, i, j) : (y + i - 1 >= 0, 23 - y - i >= 0, x + j - 1 >= 0, 29 - x - j >= 0)>(%y, %x, %i, %j) {
              affine.for %ch = 0 to 11 {
                %0 = affine.load %dst[%y, %x, %f] : memref<23x29x40xf32>
                %1 = affine.load %src[%y + %i - 1, %x + %j - 1, %ch] : memref<23x29x11xf32>
                %2 = affine.load %weights[%i, %j, %ch, %f] : memref<3x3x11x40xf32>
                %3 = arith.mulf %1, %2 : f32
                %4 = arith.addf %0, %3 : f32
                affine.store %4, %dst[%y, %x, %f] : memref<23x29x40xf32>
              }
            }
          }
        }
      }
    }
  }
  return
}
