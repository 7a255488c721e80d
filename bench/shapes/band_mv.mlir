// A banded matrix times a vector.
func.func @band_mv(%a: memref<9001x11xf32>, %x: memref<9012xf32>, %y: memref<9001xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 9001 {
    %0 = affine.for %j = 0 to 11 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %a[%i, %j] : memref<9001x11xf32>
      %2 = affine.load %x[%i + %j] : memref<9012xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %j_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %y[%i] : memref<9001xf32>
  }
  return
}
