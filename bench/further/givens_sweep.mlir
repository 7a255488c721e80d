// Rotates each pair of neighbouring rows in turn.
func.func @givens_sweep(%a: memref<199x311xf32>, %r: memref<199x2xf32>) {
  affine.for %y = 0 to 198 {
    affine.for %x = 0 to 311 {
      %0 = affine.load %a[%y, %x] : memref<199x311xf32>
      %1 = affine.load %a[%y + 1, %x] : memref<199x311xf32>
      %2 = affine.load %r[%y, 0] : memref<199x2xf32>
      %3 = affine.load %r[%y, 1] : memref<199x2xf32>
      %4 = arith.mulf %0, %2 : f32
      %5 = arith.mulf %1, %3 : f32
      %6 = arith.addf %4, %5 : f32
      affine.store %6, %a[%y, %x] : memref<199x311xf32>
      %7 = arith.mulf %1, %2 : f32
      %8 = arith.mulf %0, %3 : f32
      %9 = arith.subf %7, %8 : f32
      affine.store %9, %a[%y + 1, %x] : memref<199x311xf32>
    }
  }
  return
}
