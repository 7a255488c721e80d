// Many rows times a matrix of seven columns.
func.func @matmul_narrow(%a: memref<2011x53xf32>, %b: memref<53x7xf32>, %c: memref<2011x7xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 2011 {
    affine.for %j = 0 to 7 {
      %0 = affine.for %k = 0 to 53 iter_args(%k_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i, %k] : memref<2011x53xf32>
        %2 = affine.load %b[%k, %j] : memref<53x7xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %k_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %c[%i, %j] : memref<2011x7xf32>
    }
  }
  return
}
