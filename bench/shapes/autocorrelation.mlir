// The first lags of a signal's autocorrelation.
func.func @autocorrelation(%x: memref<30028xf32>, %r: memref<17xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %j = 0 to 17 {
    %0 = affine.for %i = 0 to 30011 iter_args(%i_acc = %c0) -> (f32) {
      %1 = affine.load %x[%i] : memref<30028xf32>
      %2 = affine.load %x[%i + %j] : memref<30028xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %i_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %r[%j] : memref<17xf32>
  }
  return
}
