// A polynomial of degree 10 at each point.
func.func @horner(%x: memref<60013xf32>, %coefficients: memref<11xf32>, %y: memref<60013xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 60013 {
    %0 = affine.load %x[%i] : memref<60013xf32>
    %1 = affine.for %d = 0 to 11 iter_args(%d_acc = %c0) -> (f32) {
      %2 = arith.mulf %d_acc, %0 : f32
      %3 = affine.load %coefficients[%d] : memref<11xf32>
      %4 = arith.addf %2, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %1, %y[%i] : memref<60013xf32>
  }
  return
}
