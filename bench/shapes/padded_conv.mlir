// A 5x5 filter that skips the taps outside the image.
func.func @padded_conv(%a: memref<131x157xf32>, %f: memref<5x5xf32>, %o: memref<131x157xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 131 {
    affine.for %x = 0 to 157 {
      affine.store %c0, %o[%y, %x] : memref<131x157xf32>
      affine.for %u = 0 to 5 {
        affine.for %v = 0 to 5 {
          affine.if affine_set<(y, x, u, v) : (y + u - 2 >= 0, -y - u + 132 >= 0, x + v - 2 >= 0, -x - v + 158 >= 0)>(%y, %x, %u, %v) {
            %0 = affine.load %o[%y, %x] : memref<131x157xf32>
            %1 = affine.load %a[%y + %u - 2, %x + %v - 2] : memref<131x157xf32>
            %2 = affine.load %f[%u, %v] : memref<5x5xf32>
            %3 = arith.mulf %1, %2 : f32
            %4 = arith.addf %0, %3 : f32
            affine.store %4, %o[%y, %x] : memref<131x157xf32>
          }
        }
      }
    }
  }
  return
}
