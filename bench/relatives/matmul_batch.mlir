// A batch of small products.
func.func @matmul_batch(%a: memref<61x23x29xf32>, %b: memref<61x29x31xf32>, %c: memref<61x23x31xf32>) {
  affine.for %n = 0 to 61 {
    affine.for %i = 0 to 23 {
      affine.for %j = 0 to 31 {
        affine.for %k = 0 to 29 {
          %0 = affine.load %c[%n, %i, %j] : memref<61x23x31xf32>
          %1 = affine.load %a[%n, %i, %k] : memref<61x23x29xf32>
          %2 = affine.load %b[%n, %k, %j] : memref<61x29x31xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %0, %3 : f32
          affine.store %4, %c[%n, %i, %j] : memref<61x23x31xf32>
        }
      }
    }
  }
  return
}
