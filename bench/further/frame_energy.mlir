// The windowed energy of overlapping frames.
func.func @frame_energy(%x: memref<50160xf32>, %w: memref<400xf32>, %e: memref<311xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 311 {
    %0 = affine.for %j = 0 to 400 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %x[%i * 160 + %j] : memref<50160xf32>
      %2 = affine.load %w[%j] : memref<400xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.mulf %3, %3 : f32
      %5 = arith.addf %j_acc, %4 : f32
      affine.yield %5 : f32
    }
    affine.store %0, %e[%i] : memref<311xf32>
  }
  return
}
