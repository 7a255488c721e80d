// A small product with a long sum.
func.func @matmul_deep(%a: memref<29x2003xf32>, %b: memref<2003x43xf32>, %c: memref<29x43xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 29 {
    affine.for %j = 0 to 43 {
      %0 = affine.for %k = 0 to 2003 iter_args(%k_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i, %k] : memref<29x2003xf32>
        %2 = affine.load %b[%k, %j] : memref<2003x43xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %k_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %c[%i, %j] : memref<29x43xf32>
    }
  }
  return
}
