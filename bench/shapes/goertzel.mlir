// A bank of resonators.
func.func @goertzel(%x: memref<3001xf32>, %c: memref<45xf32>, %s: memref<45x2xf32>) {
  %c0 = arith.constant 5.000000e-01 : f32
  %c1 = arith.constant 2.500000e-01 : f32
  affine.for %i = 0 to 3001 {
    affine.for %m = 0 to 45 {
      %0 = affine.load %s[%m, 0] : memref<45x2xf32>
      %1 = affine.load %s[%m, 1] : memref<45x2xf32>
      %2 = affine.load %x[%i] : memref<3001xf32>
      %3 = affine.load %c[%m] : memref<45xf32>
      %4 = arith.mulf %3, %0 : f32
      %5 = arith.mulf %4, %c0 : f32
      %6 = arith.addf %2, %5 : f32
      %7 = arith.mulf %1, %c1 : f32
      %8 = arith.subf %6, %7 : f32
      affine.store %8, %s[%m, 0] : memref<45x2xf32>
      affine.store %0, %s[%m, 1] : memref<45x2xf32>
    }
  }
  return
}
