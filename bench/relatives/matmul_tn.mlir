// c += transpose(a) * b, with the sum as the outermost loop.
func.func @matmul_tn(%a: memref<149x101xf32>, %b: memref<149x173xf32>, %c: memref<101x173xf32>) {
  affine.for %k = 0 to 149 {
    affine.for %i = 0 to 101 {
      affine.for %j = 0 to 173 {
        %0 = affine.load %c[%i, %j] : memref<101x173xf32>
        %1 = affine.load %a[%k, %i] : memref<149x101xf32>
        %2 = affine.load %b[%k, %j] : memref<149x173xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        affine.store %4, %c[%i, %j] : memref<101x173xf32>
      }
    }
  }
  return
}
