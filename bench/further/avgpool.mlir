// 3x3 average pooling with stride 2, channels first.
func.func @avgpool(%src: memref<19x95x103xf32>, %dst: memref<19x47x51xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.111111e-01 : f32
  affine.for %ch = 0 to 19 {
    affine.for %y = 0 to 47 {
      affine.for %x = 0 to 51 {
        %0 = affine.for %i = 0 to 3 iter_args(%i_acc = %c0) -> (f32) {
          %1 = affine.for %j = 0 to 3 iter_args(%j_acc = %i_acc) -> (f32) {
            %2 = affine.load %src[%ch, %y * 2 + %i, %x * 2 + %j] : memref<19x95x103xf32>
            %3 = arith.addf %j_acc, %2 : f32
            affine.yield %3 : f32
          }
          affine.yield %1 : f32
        }
        %4 = arith.mulf %0, %c1 : f32
        affine.store %4, %dst[%ch, %y, %x] : memref<19x47x51xf32>
      }
    }
  }
  return
}
