// Twenty steps of the wave equation on a short string.
func.func @wave_1d(%a: memref<9001xf32>, %b: memref<9001xf32>) {
  %c0 = arith.constant 3.000000e-01 : f32
  %c1 = arith.constant 1.400000e+00 : f32
  affine.for %t = 0 to 10 {
    affine.for %i = 1 to 9000 {
      %0 = affine.load %a[%i - 1] : memref<9001xf32>
      %1 = affine.load %a[%i + 1] : memref<9001xf32>
      %2 = arith.addf %0, %1 : f32
      %3 = arith.mulf %2, %c0 : f32
      %4 = affine.load %a[%i] : memref<9001xf32>
      %5 = arith.mulf %4, %c1 : f32
      %6 = arith.addf %3, %5 : f32
      %7 = affine.load %b[%i] : memref<9001xf32>
      %8 = arith.subf %6, %7 : f32
      affine.store %8, %b[%i] : memref<9001xf32>
    }
    affine.for %i = 1 to 9000 {
      %9 = affine.load %b[%i - 1] : memref<9001xf32>
      %10 = affine.load %b[%i + 1] : memref<9001xf32>
      %11 = arith.addf %9, %10 : f32
      %12 = arith.mulf %11, %c0 : f32
      %13 = affine.load %b[%i] : memref<9001xf32>
      %14 = arith.mulf %13, %c1 : f32
      %15 = arith.addf %12, %14 : f32
      %16 = affine.load %a[%i] : memref<9001xf32>
      %17 = arith.subf %15, %16 : f32
      affine.store %17, %a[%i] : memref<9001xf32>
    }
  }
  return
}
