// A filter for each of several interleaved channels.
func.func @multichannel_fir(%x: memref<1220x14xf32>, %h: memref<19x14xf32>, %y: memref<1201x14xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 1201 {
    affine.for %m = 0 to 14 {
      %0 = affine.for %j = 0 to 19 iter_args(%j_acc = %c0) -> (f32) {
        %1 = affine.load %x[%i + %j, %m] : memref<1220x14xf32>
        %2 = affine.load %h[%j, %m] : memref<19x14xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %j_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %y[%i, %m] : memref<1201x14xf32>
    }
  }
  return
}
