// c += a * b on 16x16 matrices.
func.func @matmul_16(%a: memref<16x16xf32>, %b: memref<16x16xf32>, %c: memref<16x16xf32>) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      affine.for %k = 0 to 16 {
        %0 = affine.load %c[%i, %j] : memref<16x16xf32>
        %1 = affine.load %a[%i, %k] : memref<16x16xf32>
        %2 = affine.load %b[%k, %j] : memref<16x16xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        affine.store %4, %c[%i, %j] : memref<16x16xf32>
      }
    }
  }
  return
}
