// The mean of each channel, channels first; sums may be taken in any order.
func.func @global_pool(%src: memref<89x43x47xf32>, %dst: memref<89xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 4.948046e-04 : f32
  affine.for %ch = 0 to 89 {
    %0 = affine.for %y = 0 to 43 iter_args(%y_acc = %c0) -> (f32) {
      %1 = affine.for %x = 0 to 47 iter_args(%x_acc = %y_acc) -> (f32) {
        %2 = affine.load %src[%ch, %y, %x] : memref<89x43x47xf32>
        %3 = arith.addf %x_acc, %2 fastmath<reassoc,contract> : f32
        affine.yield %3 : f32
      }
      affine.yield %1 : f32
    }
    %4 = arith.mulf %0, %c1 : f32
    affine.store %4, %dst[%ch] : memref<89xf32>
  }
  return
}
