// The gradient of a 1-D convolution's weights.
func.func @weight_gradient(%x: memref<404x18xf32>, %g: memref<401x26xf32>, %w: memref<3x18x26xf32>) {
  affine.for %i = 0 to 401 {
    affine.for %j = 0 to 3 {
      affine.for %c = 0 to 18 {
        affine.for %m = 0 to 26 {
          %0 = affine.load %w[%j, %c, %m] : memref<3x18x26xf32>
          %1 = affine.load %x[%i + %j, %c] : memref<404x18xf32>
          %2 = affine.load %g[%i, %m] : memref<401x26xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %0, %3 : f32
          affine.store %4, %w[%j, %c, %m] : memref<3x18x26xf32>
        }
      }
    }
  }
  return
}
