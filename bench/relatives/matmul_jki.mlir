// c += a * b on column-major matrices.
func.func @matmul_jki(%a: memref<113x151xf32>, %b: memref<139x113xf32>, %c: memref<139x151xf32>) {
  affine.for %j = 0 to 139 {
    affine.for %k = 0 to 113 {
      affine.for %i = 0 to 151 {
        %0 = affine.load %c[%j, %i] : memref<139x151xf32>
        %1 = affine.load %a[%k, %i] : memref<113x151xf32>
        %2 = affine.load %b[%j, %k] : memref<139x113xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        affine.store %4, %c[%j, %i] : memref<139x151xf32>
      }
    }
  }
  return
}
