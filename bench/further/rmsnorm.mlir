// Root-mean-square normalisation of each row; sums may be taken in any order.
func.func @rmsnorm(%x: memref<101x769xf32>, %gain: memref<769xf32>, %y: memref<101x769xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.300390e-03 : f32
  %c2 = arith.constant 1.000000e-05 : f32
  affine.for %r = 0 to 101 {
    %0 = affine.for %i = 0 to 769 iter_args(%i_acc = %c0) -> (f32) {
      %1 = affine.load %x[%r, %i] : memref<101x769xf32>
      %2 = arith.mulf %1, %1 : f32
      %3 = arith.addf %i_acc, %2 fastmath<reassoc,contract> : f32
      affine.yield %3 : f32
    }
    %4 = arith.mulf %0, %c1 : f32
    %5 = arith.addf %4, %c2 : f32
    %6 = math.rsqrt %5 : f32
    affine.for %i = 0 to 769 {
      %7 = affine.load %x[%r, %i] : memref<101x769xf32>
      %8 = arith.mulf %7, %6 : f32
      %9 = affine.load %gain[%i] : memref<769xf32>
      %10 = arith.mulf %8, %9 : f32
      affine.store %10, %y[%r, %i] : memref<101x769xf32>
    }
  }
  return
}
