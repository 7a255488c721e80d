// A matrix of bytes with a scale for each row, times a float vector.
func.func @dequantized_gemv(%a: memref<419x503xi8>, %s: memref<419xf32>, %x: memref<503xf32>, %y: memref<419xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 419 {
    %0 = affine.for %j = 0 to 503 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %a[%i, %j] : memref<419x503xi8>
      %2 = arith.sitofp %1 : i8 to f32
      %3 = affine.load %x[%j] : memref<503xf32>
      %4 = arith.mulf %2, %3 : f32
      %5 = arith.addf %j_acc, %4 : f32
      affine.yield %5 : f32
    }
    %6 = affine.load %s[%i] : memref<419xf32>
    %7 = arith.mulf %0, %6 : f32
    affine.store %7, %y[%i] : memref<419xf32>
  }
  return
}
