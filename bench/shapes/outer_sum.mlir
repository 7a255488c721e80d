// A Kronecker product.
func.func @outer_sum(%a: memref<29x31xf32>, %b: memref<11x13xf32>, %o: memref<319x403xf32>) {
  affine.for %i = 0 to 29 {
    affine.for %j = 0 to 31 {
      affine.for %p = 0 to 11 {
        affine.for %q = 0 to 13 {
          %0 = affine.load %a[%i, %j] : memref<29x31xf32>
          %1 = affine.load %b[%p, %q] : memref<11x13xf32>
          %2 = arith.mulf %0, %1 : f32
          affine.store %2, %o[%i * 11 + %p, %j * 13 + %q] : memref<319x403xf32>
        }
      }
    }
  }
  return
}
