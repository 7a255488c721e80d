// A running mean over the frames of a video.
func.func @temporal_filter(%a: memref<13x71x93xf32>, %s: memref<71x93xf32>, %o: memref<13x71x93xf32>) {
  %c0 = arith.constant 8.000000e-01 : f32
  %c1 = arith.constant 2.000000e-01 : f32
  affine.for %f = 0 to 13 {
    affine.for %y = 0 to 71 {
      affine.for %x = 0 to 93 {
        %0 = affine.load %s[%y, %x] : memref<71x93xf32>
        %1 = arith.mulf %0, %c0 : f32
        %2 = affine.load %a[%f, %y, %x] : memref<13x71x93xf32>
        %3 = arith.mulf %2, %c1 : f32
        %4 = arith.addf %1, %3 : f32
        affine.store %4, %s[%y, %x] : memref<71x93xf32>
        affine.store %4, %o[%f, %y, %x] : memref<13x71x93xf32>
      }
    }
  }
  return
}
