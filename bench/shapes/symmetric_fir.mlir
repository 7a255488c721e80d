// A linear-phase filter that adds before it multiplies.
func.func @symmetric_fir(%x: memref<20043xf32>, %h: memref<16xf32>, %y: memref<20011xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 20011 {
    %0 = affine.for %j = 0 to 16 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %x[%i + %j] : memref<20043xf32>
      %2 = affine.load %x[%i - %j + 31] : memref<20043xf32>
      %3 = arith.addf %1, %2 : f32
      %4 = affine.load %h[%j] : memref<16xf32>
      %5 = arith.mulf %3, %4 : f32
      %6 = arith.addf %j_acc, %5 : f32
      affine.yield %6 : f32
    }
    affine.store %0, %y[%i] : memref<20011xf32>
  }
  return
}
