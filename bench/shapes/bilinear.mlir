// Doubles an image by linear interpolation.
func.func @bilinear(%a: memref<132x152xf32>, %o: memref<262x302xf32>) {
  %c0 = arith.constant 2.500000e-01 : f32
  affine.for %y = 0 to 262 {
    affine.for %x = 0 to 302 {
      %0 = affine.load %a[(%y + 0) floordiv 2, (%x + 0) floordiv 2] : memref<132x152xf32>
      %1 = affine.load %a[(%y + 0) floordiv 2, (%x + 1) floordiv 2] : memref<132x152xf32>
      %2 = arith.addf %0, %1 : f32
      %3 = affine.load %a[(%y + 1) floordiv 2, (%x + 0) floordiv 2] : memref<132x152xf32>
      %4 = arith.addf %2, %3 : f32
      %5 = affine.load %a[(%y + 1) floordiv 2, (%x + 1) floordiv 2] : memref<132x152xf32>
      %6 = arith.addf %4, %5 : f32
      %7 = arith.mulf %6, %c0 : f32
      affine.store %7, %o[%y, %x] : memref<262x302xf32>
    }
  }
  return
}
