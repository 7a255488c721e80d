// A complex matrix in planes, times a vector.
func.func @complex_gemv(%a: memref<2x181x263xf32>, %x: memref<2x263xf32>, %y: memref<2x181xf32>) {
  affine.for %i = 0 to 181 {
    affine.for %j = 0 to 263 {
      %0 = affine.load %a[0, %i, %j] : memref<2x181x263xf32>
      %1 = affine.load %a[1, %i, %j] : memref<2x181x263xf32>
      %2 = affine.load %x[0, %j] : memref<2x263xf32>
      %3 = affine.load %x[1, %j] : memref<2x263xf32>
      %4 = affine.load %y[0, %i] : memref<2x181xf32>
      %5 = arith.mulf %0, %2 : f32
      %6 = arith.addf %4, %5 : f32
      %7 = arith.mulf %1, %3 : f32
      %8 = arith.subf %6, %7 : f32
      affine.store %8, %y[0, %i] : memref<2x181xf32>
      %9 = affine.load %y[1, %i] : memref<2x181xf32>
      %10 = arith.mulf %0, %3 : f32
      %11 = arith.addf %9, %10 : f32
      %12 = arith.mulf %1, %2 : f32
      %13 = arith.addf %11, %12 : f32
      affine.store %13, %y[1, %i] : memref<2x181xf32>
    }
  }
  return
}
