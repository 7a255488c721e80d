// A polyphase resampler by 3/2.
func.func @resample(%x: memref<6016xf32>, %h: memref<3x15xf32>, %y: memref<9000xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 9000 {
    %0 = affine.for %j = 0 to 15 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %x[(%i * 2) floordiv 3 + %j] : memref<6016xf32>
      %2 = affine.load %h[(%i * 2) mod 3, %j] : memref<3x15xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %j_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %y[%i] : memref<9000xf32>
  }
  return
}
