// The branches of a polyphase filter bank.
func.func @channelizer(%x: memref<20736xf32>, %h: memref<704xf32>, %y: memref<313x64xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 313 {
    affine.for %m = 0 to 64 {
      %0 = affine.for %j = 0 to 11 iter_args(%j_acc = %c0) -> (f32) {
        %1 = affine.load %x[(%i + %j) * 64 + %m] : memref<20736xf32>
        %2 = affine.load %h[%j * 64 + %m] : memref<704xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %j_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %y[%i, %m] : memref<313x64xf32>
    }
  }
  return
}
