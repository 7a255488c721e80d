// A product with five columns.
func.func @narrow_matmul(%a: memref<701x203xf32>, %b: memref<203x5xf32>, %c: memref<701x5xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 701 {
    affine.for %j = 0 to 5 {
      %0 = affine.for %l = 0 to 203 iter_args(%l_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i, %l] : memref<701x203xf32>
        %2 = affine.load %b[%l, %j] : memref<203x5xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %l_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %c[%i, %j] : memref<701x5xf32>
    }
  }
  return
}
