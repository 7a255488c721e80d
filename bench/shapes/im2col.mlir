// Unfolds the patches of an image.
func.func @im2col(%a: memref<85x99xf32>, %o: memref<8051x9xf32>) {
  affine.for %y = 0 to 83 {
    affine.for %x = 0 to 97 {
      affine.for %u = 0 to 3 {
        affine.for %v = 0 to 3 {
          %0 = affine.load %a[%y + %u, %x + %v] : memref<85x99xf32>
          affine.store %0, %o[%y * 97 + %x, %u * 3 + %v] : memref<8051x9xf32>
        }
      }
    }
  }
  return
}
