// 7x7 filter on one image.
func.func @conv_image(%src: memref<217x233xf32>, %weights: memref<7x7xf32>, %dst: memref<211x227xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 211 {
    affine.for %x = 0 to 227 {
      %0 = affine.for %i = 0 to 7 iter_args(%i_acc = %c0) -> (f32) {
        %1 = affine.for %j = 0 to 7 iter_args(%j_acc = %i_acc) -> (f32) {
          %2 = affine.load %src[%y + %i, %x + %j] : memref<217x233xf32>
          %3 = affine.load %weights[%i, %j] : memref<7x7xf32>
          %4 = arith.mulf %2, %3 : f32
          %5 = arith.addf %j_acc, %4 : f32
          affine.yield %5 : f32
        }
        affine.yield %1 : f32
      }
      affine.store %0, %dst[%y, %x] : memref<211x227xf32>
    }
  }
  return
}
