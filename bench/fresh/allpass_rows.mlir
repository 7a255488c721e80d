// A first-order allpass filter along each row.
func.func @allpass_rows(%x: memref<52x1410xf32>, %y: memref<52x1409xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 4.000000e-01 : f32
  affine.for %m = 0 to 52 {
    %0 = affine.for %i = 0 to 1409 iter_args(%i_acc = %c0) -> (f32) {
      %1 = affine.load %x[%m, %i] : memref<52x1410xf32>
      %2 = affine.load %x[%m, %i + 1] : memref<52x1410xf32>
      %3 = arith.subf %2, %i_acc : f32
      %4 = arith.mulf %3, %c1 : f32
      %5 = arith.addf %1, %4 : f32
      affine.store %5, %y[%m, %i] : memref<52x1409xf32>
      affine.yield %5 : f32
    }
  }
  return
}
