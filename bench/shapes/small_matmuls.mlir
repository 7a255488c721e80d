// Many products of 4x4 matrices.
func.func @small_matmuls(%a: memref<2111x4x4xf32>, %b: memref<2111x4x4xf32>, %c: memref<2111x4x4xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %m = 0 to 2111 {
    affine.for %i = 0 to 4 {
      affine.for %j = 0 to 4 {
        %0 = affine.for %p = 0 to 4 iter_args(%p_acc = %c0) -> (f32) {
          %1 = affine.load %a[%m, %i, %p] : memref<2111x4x4xf32>
          %2 = affine.load %b[%m, %p, %j] : memref<2111x4x4xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %p_acc, %3 : f32
          affine.yield %4 : f32
        }
        affine.store %0, %c[%m, %i, %j] : memref<2111x4x4xf32>
      }
    }
  }
  return
}
