// Twenty steps of diffusion along a long rod.
func.func @heat_1d(%a: memref<50021xf32>, %b: memref<50021xf32>) {
  %c0 = arith.constant 3.300000e-01 : f32
  affine.for %t = 0 to 10 {
    affine.for %i = 1 to 50020 {
      %0 = affine.load %a[%i - 1] : memref<50021xf32>
      %1 = affine.load %a[%i] : memref<50021xf32>
      %2 = arith.addf %0, %1 : f32
      %3 = affine.load %a[%i + 1] : memref<50021xf32>
      %4 = arith.addf %2, %3 : f32
      %5 = arith.mulf %4, %c0 : f32
      affine.store %5, %b[%i] : memref<50021xf32>
    }
    affine.for %i = 1 to 50020 {
      %6 = affine.load %b[%i - 1] : memref<50021xf32>
      %7 = affine.load %b[%i] : memref<50021xf32>
      %8 = arith.addf %6, %7 : f32
      %9 = affine.load %b[%i + 1] : memref<50021xf32>
      %10 = arith.addf %8, %9 : f32
      %11 = arith.mulf %10, %c0 : f32
      affine.store %11, %a[%i] : memref<50021xf32>
    }
  }
  return
}
