// The sum of squares of a matrix with short rows.
func.func @frobenius(%a: memref<3001x23xf32>, %o: memref<1xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %0 = affine.for %y = 0 to 3001 iter_args(%y_acc = %c0) -> (f32) {
    %1 = affine.for %x = 0 to 23 iter_args(%x_acc = %y_acc) -> (f32) {
      %2 = affine.load %a[%y, %x] : memref<3001x23xf32>
      %3 = arith.mulf %2, %2 : f32
      %4 = arith.addf %x_acc, %3 fastmath<reassoc,contract> : f32
      affine.yield %4 : f32
    }
    affine.yield %1 : f32
  }
  affine.store %0, %o[0] : memref<1xf32>
  return
}
