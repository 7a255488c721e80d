// An adaptive filter.
func.func @lms(%x: memref<2131xf32>, %d: memref<2003xf32>, %w: memref<128xf32>, %e: memref<2003xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.000000e-03 : f32
  affine.for %i = 0 to 2003 {
    %0 = affine.load %d[%i] : memref<2003xf32>
    %1 = affine.for %j = 0 to 128 iter_args(%j_acc = %c0) -> (f32) {
      %2 = affine.load %w[%j] : memref<128xf32>
      %3 = affine.load %x[%i + %j] : memref<2131xf32>
      %4 = arith.mulf %2, %3 : f32
      %5 = arith.addf %j_acc, %4 fastmath<reassoc,contract> : f32
      affine.yield %5 : f32
    }
    %6 = arith.subf %0, %1 : f32
    %7 = arith.mulf %6, %c1 : f32
    affine.store %7, %e[%i] : memref<2003xf32>
    affine.for %j = 0 to 128 {
      %8 = affine.load %w[%j] : memref<128xf32>
      %9 = affine.load %x[%i + %j] : memref<2131xf32>
      %10 = arith.mulf %7, %9 : f32
      %11 = arith.addf %8, %10 : f32
      affine.store %11, %w[%j] : memref<128xf32>
    }
  }
  return
}
