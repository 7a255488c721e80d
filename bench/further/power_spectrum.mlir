// Windowed squared magnitude of interleaved complex frames.
func.func @power_spectrum(%x: memref<151x257x2xf32>, %window: memref<257xf32>, %y: memref<151x257xf32>) {
  affine.for %f = 0 to 151 {
    affine.for %i = 0 to 257 {
      %0 = affine.load %x[%f, %i, 0] : memref<151x257x2xf32>
      %1 = affine.load %x[%f, %i, 1] : memref<151x257x2xf32>
      %2 = arith.mulf %0, %0 : f32
      %3 = arith.mulf %1, %1 : f32
      %4 = arith.addf %2, %3 : f32
      %5 = affine.load %window[%i] : memref<257xf32>
      %6 = arith.mulf %4, %5 : f32
      affine.store %6, %y[%f, %i] : memref<151x257xf32>
    }
  }
  return
}
