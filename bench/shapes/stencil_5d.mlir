// Diffusion on a small grid with several fields.
func.func @stencil_5d(%a: memref<41x41x41x5xf32>, %o: memref<39x39x39x5xf32>) {
  affine.for %z = 0 to 39 {
    affine.for %y = 0 to 39 {
      affine.for %x = 0 to 39 {
        affine.for %c = 0 to 5 {
          %0 = affine.load %a[%z + 0, %y + 1, %x + 1, %c] : memref<41x41x41x5xf32>
          %1 = affine.load %a[%z + 2, %y + 1, %x + 1, %c] : memref<41x41x41x5xf32>
          %2 = arith.addf %0, %1 : f32
          %3 = affine.load %a[%z + 1, %y + 0, %x + 1, %c] : memref<41x41x41x5xf32>
          %4 = arith.addf %2, %3 : f32
          %5 = affine.load %a[%z + 1, %y + 2, %x + 1, %c] : memref<41x41x41x5xf32>
          %6 = arith.addf %4, %5 : f32
          %7 = affine.load %a[%z + 1, %y + 1, %x + 0, %c] : memref<41x41x41x5xf32>
          %8 = arith.addf %6, %7 : f32
          %9 = affine.load %a[%z + 1, %y + 1, %x + 2, %c] : memref<41x41x41x5xf32>
          %10 = arith.addf %8, %9 : f32
          affine.store %10, %o[%z, %y, %x, %c] : memref<39x39x39x5xf32>
        }
      }
    }
  }
  return
}
