// Adds a vector to the diagonal of a matrix, then scales the matrix.
func.func @diagonal(%a: memref<307x307xf32>, %d: memref<307xf32>) {
  %c0 = arith.constant 5.000000e-01 : f32
  affine.for %i = 0 to 307 {
    %0 = affine.load %a[%i, %i] : memref<307x307xf32>
    %1 = affine.load %d[%i] : memref<307xf32>
    %2 = arith.addf %0, %1 : f32
    affine.store %2, %a[%i, %i] : memref<307x307xf32>
  }
  affine.for %i = 0 to 307 {
    affine.for %j = 0 to 307 {
      %3 = affine.load %a[%i, %j] : memref<307x307xf32>
      %4 = arith.mulf %3, %c0 : f32
      affine.store %4, %a[%i, %j] : memref<307x307xf32>
    }
  }
  return
}
