// A one-pole filter down the columns of an image, in place.
func.func @column_iir(%a: memref<317x331xf32>) {
  %c0 = arith.constant 5.000000e-01 : f32
  affine.for %y = 1 to 317 {
    affine.for %x = 0 to 331 {
      %0 = affine.load %a[%y, %x] : memref<317x331xf32>
      %1 = affine.load %a[%y - 1, %x] : memref<317x331xf32>
      %2 = arith.mulf %1, %c0 : f32
      %3 = arith.addf %0, %2 : f32
      affine.store %3, %a[%y, %x] : memref<317x331xf32>
    }
  }
  return
}
