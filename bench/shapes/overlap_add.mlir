// Windowed frames added into one signal.
func.func @overlap_add(%a: memref<211x256xf32>, %w: memref<256xf32>, %y: memref<27136xf32>) {
  affine.for %i = 0 to 211 {
    affine.for %j = 0 to 256 {
      %0 = affine.load %y[%i * 128 + %j] : memref<27136xf32>
      %1 = affine.load %a[%i, %j] : memref<211x256xf32>
      %2 = affine.load %w[%j] : memref<256xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %0, %3 : f32
      affine.store %4, %y[%i * 128 + %j] : memref<27136xf32>
    }
  }
  return
}
