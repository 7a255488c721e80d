// Moves 2x2 blocks of pixels into channels.
func.func @space_to_depth(%a: memref<106x122x6xf32>, %o: memref<53x61x24xf32>) {
  affine.for %y = 0 to 53 {
    affine.for %x = 0 to 61 {
      affine.for %u = 0 to 2 {
        affine.for %v = 0 to 2 {
          affine.for %m = 0 to 6 {
            %0 = affine.load %a[%y * 2 + %u, %x * 2 + %v, %m] : memref<106x122x6xf32>
            affine.store %0, %o[%y, %x, %u * 12 + %v * 6 + %m] : memref<53x61x24xf32>
          }
        }
      }
    }
  }
  return
}
