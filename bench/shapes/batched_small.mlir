// Many products of 12x12 matrices.
func.func @batched_small(%a: memref<301x12x12xf32>, %b: memref<301x12x12xf32>, %c: memref<301x12x12xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %m = 0 to 301 {
    affine.for %i = 0 to 12 {
      affine.for %j = 0 to 12 {
        %0 = affine.for %p = 0 to 12 iter_args(%p_acc = %c0) -> (f32) {
          %1 = affine.load %a[%m, %i, %p] : memref<301x12x12xf32>
          %2 = affine.load %b[%m, %p, %j] : memref<301x12x12xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %p_acc, %3 : f32
          affine.yield %4 : f32
        }
        affine.store %0, %c[%m, %i, %j] : memref<301x12x12xf32>
      }
    }
  }
  return
}
