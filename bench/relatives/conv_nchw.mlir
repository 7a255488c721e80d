// 3x3 convolution, channels first.
func.func @conv_nchw(%src: memref<13x39x39xf32>, %weights: memref<17x13x3x3xf32>, %dst: memref<17x37x37xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %f = 0 to 17 {
    affine.for %y = 0 to 37 {
      affine.for %x = 0 to 37 {
        %0 = affine.for %ch = 0 to 13 iter_args(%ch_acc = %c0) -> (f32) {
          %1 = affine.for %i = 0 to 3 iter_args(%i_acc = %ch_acc) -> (f32) {
            %2 = affine.for %j = 0 to 3 iter_args(%j_acc = %i_acc) -> (f32) {
              %3 = affine.load %src[%ch, %y + %i, %x + %j] : memref<13x39x39xf32>
              %4 = affine.load %weights[%f, %ch, %i, %j] : memref<17x13x3x3xf32>
              %5 = arith.mulf %3, %4 : f32
              %6 = arith.addf %j_acc, %5 : f32
              affine.yield %6 : f32
            }
            affine.yield %2 : f32
          }
          affine.yield %1 : f32
        }
        affine.store %0, %dst[%f, %y, %x] : memref<17x37x37xf32>
      }
    }
  }
  return
}
