// A feedback delay on each of a few channels.
func.func @comb_bank(%x: memref<5x12007xf32>, %y: memref<5x12218xf32>) {
  %c0 = arith.constant 7.000000e-01 : f32
  affine.for %m = 0 to 5 {
    affine.for %i = 0 to 12007 {
      %0 = affine.load %x[%m, %i] : memref<5x12007xf32>
      %1 = affine.load %y[%m, %i] : memref<5x12218xf32>
      %2 = arith.mulf %1, %c0 : f32
      %3 = arith.addf %0, %2 : f32
      affine.store %3, %y[%m, %i + 211] : memref<5x12218xf32>
    }
  }
  return
}
