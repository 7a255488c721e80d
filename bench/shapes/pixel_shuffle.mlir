// Moves channels into space.
func.func @pixel_shuffle(%a: memref<4x101x113xf32>, %o: memref<202x226xf32>) {
  affine.for %y = 0 to 202 {
    affine.for %x = 0 to 226 {
      %0 = affine.load %a[(%y mod 2) * 2 + %x mod 2, %y floordiv 2, %x floordiv 2] : memref<4x101x113xf32>
      affine.store %0, %o[%y, %x] : memref<202x226xf32>
    }
  }
  return
}
