// Forces between all pairs of bodies in a plane.
func.func @nbody(%p: memref<353x2xf32>, %f: memref<353x2xf32>) {
  %c0 = arith.constant 1.000000e-02 : f32
  affine.for %i = 0 to 353 {
    affine.for %j = 0 to 353 {
      %0 = affine.load %p[%j, 0] : memref<353x2xf32>
      %1 = affine.load %p[%i, 0] : memref<353x2xf32>
      %2 = arith.subf %0, %1 : f32
      %3 = affine.load %p[%j, 1] : memref<353x2xf32>
      %4 = affine.load %p[%i, 1] : memref<353x2xf32>
      %5 = arith.subf %3, %4 : f32
      %6 = arith.mulf %2, %2 : f32
      %7 = arith.mulf %5, %5 : f32
      %8 = arith.addf %7, %c0 : f32
      %9 = arith.addf %6, %8 : f32
      %10 = arith.mulf %9, %9 : f32
      %11 = affine.load %f[%i, 0] : memref<353x2xf32>
      %12 = arith.mulf %2, %10 : f32
      %13 = arith.addf %11, %12 : f32
      affine.store %13, %f[%i, 0] : memref<353x2xf32>
      %14 = affine.load %f[%i, 1] : memref<353x2xf32>
      %15 = arith.mulf %5, %10 : f32
      %16 = arith.addf %14, %15 : f32
      affine.store %16, %f[%i, 1] : memref<353x2xf32>
    }
  }
  return
}
