// 5x5 depthwise convolution, channels last, with the taps as the outer loops.
func.func @depthwise_5x5(%src: memref<45x47x23xf32>, %weights: memref<5x5x23xf32>, %dst: memref<41x43x23xf32>) {
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 5 {
      affine.for %y = 0 to 41 {
        affine.for %x = 0 to 43 {
          affine.for %ch = 0 to 23 {
            %0 = affine.load %dst[%y, %x, %ch] : memref<41x43x23xf32>
            %1 = affine.load %src[%y + %i, %x + %j, %ch] : memref<45x47x23xf32>
            %2 = affine.load %weights[%i, %j, %ch] : memref<5x5x23xf32>
            %3 = arith.mulf %1, %2 : f32
            %4 = arith.addf %0, %3 : f32
            affine.store %4, %dst[%y, %x, %ch] : memref<41x43x23xf32>
          }
        }
      }
    }
  }
  return
}
