// z = a * x + b * y on matrices, walked column by column.
func.func @axpby_columns(%x: memref<307x331xf32>, %y: memref<307x331xf32>, %z: memref<307x331xf32>) {
  %c0 = arith.constant 1.500000e+00 : f32
  %c1 = arith.constant 2.500000e-01 : f32
  affine.for %j = 0 to 331 {
    affine.for %i = 0 to 307 {
      %0 = affine.load %x[%i, %j] : memref<307x331xf32>
      %1 = arith.mulf %0, %c0 : f32
      %2 = affine.load %y[%i, %j] : memref<307x331xf32>
      %3 = arith.mulf %2, %c1 : f32
      %4 = arith.addf %1, %3 : f32
      affine.store %4, %z[%i, %j] : memref<307x331xf32>
    }
  }
  return
}
