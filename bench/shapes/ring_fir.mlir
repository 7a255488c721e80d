// A filter over a ring buffer.
func.func @ring_fir(%x: memref<1024xf32>, %h: memref<64xf32>, %y: memref<4000xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 4000 {
    %0 = affine.for %j = 0 to 64 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %x[(%i + %j) mod 1024] : memref<1024xf32>
      %2 = affine.load %h[%j] : memref<64xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %j_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %y[%i] : memref<4000xf32>
  }
  return
}
