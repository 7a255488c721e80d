// A gain for each channel of an interleaved image.
func.func @rgb_scale(%a: memref<173x211x3xf32>, %g: memref<3xf32>, %b: memref<173x211x3xf32>) {
  affine.for %y = 0 to 173 {
    affine.for %x = 0 to 211 {
      affine.for %c = 0 to 3 {
        %0 = affine.load %a[%y, %x, %c] : memref<173x211x3xf32>
        %1 = affine.load %g[%c] : memref<3xf32>
        %2 = arith.mulf %0, %1 : f32
        affine.store %2, %b[%y, %x, %c] : memref<173x211x3xf32>
      }
    }
  }
  return
}
