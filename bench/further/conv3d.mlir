// 3x3x3 filter on a volume.
func.func @conv3d(%src: memref<31x39x43xf32>, %weights: memref<3x3x3xf32>, %dst: memref<29x37x41xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %z = 0 to 29 {
    affine.for %y = 0 to 37 {
      affine.for %x = 0 to 41 {
        %0 = affine.for %i = 0 to 3 iter_args(%i_acc = %c0) -> (f32) {
          %1 = affine.for %j = 0 to 3 iter_args(%j_acc = %i_acc) -> (f32) {
            %2 = affine.for %l = 0 to 3 iter_args(%l_acc = %j_acc) -> (f32) {
              %3 = affine.load %src[%z + %i, %y + %j, %x + %l] : memref<31x39x43xf32>
              %4 = affine.load %weights[%i, %j, %l] : memref<3x3x3xf32>
              %5 = arith.mulf %3, %4 : f32
              %6 = arith.addf %l_acc, %5 : f32
              affine.yield %6 : f32
            }
            affine.yield %2 : f32
          }
          affine.yield %1 : f32
        }
        affine.store %0, %dst[%z, %y, %x] : memref<29x37x41xf32>
      }
    }
  }
  return
}
