// 3x3 depthwise convolution, channels first.
func.func @depthwise_nchw(%src: memref<31x55x61xf32>, %weights: memref<31x3x3xf32>, %dst: memref<31x53x59xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %ch = 0 to 31 {
    affine.for %y = 0 to 53 {
      affine.for %x = 0 to 59 {
        %0 = affine.for %i = 0 to 3 iter_args(%i_acc = %c0) -> (f32) {
          %1 = affine.for %j = 0 to 3 iter_args(%j_acc = %i_acc) -> (f32) {
            %2 = affine.load %src[%ch, %y + %i, %x + %j] : memref<31x55x61xf32>
            %3 = affine.load %weights[%ch, %i, %j] : memref<31x3x3xf32>
            %4 = arith.mulf %2, %3 : f32
            %5 = arith.addf %j_acc, %4 : f32
            affine.yield %5 : f32
          }
          affine.yield %1 : f32
        }
        affine.store %0, %dst[%ch, %y, %x] : memref<31x53x59xf32>
      }
    }
  }
  return
}
