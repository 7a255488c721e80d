// A transposed convolution with stride 2.
func.func @deconv(%a: memref<17x17x13xf32>, %f: memref<3x3x13x40xf32>, %o: memref<35x35x40xf32>) {
  affine.for %y = 0 to 17 {
    affine.for %x = 0 to 17 {
      affine.for %u = 0 to 3 {
        affine.for %v = 0 to 3 {
          affine.for %c = 0 to 13 {
            affine.for %m = 0 to 40 {
              %0 = affine.load %o[%y * 2 + %u, %x * 2 + %v, %m] : memref<35x35x40xf32>
              %1 = affine.load %a[%y, %x, %c] : memref<17x17x13xf32>
              %2 = affine.load %f[%u, %v, %c, %m] : memref<3x3x13x40xf32>
              %3 = arith.mulf %1, %2 : f32
              %4 = arith.addf %0, %3 : f32
              affine.store %4, %o[%y * 2 + %u, %x * 2 + %v, %m] : memref<35x35x40xf32>
            }
          }
        }
      }
    }
  }
  return
}
